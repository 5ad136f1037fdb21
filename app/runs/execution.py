"""From one configuration to its result, and to its folder."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from relsift.config import Config
from relsift.core import Corpus, Weights
from relsift.core.io.inputs import Input, Inputs
from relsift.core.io.record import Record, content_digest
from relsift.core.model.extractions import to_json_lines
from relsift.core.model.model import Model
from relsift.core.run.pipeline import Run
from relsift.models.folder import save_model
from relsift.reporting.analysis import analyse, with_rule_examples
from relsift.runs import run_folder
from relsift.runs.comparison import Comparison
from relsift.runs.datasets import locate
from relsift.runs.results import Result, stored_settings
from relsift.runs.splits import read_splits
from relsift.runs.timing import Stopwatch


def config_of(folder: Path, defaults: dict[str, Any] | None = None) -> Config:
    """A run's configuration, with paths that hold in the current folder."""
    config = Config((defaults or {}) | stored_settings(folder))
    return config.starting_at(run_folder.base_of(folder, list(config.paths.values())))


def read_data(config: Config, watch: Stopwatch, model: Model | None = None) -> dict[str, Corpus]:
    """The splits that a configuration names. With a `model`, readers use its tokenizer."""

    def inputs(items: Sequence[Input]) -> Inputs:
        opened = config.inputs(items)
        return replace(opened, tokenizer=model.preparer.tokenize) if model else opened

    with watch("read"):
        return read_splits(locate(config["data"]), inputs)


def evaluate(run: Run, config: Config, watch: Stopwatch) -> Result:
    """Carry out a run, and gather its result."""
    metrics = {config["evaluator"]["name"]: run.evaluate()} if run.is_scored else {}
    result = Result(config.values, metrics)
    if run.extracts:
        metrics |= run.further_metrics() | {"funnel": run.funnel.steps}
        with watch("evaluate"):
            analysis = analyse(run) if run.is_scored else None
            result = replace(result, analysis=analysis, model=_with_tables(run.final, config))
        if run.learns:
            with watch("summarise"):
                result = replace(result, summary=_summary(run))
    metrics["skipped"] = dict(run.skipped)
    return replace(result, timings={stage: round(x, 3) for stage, x in watch.seconds.items()})


def record_for(config: Config, folder: Path, stamp: str = "", by_hand: bool = False) -> Record:
    """The start of the record of a run that will lie in this folder."""
    bases = run_folder.bases_for(folder, config.paths.values())
    return Record(stamp=stamp, bases=bases, by_hand=by_hand)


def write(result: Result, run: Run, folder: Path, overwrite: bool, record: Record) -> Result:
    """A run with a stamp is a cell of a grid, whose own figures show it with the other cells."""
    from relsift.reporting.page import write_report

    if result.analysis:
        result = replace(result, analysis=with_rule_examples(result.analysis, run, result.summary))

    def fill(draft: Path) -> None:
        result.save(draft)
        if result.model:
            save_model(result.model, draft / run_folder.MODEL)
            (draft / run_folder.PREDICTIONS).write_bytes(to_json_lines(run.extractions))
        write_report(Comparison([result]), draft, with_figures=not record.stamp)

    run_folder.write_run(folder, overwrite, fill, record)
    return replace(result, folder=folder)


def _summary(run: Run) -> Weights | None:
    """The best patterns. A model of a few rules is its own summary."""
    from relsift.plugins.scorers.summary import as_model, summarise

    if run.choices["scorer"].plugin.name == "rules":
        return run.final.weights
    if not (given := run.to_summarise) or not len(rules := summarise(*given)):
        return None
    return as_model(rules, given[0], given[1].corpus)


def _with_tables(model: Model, config: Config) -> Model:
    """A model knows its tables by their content, which goes where it goes and shows no path."""
    tables = filter(Path.is_file, config.paths_apart)
    digests = {*model.learned_from, *map(content_digest, tables)}
    return replace(model, learned_from=tuple(sorted(digests)))
