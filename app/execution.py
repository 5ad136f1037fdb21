"""From one configuration to its result, and to its folder."""

from dataclasses import replace
from pathlib import Path

from relsift import run_folder
from relsift.comparison import Comparison
from relsift.config import Config
from relsift.core import Corpus
from relsift.core.extractions import extractions_of, to_json_lines
from relsift.core.pipeline import Run
from relsift.core.store import save_model
from relsift.datasets import locate
from relsift.reporting.analysis import analyse
from relsift.results import Result
from relsift.splits import read_splits
from relsift.timing import Stopwatch


def read_data(config: Config, watch: Stopwatch) -> dict[str, Corpus]:
    with watch("read"):
        tables = config["facts"], config["names"]
        return read_splits(locate(config["data"]), config["data"]["format"], tables)


def evaluate(run: Run, config: Config, watch: Stopwatch) -> Result:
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
