"""Opening a run's folder for review, or starting one."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path

import msgspec
import numpy as np

from relsift.config import Config, compose
from relsift.core import UserError, Weights
from relsift.core.io.folders import recover
from relsift.core.io.sources import AnyPath
from relsift.core.model.classes import names_in
from relsift.models.folder import PATTERNS, learned_weights, load_model, was_edited
from relsift.plugins.patterns.syntax import spelled_out
from relsift.plugins.shared.answers import Answer
from relsift.runs import execution, run_folder
from relsift.runs.run_folder import CONFIG, MODEL


def stored_config(folder: Path) -> Config:
    """A run's configuration, with paths that hold here, and defaults for what is newer than it."""
    if folder.is_dir():
        recover(folder)
    if not (folder / CONFIG).is_file():
        remedy = "Name the -o of a run, or of a grid's cell; or start one with --data and -o."
        raise UserError(f"not a run: it has no {CONFIG}", remedy, folder)
    if run_folder.record_of(folder).by_hand:
        raise UserError(
            "this holds patterns that `score` tried", "Review the run that they came from.", folder
        )
    edited = {*run_folder.edited_files(folder)} - {folder / CONFIG, folder / MODEL / PATTERNS}
    if edited:
        raise UserError(
            "this file was edited, and a review would replace it", "Move it away.", min(edited)
        )
    return execution.config_of(folder, compose().values)


def started(folder: Path, overrides: Sequence[str], paths: Mapping[str, AnyPath | None]) -> Config:
    """The configuration of a new run, which is written down so that the review can be resumed."""
    config = compose(overrides, **paths)
    run_folder.check_writable(folder, False, config.paths.values())
    if missing := [path for path in config.paths.values() if not path.exists()]:
        raise UserError("no such file or folder", "Check the path.", missing[0])
    if not (folder / MODEL).exists():  # Else the finished run stays whole until there is a new one.

        def fill(draft: Path) -> None:
            (draft / CONFIG).write_bytes(msgspec.yaml.encode(config.values))

        run_folder.write_run(folder, False, fill, execution.record_for(config, folder))
    return config


def edits_in(folder: Path) -> list[Answer]:
    """What a person changed in the pattern file, as answers, so that it survives every refit."""
    if not was_edited(folder / MODEL):
        return []
    return [*_edits(learned_weights(folder / MODEL), load_model(folder / MODEL).weights)]


def edited_since(folder: Path, answers: Path) -> bool:
    """Whether the pattern file was written after the last answer."""
    patterns = folder / MODEL / PATTERNS
    if not (patterns.exists() and answers.exists()):
        return False
    return patterns.stat().st_mtime_ns > answers.stat().st_mtime_ns


def keep_edited_patterns(folder: Path) -> None:
    """Leave a copy of an edited pattern file, since answers cannot hold every kind of edit."""
    if was_edited(folder / MODEL):
        names = (folder / f"patterns.kept{number or ''}.tsv" for number in count())
        shutil.copy2(folder / MODEL / PATTERNS, next(name for name in names if not name.exists()))


def _edits(before: Weights, after: Weights) -> Iterator[Answer]:
    def verdicts(weights: Weights) -> dict[tuple[str, str], str]:
        rules = weights.rules
        said = ("always" if np.isnan(x) else str(np.clip(x, -1e3, 1e3)) for x in rules.weight)
        return dict(
            zip(zip(rules.relation.tolist(), rules.pattern, strict=True), said, strict=True)
        )

    def lasting(key: tuple[str, str], verdict: str) -> tuple[str, str]:
        """An answer must outlive the model, so an edited rule's classes are spelled out."""
        is_edited = verdict != old.get(key) or changed.intersection(names_in([key[1]]))
        return (key[0], spelled_out(key[1], after.classes)) if is_edited else key

    changed = {name for name, words in after.classes.items() if words != before.classes.get(name)}
    old = verdicts(before)
    new = {lasting(key, verdict): verdict for key, verdict in verdicts(after).items()}
    for relation, pattern in old | new:
        if (verdict := new.get((relation, pattern), "removed")) != old.get((relation, pattern)):
            yield Answer(kind="pattern", relation=relation, value=pattern, verdict=verdict)
    for name in after.rules.relation.names:
        was, now = (each.thresholds.get(name, each.threshold) for each in (before, after))
        if was != now:
            yield Answer(kind="threshold", relation=name, value=str(np.clip(now, 0, 1)))
