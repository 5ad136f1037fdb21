"""A model's folder: the stored plugins, and the rules as a file that people edit."""

import gzip
import zlib
from dataclasses import dataclass
from pathlib import Path

from relsift.core import Weights
from relsift.core.model.model import Model
from relsift.core.model.store import MODELS, PARSERS
from relsift.core.registry import STAGES
from relsift.models.pattern_file import read_rules, write_rules

PATTERNS = "patterns.tsv"
LEARNED = "learned.tsv.gz"
"""The patterns as they were learned, against which edits are noticed and scored."""
STATE_FILES = (".json", ".npy", ".npz")  # the endings of what plugins save


@dataclass(frozen=True)
class _Details:
    threshold: float
    exclusive: bool
    intercepts: dict[str, float]
    entity_types: tuple[str, ...]
    learned_from: tuple[str, ...] = ()


def save_model(model: Model, folder: Path) -> None:
    """Write a model into a new folder."""
    weights = model.weights
    details = _Details(
        weights.threshold,
        weights.exclusive,
        weights.intercepts,
        model.entity_types,
        model.learned_from,
    )
    MODELS.save(folder, model.preparer, model.pattern, model.scorer, **vars(details))
    write_rules(folder / PATTERNS, weights.rules)
    (folder / LEARNED).write_bytes(gzip.compress((folder / PATTERNS).read_bytes(), 1, mtime=0))


def load_model(folder: Path, names: Path | None = None, patterns: Path | None = None) -> Model:
    """Load a model, with a further table of `names`, or other `patterns` than its own."""
    preparer, choices = MODELS.load(folder, names)
    details, patterns = MODELS.read(folder, _Details), patterns or folder / PATTERNS
    rules, lines = read_rules(patterns)
    return Model(
        preparer,
        choices["pattern"],
        choices["scorer"],
        Weights(rules, details.threshold, details.exclusive, details.intercepts),
        details.entity_types,
        lambda rule: (patterns, lines[rule]),
        details.learned_from,
    )


def is_model_part(name: str) -> bool:
    """Whether a relative path is one that a saved model or parser uses."""
    return name.partition("/")[0] in (MODELS.manifest, PARSERS.manifest, PATTERNS, LEARNED, *STAGES)


def was_edited(folder: Path) -> bool:
    """Whether the folder has a pattern file that is not as a run left it."""
    if not (folder / PATTERNS).exists():
        return False
    try:
        return (folder / PATTERNS).read_bytes() != gzip.decompress((folder / LEARNED).read_bytes())
    except (OSError, EOFError, zlib.error):
        return True
