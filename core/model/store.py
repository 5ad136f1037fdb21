"""Fitted plugins on disk: a folder of text, JSON and arrays. Loading one runs no code from it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from relsift.core.choice import Choice
from relsift.core.errors import UserError
from relsift.core.io.outputs import to_json
from relsift.core.registry import ANNOTATORS, STAGES, installed
from relsift.core.run.preparer import Preparer
from relsift.core.run.stages import Stage

Details = TypeVar("Details")

FORMAT = 2
TABLES = ("relations", "facts", "names", "answers")
"""The run's settings that name the user's tables."""
FROM_TABLES = ("facts", "names", "described_relations", "corrected_names")
"""The settings by which plugins get those. A folder holds what it needs of them as state."""


@dataclass(frozen=True)
class Store:
    """A kind of folder: a manifest that names the plugins, and a folder for each one's state."""

    noun: str
    needed: frozenset[str]  # the groups that each such folder has

    @property
    def manifest(self) -> str:
        """The name of the manifest's file."""
        return f"{self.noun}.json"

    def save(self, folder: Path, preparer: Preparer, *others: Choice, **details: object) -> None:
        """Write a new folder. The `others` have no state, and `details` go into the manifest."""
        folder.mkdir()
        for group, stage in preparer.stages.items():
            stage.save(folder / group)
        choices = [*(stage.choice for stage in preparer.stages.values()), *others]
        plugins = {choice.group: _without_tables(choice.node) for choice in choices}
        (folder / self.manifest).write_bytes(
            to_json({"format": FORMAT, "plugins": plugins, **details})
        )

    def load(self, folder: Path, names: Path | None = None) -> tuple[Preparer, dict[str, Choice]]:
        """The annotators and the parser, with any further table of names, and all the choices."""
        nodes = self.read(folder, _Manifest).plugins
        all_named = all("name" in node for node in nodes.values())
        if not (all_named and self.needed <= nodes.keys() <= set(STAGES)):
            raise self._damaged("its list of plugins is incomplete", folder)
        shared = {"facts": None, "names": names and str(names)}
        choices = {group: installed().choose(group, node, shared) for group, node in nodes.items()}
        groups = [group for group in choices if group in (*ANNOTATORS, "parser")]
        return Preparer({g: Stage.load(choices[g], folder / g) for g in groups}), choices

    def read(self, folder: Path, kind: type[Details]) -> Details:
        """The manifest's entries that a dataclass names."""
        path = folder / self.manifest
        if not path.is_file():
            problem = f"not a {self.noun}: it has no {self.manifest}"
            raise UserError(problem, f"Name a folder in which a {self.noun} was saved.", folder)
        try:
            stored = msgspec.json.decode(path.read_bytes(), type=dict[str, Any])
            if (version := msgspec.convert(stored.get("format"), int)) > FORMAT:
                problem = (
                    f"the {self.noun} has format {version}, and this relsift reads up to {FORMAT}"
                )
                raise UserError(problem, "Upgrade relsift.", path)
            return msgspec.convert(stored, kind)
        except (msgspec.DecodeError, RecursionError) as error:
            raise self._damaged(error, folder) from None

    def _damaged(self, cause: object, folder: Path) -> UserError:
        remedy = "Restore it, or learn it again."
        return UserError(f"damaged {self.noun}: {cause}", remedy, folder / self.manifest)


MODELS = Store("model", frozenset({"pattern", "scorer"}))
PARSERS = Store("parser", frozenset({"tokenizer", "parser"}))


@dataclass(frozen=True)
class _Manifest:
    plugins: dict[str, dict[str, Any]]


def _without_tables(node: dict[str, Any]) -> dict[str, Any]:
    node = {name: value for name, value in node.items() if name not in FROM_TABLES}
    return node | {
        key: {n: _without_tables(x) for n, x in node[key].items()} for key in node.keys() & {"then"}
    }
