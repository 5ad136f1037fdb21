"""Extractions gathered into a table with one row per fact."""

from dataclasses import dataclass
from functools import cache

from relsift.core.extractions import Argument, Extraction
from relsift.core.files import AnyPath
from relsift.core.model import Model
from relsift.core.sheets import write_sheet
from relsift.plugins.annotators.distant import DistantLabeller
from relsift.plugins.annotators.settings import DistantSettings

COLUMNS = ("head", "relation", "tail", "score", "mentions", "sentence", "known", "source")


@dataclass(slots=True)
class _Fact:
    best: Extraction
    mentions: int = 0


class FactTable:
    """A fact's score is that of its best mention. Those of a symmetric relation count both ways."""

    def __init__(self, model: Model) -> None:
        stage = model.stages.get("labeller")
        labeller = stage and stage.fitted
        if not isinstance(labeller, DistantLabeller):
            labeller = DistantLabeller(DistantSettings())
        self._labeller, self._entity = labeller, cache(labeller.key)
        self._facts: dict[tuple[str, str, str], _Fact] = {}

    def add(self, extractions: list[Extraction]) -> None:
        """Give all the extractions of a sentence in one call."""
        seen = set()
        for found in extractions:
            head, tail = self._entity(_name(found.head)), self._entity(_name(found.tail))
            key = self._key(head, found.relation, tail)
            fact = self._facts.setdefault(key, _Fact(found))
            place = found.source, found.sentence_id, *sorted((found.head.start, found.tail.start))
            fact.mentions += (key, place) not in seen
            seen.add((key, place))
            if found.score > fact.best.score:
                fact.best = found

    def rows(self) -> list[tuple[str, str, str, float, int, str, str, str]]:
        """The cells of the `COLUMNS`, the best fact first."""
        known = {self._key(*fact) for fact in self._labeller.known()}
        ranked = sorted(self._facts.items(), key=lambda row: (-row[1].best.score, -row[1].mentions))
        return [
            (
                _name(fact.best.head),
                fact.best.relation,
                _name(fact.best.tail),
                fact.best.score,
                fact.mentions,
                " ".join(fact.best.text.split()),
                "true" if key in known else "false",
                fact.best.source or fact.best.sentence_id,
            )
            for key, fact in ranked
        ]

    def write(self, path: AnyPath) -> None:
        """CSV if the name ends in `.csv`, else TSV."""
        write_sheet(path, COLUMNS, self.rows())

    def _key(self, head: str, relation: str, tail: str) -> tuple[str, str, str]:
        turned = tail < head and relation in self._labeller.settings.symmetric
        return (tail, relation, head) if turned else (head, relation, tail)


def _name(argument: Argument) -> str:
    return argument.name or argument.text
