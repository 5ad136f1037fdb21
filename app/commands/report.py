"""`relsift report`: compare finished runs."""

from pathlib import Path

from relsift.core import UserError
from relsift.core.io.sources import AnyPath
from relsift.runs.comparison import Comparison
from relsift.runs.grid import publish, runs_in
from relsift.runs.results import Result
from relsift.runs.run_folder import METRICS, RESULTS, check_writable


def report(*folders: AnyPath, output: AnyPath | None = None, overwrite: bool = False) -> Comparison:
    """Compare the runs in run folders and grid folders.

    Args:
        output: The folder for `report.html`, `results.tsv` and the figures.
        overwrite: Write into a folder that is not relsift's.
    """
    if not folders:
        raise UserError("there is no run to compare", "Name the folder of a run or of a grid.")
    runs = [run for folder in folders for run in runs_in(Path(folder).expanduser())]
    target = None if output is None else Path(output).expanduser()
    comparison = Comparison([Result.load(run) for run in dict.fromkeys(runs)], target)
    if target:
        if (target / METRICS).exists():
            raise UserError("this folder holds a run", "Choose another folder with -o.", target)
        check_writable(target, overwrite)
        listed = runs_in(target) if (target / RESULTS).is_file() and not overwrite else ()
        cells = {run.resolve() for run in listed if run.parent == target}
        if not cells <= {run.resolve() for run in runs}:
            raise UserError("this folder holds a grid", "Choose another folder with -o.", target)
        publish(comparison, target, overwrite)
    return comparison
