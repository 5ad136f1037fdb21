"""A model on disk: a folder of text, JSON and arrays. Loading one runs no code from it."""

import gzip
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from relsift.core.choice import Choice
from relsift.core.errors import UserError
from relsift.core.model import Model
from relsift.core.pattern_file import read_rules, write_rules
from relsift.core.registry import STAGES, Registry
from relsift.core.rules import Weights
from relsift.core.stages import Stage

FORMAT = 1
MANIFEST, PATTERNS = "model.json", "patterns.tsv"
LEARNED = "learned.tsv.gz"
"""The patterns as they were learned, against which edits are noticed and scored."""

TABLES = {"facts": None, "names": None}
"""Settings that name the user's tables. A model holds what it needs of those, not their paths."""


@dataclass(frozen=True)
class Manifest:
    format: int
    plugins: dict[str, dict[str, Any]]
    threshold: float
    exclusive: bool
    intercepts: dict[str, float]
    entity_types: list[str]


def save_model(model: Model, folder: Path) -> None:
    """Write into a new folder."""
    folder.mkdir()
    for group, stage in model.stages.items():
        stage.save(folder / group)
    write_rules(folder / PATTERNS, model.weights.rules)
    (folder / LEARNED).write_bytes(gzip.compress((folder / PATTERNS).read_bytes(), 1, mtime=0))
    manifest = Manifest(
        format=FORMAT,
        plugins={choice.group: _node(choice) for choice in model.choices},
        threshold=model.weights.threshold,
        exclusive=model.weights.exclusive,
        intercepts=model.weights.intercepts,
        entity_types=list(model.entity_types),
    )
    (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


def load_model(
    folder: Path, registry: Registry, names: Path | None = None, patterns: Path | None = None
) -> Model:
    """Load a model, with a further table of `names`, or other `patterns` than its own."""
    manifest = read_manifest(folder)
    shared = {**TABLES, "names": names and str(names)}
    choices = {
        group: registry.choose(group, node, shared) for group, node in manifest.plugins.items()
    }
    pattern, scorer = choices.pop("pattern"), choices.pop("scorer")
    patterns = patterns or folder / PATTERNS
    rules, lines = read_rules(patterns)
    return Model(
        {group: Stage.load(choice, folder / group) for group, choice in choices.items()},
        pattern,
        scorer,
        Weights(rules, manifest.threshold, manifest.exclusive, manifest.intercepts),
        tuple(manifest.entity_types),
        lambda rule: (patterns, lines[rule]),
    )


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise UserError(f"not a model: it has no {MANIFEST}", "Name a run's model folder.", folder)
    try:
        stored = msgspec.json.decode(path.read_bytes(), type=dict[str, Any])
        if isinstance(version := stored.get("format"), int) and version > FORMAT:
            problem = f"the model has format {version}, and this relsift reads up to {FORMAT}"
            raise UserError(problem, "Upgrade relsift.", path)
        manifest = msgspec.convert(stored, Manifest)
        named = {group for group, node in manifest.plugins.items() if "name" in node}
        if not {"pattern", "scorer"} <= named == manifest.plugins.keys() <= set(STAGES):
            raise msgspec.ValidationError("its list of plugins is incomplete")
    except (msgspec.DecodeError, RecursionError) as error:
        raise UserError(f"damaged model: {error}", "Restore it, or learn it again.", path) from None
    return manifest


def was_edited(folder: Path) -> bool:
    """Whether the folder has a pattern file that is not as a run left it."""
    if not (folder / PATTERNS).exists():
        return False
    try:
        return (folder / PATTERNS).read_bytes() != gzip.decompress((folder / LEARNED).read_bytes())
    except (OSError, EOFError, zlib.error):
        return True


def _node(choice: Choice) -> dict[str, Any]:
    return {name: value for name, value in choice.node.items() if name not in TABLES}
