"""Extractions gathered into a table with one row per fact."""

from dataclasses import dataclass
from operator import itemgetter

from relsift.core import Knowledge
from relsift.core.io.sources import AnyPath
from relsift.core.model.extractions import Argument, Extraction
from relsift.core.model.model import Model
from relsift.plugins.shared.names import name_key
from relsift.plugins.shared.sheets import write_sheet

COLUMNS = ("head", "relation", "tail", "score", "mentions", "sentence", "known", "source")
PLACES = ("file", "row", "page")
"""Further columns, each there if some fact has it."""


@dataclass(slots=True)
class Fact:
    """All the extractions that say one thing."""

    best: Extraction
    head: str  # equal for all the names of an entity
    tail: str
    known: bool
    mentions: int = 0


class FactTable:
    """A fact's score is that of its best mention. Those of a symmetric relation count both ways.

    If the model reports facts of any status, each status has a row of its own, and a column.
    """

    def __init__(self, model: Model | None = None) -> None:
        knowledge = model.preparer.knowledge() if model else Knowledge()
        self._aliases = {name_key(alias): name_key(name) for alias, name in knowledge.aliases}
        self._symmetric = knowledge.symmetric
        self._known = {
            self._key(self._entity(head), relation, self._entity(tail))
            for head, relation, tail in knowledge.facts
        }
        self._facts: dict[tuple[str, ...], Fact] = {}
        self._any_status = bool(model and model.any_status)

    def add(self, extractions: list[Extraction]) -> None:
        """Give all the extractions of a sentence in one call."""
        seen = set()
        for found in extractions:
            head, tail = (self._entity(name_of(each)) for each in (found.head, found.tail))
            key = *self._key(head, found.relation, tail), found.status
            fact = self._facts.setdefault(key, Fact(found, head, tail, key[:3] in self._known))
            place = found.source, found.sentence_id, *sorted((found.head.start, found.tail.start))
            fact.mentions += (key, place) not in seen
            seen.add((key, place))
            if found.score > fact.best.score:
                fact.best, fact.head, fact.tail = found, head, tail

    @property
    def facts(self) -> list[Fact]:
        """The best first."""
        return sorted(self._facts.values(), key=lambda fact: (-fact.best.score, -fact.mentions))

    @property
    def columns(self) -> tuple[str, ...]:
        """The titles of the cells that `rows` gives."""
        found = [fact.best for fact in self._facts.values()]
        places = (name for name in PLACES if any(getattr(each, name) for each in found))
        return (*COLUMNS, *["status"] * self._any_status, *places)

    def rows(self) -> list[tuple[object, ...]]:
        """The table's cells, the best fact first."""
        return list(map(itemgetter(*self.columns), map(cells_of, self.facts)))

    def write(self, path: AnyPath) -> None:
        """By the name's ending: `.csv`, `.xlsx`, `.ttl`, or else TSV."""
        if str(path).lower().endswith(".ttl"):
            from relsift.graphs import write_turtle

            write_turtle(self.facts, path)
        else:
            write_sheet(path, self.columns, self.rows())

    def _entity(self, name: str) -> str:
        return self._aliases.get(key := name_key(name), key)

    def _key(self, head: str, relation: str, tail: str) -> tuple[str, str, str]:
        turned = tail < head and relation in self._symmetric
        return (tail, relation, head) if turned else (head, relation, tail)


def cells_of(fact: Fact) -> dict[str, object]:
    """A fact's value in every column. One that it lacks is None."""
    best = fact.best
    return {
        "head": name_of(best.head),
        "relation": best.relation,
        "tail": name_of(best.tail),
        "score": best.score,
        "mentions": fact.mentions,
        "sentence": " ".join(best.text.split()),
        "known": "true" if fact.known else "false",
        "source": best.source or best.sentence_id,
        "status": best.status,
        "file": best.file,
        "row": best.row,
        "page": best.page,
    }


def name_of(argument: Argument) -> str:
    """The name under which an argument is reported."""
    return argument.name or argument.text
