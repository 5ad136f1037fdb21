"""A model's folder: the stored plugins, and the rules as a file that people edit."""

import gzip
import zlib
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from relsift.core import Rules, UserError, Weights, installed
from relsift.core.model.classes import classes_in, names_in
from relsift.core.model.model import Model, Rejection
from relsift.core.model.store import MODELS, PARSERS
from relsift.core.registry import STAGES
from relsift.core.run.preparer import Preparer
from relsift.core.run.stages import Stage
from relsift.models.pattern_file import read_patterns, write_patterns
from relsift.plugins.scorers.intercepts import base_rates
from relsift.plugins.shared.sheets import read_sheet, write_sheet

PATTERNS = "patterns.tsv"
LEARNED = "learned.tsv.gz"
"""The patterns as they were learned, against which edits are noticed and scored."""
REJECTED = "rejected.tsv"
"""The facts that a person called wrong, if any, which are never reported."""
STATE_FILES = (".json", ".npy", ".npz")  # the endings of what plugins save


@dataclass(frozen=True)
class _Details:
    format: int
    entity_types: tuple[str, ...]
    learned_from: tuple[str, ...] = ()
    threshold: float | None = None


@dataclass(frozen=True)
class _Format1:
    """What format 1 kept in the manifest, and later ones in the pattern file."""

    plugins: dict[str, dict[str, Any]]
    threshold: float
    exclusive: bool
    intercepts: dict[str, float]


def save_model(model: Model, folder: Path) -> None:
    """Write a model into a new folder."""
    details = {"entity_types": model.entity_types, "learned_from": model.learned_from}
    MODELS.save(folder, model.preparer, model.pattern, model.scorer, **details)
    write_patterns(folder / PATTERNS, model.weights)
    (folder / LEARNED).write_bytes(gzip.compress((folder / PATTERNS).read_bytes(), 1, mtime=0))
    if model.rejected:
        write_sheet(folder / REJECTED, Rejection._fields, model.rejected)


def load_model(folder: Path, names: Path | None = None, patterns: Path | None = None) -> Model:
    """Load a model, with a further table of `names`, or other `patterns` than its own."""
    preparer, choices = MODELS.load(folder, names)
    details, patterns = MODELS.read(folder, _Details), patterns or folder / PATTERNS
    weights, lines, missing = read_patterns(patterns)
    if details.format > 1 and details.threshold is not None:
        remedy = f"Set it in the column 'threshold' of {PATTERNS}."
        raise UserError("a threshold has no effect here", remedy, folder / MODELS.manifest)
    if details.format == 1 and choices["scorer"].plugin.name != "precision":
        shared = {"language": choices["tokenizer"].values.get("language", "en")}
        status = Stage(installed().choose("status", {"name": "cues"}, shared))
        preparer = Preparer({**preparer.stages, "status": status})
    if missing - {"intercept"} or (missing and choices["scorer"].plugin.name == "weighted"):
        weights = _completed(weights, missing, learned_weights(folder))
    if set(names_in(weights.rules.pattern)) - weights.classes.keys():  # A row was deleted.
        classes = {**learned_weights(folder).classes, **weights.classes}
        weights = replace(weights, classes=classes_in(weights.rules.pattern, classes))
    return Model(
        preparer,
        choices["pattern"],
        choices["scorer"],
        weights,
        details.entity_types,
        lambda rule: (patterns, lines[rule]),
        details.learned_from,
        rejected=_rejections(folder / REJECTED) if (folder / REJECTED).exists() else (),
    )


def _rejections(path: Path) -> tuple[Rejection, ...]:
    header = list(Rejection._fields[:3])
    rows = [row for row in read_sheet(path) if [cell.lower() for cell in row.cells[:3]] != header]
    if bad := [row.line for row in rows if len(row.cells) not in (3, 4)]:
        remedy = f"The columns are {', '.join(Rejection._fields)}."
        raise UserError("this row is no fact", remedy, path, bad[0])
    return tuple(Rejection(*row.cells) for row in rows)


def learned_weights(folder: Path) -> Weights:
    """A model's weights before any edit."""
    if MODELS.read(folder, _Details).format > 1:
        return read_patterns(folder / LEARNED).weights
    rules = read_patterns(
        folder / (LEARNED if (folder / LEARNED).exists() else PATTERNS)
    ).weights.rules
    old = MODELS.read(folder, _Format1)
    relative = old.exclusive and old.plugins["scorer"]["name"] == "weighted"
    intercepts = base_rates(old.intercepts) if relative else old.intercepts
    return Weights(rules, old.threshold, old.exclusive, intercepts)


def _completed(weights: Weights, missing: set[str], learned: Weights) -> Weights:
    """Weights from a file that lacks some columns, with those as they were learned."""
    names = _as_learned(weights.rules, learned.rules)

    def renamed(values: dict[str, float]) -> dict[str, float]:
        return {name: values[old] for name, old in names.items() if old in values}

    if "intercept" in missing:
        weights = replace(weights, intercepts=renamed(learned.intercepts))
    if "threshold" in missing:
        weights = replace(
            weights, threshold=learned.threshold, thresholds=renamed(learned.thresholds)
        )
    return replace(weights, exclusive=learned.exclusive) if "exclusive" in missing else weights


def _as_learned(rules: Rules, learned: Rules) -> dict[str, str]:
    """Each relation's name before any edit: that of the rules which it mostly has."""
    old = dict(
        zip(
            zip(learned.pattern, learned.weight, strict=True),
            learned.relation.tolist(),
            strict=True,
        )
    )
    keys = zip(rules.pattern, rules.weight, strict=True)
    shared = Counter(zip(rules.relation.tolist(), map(old.get, keys), strict=True))
    names = {name: name for name in rules.relation.names}
    return names | {name: was for (name, was), _ in reversed(shared.most_common()) if was}


def is_model_part(name: str) -> bool:
    """Whether a relative path is one that a saved model or parser uses."""
    return name.partition("/")[0] in (
        MODELS.manifest,
        PARSERS.manifest,
        PATTERNS,
        LEARNED,
        REJECTED,
        *STAGES,
    )


def was_edited(folder: Path) -> bool:
    """Whether the folder has a pattern file that is not as a run left it."""
    if not (folder / PATTERNS).exists():
        return False
    try:
        return (folder / PATTERNS).read_bytes() != gzip.decompress((folder / LEARNED).read_bytes())
    except (OSError, EOFError, zlib.error):
        return True
