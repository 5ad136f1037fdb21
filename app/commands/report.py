"""`relsift report`: compare finished runs."""

from collections.abc import Iterator
from pathlib import Path

from relsift.comparison import Comparison
from relsift.core import UserError
from relsift.core.files import AnyPath
from relsift.core.sheets import read_sheet
from relsift.grid import publish
from relsift.results import Result
from relsift.run_folder import METRICS, RESULTS


def report(*folders: AnyPath, output: AnyPath | None = None, overwrite: bool = False) -> Comparison:
    """Compare the runs in run folders and grid folders.

    Args:
        output: The folder for `report.html`, `results.tsv` and the figures.
        overwrite: Write into a folder that is not relsift's.
    """
    runs = [run for folder in folders for run in _runs_in(Path(folder).expanduser())]
    target = None if output is None else Path(output).expanduser()
    comparison = Comparison([Result.load(run) for run in dict.fromkeys(runs)], target)
    if target:
        if (target / METRICS).exists():
            raise UserError("this folder holds a run", "Choose another folder with -o.", target)
        publish(comparison, target, overwrite)
    return comparison


def _runs_in(folder: Path) -> Iterator[Path]:
    if not (folder / RESULTS).is_file():  # A run, or a grid that was interrupted.
        cells = sorted(metrics.parent for metrics in folder.glob(f"[!.]*/{METRICS}"))
        yield from [folder] if (folder / METRICS).exists() or not cells else cells
        return
    header, *rows = read_sheet(folder / RESULTS)
    places = [dict(zip(header.cells, row.cells, strict=False)).get("folder") for row in rows]
    if not any(places):
        raise UserError("no finished run is listed", "Run the grid again.", folder / RESULTS)
    yield from (folder / place for place in places if place)
