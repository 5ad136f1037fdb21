"""Extractions gathered into a table with one row per fact."""

from dataclasses import dataclass

from relsift.core.io.sources import AnyPath
from relsift.core.model.extractions import Argument, Extraction
from relsift.core.model.model import Model
from relsift.plugins.shared.names import name_key
from relsift.plugins.shared.sheets import write_sheet

COLUMNS = ("head", "relation", "tail", "score", "mentions", "sentence", "known", "source")


@dataclass(slots=True)
class _Fact:
    best: Extraction
    mentions: int = 0


class FactTable:
    """A fact's score is that of its best mention. Those of a symmetric relation count both ways.

    If the model reports facts of any status, each status has a row of its own, and a column.
    """

    def __init__(self, model: Model) -> None:
        knowledge = model.preparer.knowledge()
        self._aliases = {name_key(alias): name_key(name) for alias, name in knowledge.aliases}
        self._symmetric = knowledge.symmetric
        self._known = {self._key(*fact) for fact in knowledge.facts}
        self._facts: dict[tuple[str, ...], _Fact] = {}
        self._columns = COLUMNS + ("status",) * model.any_status

    def add(self, extractions: list[Extraction]) -> None:
        """Give all the extractions of a sentence in one call."""
        seen = set()
        for found in extractions:
            key = *self._key(_name(found.head), found.relation, _name(found.tail)), found.status
            fact = self._facts.setdefault(key, _Fact(found))
            place = found.source, found.sentence_id, *sorted((found.head.start, found.tail.start))
            fact.mentions += (key, place) not in seen
            seen.add((key, place))
            if found.score > fact.best.score:
                fact.best = found

    def rows(self) -> list[tuple[str | float, ...]]:
        """The table's cells, the best fact first."""
        ranked = sorted(self._facts.items(), key=lambda row: (-row[1].best.score, -row[1].mentions))
        return [
            (
                _name(fact.best.head),
                fact.best.relation,
                _name(fact.best.tail),
                fact.best.score,
                fact.mentions,
                " ".join(fact.best.text.split()),
                "true" if key[:3] in self._known else "false",
                fact.best.source or fact.best.sentence_id,
                fact.best.status,
            )[: len(self._columns)]
            for key, fact in ranked
        ]

    def write(self, path: AnyPath) -> None:
        """CSV if the name ends in `.csv`, else TSV."""
        write_sheet(path, self._columns, self.rows())

    def _key(self, head: str, relation: str, tail: str) -> tuple[str, str, str]:
        head, tail = (self._aliases.get(key, key) for key in map(name_key, (head, tail)))
        turned = tail < head and relation in self._symmetric
        return (tail, relation, head) if turned else (head, relation, tail)


def _name(argument: Argument) -> str:
    return argument.name or argument.text
