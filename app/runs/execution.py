"""From one configuration to its result, and to its folder."""

from dataclasses import replace
from pathlib import Path

from relsift.config import Config
from relsift.core import Corpus
from relsift.core.model.extractions import extractions_of, to_json_lines
from relsift.core.run.pipeline import Run
from relsift.models.folder import save_model
from relsift.reporting.analysis import analyse
from relsift.runs import run_folder
from relsift.runs.comparison import Comparison
from relsift.runs.datasets import locate
from relsift.runs.results import Result
from relsift.runs.splits import read_splits
from relsift.runs.timing import Stopwatch


def read_data(config: Config, watch: Stopwatch) -> dict[str, Corpus]:
    """The splits that a configuration names."""
    with watch("read"):
        return read_splits(locate(config["data"]), config.inputs)


def evaluate(run: Run, config: Config, watch: Stopwatch) -> Result:
    """Carry out a run, and gather its result."""
    metrics = {config["evaluator"]["name"]: run.evaluate()}
    result = Result(config.values, metrics)
    if run.extracts:
        metrics["funnel"] = run.funnel.steps
        with watch("evaluate"):
            result = replace(result, analysis=analyse(run), model=run.model)
    metrics["skipped"] = dict(run.skipped)
    return replace(result, timings={stage: round(x, 3) for stage, x in watch.seconds.items()})


def write(result: Result, run: Run, folder: Path, overwrite: bool, stamp: str = "") -> Result:
    """A run with a stamp is a cell of a grid, whose own figures show it with the other cells."""
    from relsift.reporting.page import write_report

    def fill(draft: Path) -> None:
        result.save(draft)
        if result.model:
            save_model(result.model, draft / run_folder.MODEL)
            found = extractions_of(run.findings(run.held_out))
            (draft / run_folder.PREDICTIONS).write_bytes(to_json_lines(found))
        write_report(Comparison([result]), draft, with_figures=not stamp)

    run_folder.write_run(folder, overwrite, fill, stamp)
    return replace(result, folder=folder)
