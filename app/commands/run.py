"""`relsift run`: learn patterns, and evaluate them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from relsift import run_folder
from relsift.config import Config, compose, overrides_of
from relsift.core import Metrics
from relsift.core.files import AnyPath
from relsift.core.model import Model
from relsift.core.pipeline import Run
from relsift.core.store import save_model
from relsift.datasets import locate
from relsift.extractions import extractions_of, to_json_lines
from relsift.inputs import read_splits
from relsift.timing import Stopwatch


@dataclass(frozen=True)
class Result:
    config: Config
    metrics: Metrics
    model: Model | None
    timings: dict[str, float]
    folder: Path | None


def run(
    data: AnyPath | None = None,
    *overrides: str,
    facts: AnyPath | None = None,
    names: AnyPath | None = None,
    output: AnyPath | None = None,
    overwrite: bool = False,
    progress: Callable[[str], None] | None = None,
    **settings: Any,
) -> Result:
    """Learn patterns from `data` (by default, the bundled example), and evaluate them."""
    config = compose([*overrides, *overrides_of(settings)], data=data, facts=facts, names=names)
    folder = None if output is None else Path(output).expanduser()
    return execute(config, folder, overwrite, Stopwatch(progress))


def execute(config: Config, folder: Path | None, overwrite: bool, watch: Stopwatch) -> Result:
    choices = config.choices
    if folder:
        run_folder.check_writable(folder, overwrite)
    with watch("read"):
        data = read_splits(locate(config["data"]), config["data"]["format"])
    pipeline = Run(choices, data, config["seed"], config.cache, watch)
    metrics = {config["evaluator"]["name"]: pipeline.evaluate()}
    model = pipeline.model if pipeline.extracts else None
    if model:
        metrics["funnel"] = pipeline.funnel.steps
    metrics["skipped"] = dict(pipeline.skipped)

    def fill(draft: Path) -> None:
        if model:
            save_model(model, draft / run_folder.MODEL)
            found = extractions_of(pipeline.findings(pipeline.held_out))
            (draft / run_folder.PREDICTIONS).write_bytes(to_json_lines(found))
        (draft / run_folder.CONFIG).write_text(config.to_yaml(), "utf-8")
        (draft / run_folder.METRICS).write_text(run_folder.to_json(metrics), "utf-8")

    if folder:
        with watch("write"):
            run_folder.write_run(folder, overwrite, fill)
    return Result(config, metrics, model, dict(watch.seconds), folder)
