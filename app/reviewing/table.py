"""The table that a person sees: the model's facts, with their own verdicts laid over them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from relsift.core import Symbols
from relsift.core.data.columns import Floats, Ints, Strings, Table, among, strings
from relsift.plugins.shared.answers import Answer
from relsift.plugins.shared.names import name_key
from relsift.reviewing.facts import FoundFacts

Shown: TypeAlias = Literal["reported", "unchecked", "right", "wrong"]
Column: TypeAlias = Literal["head", "relation", "tail", "score", "mentions"]
UNCHECKED, RIGHT, WRONG = range(3)
_VERDICTS = {
    "reported": (UNCHECKED, RIGHT),
    "unchecked": (UNCHECKED,),
    "right": (RIGHT,),
    "wrong": (WRONG,),
}


@dataclass(frozen=True, eq=False)
class FactRows(Table):
    head: Strings
    relation: Symbols
    tail: Strings
    score: Floats  # NaN where only a person vouches for it
    mentions: Ints
    sentence: Strings
    source: Symbols
    verdict: Ints

    @classmethod
    def of(cls, found: FoundFacts, threshold: float, answers: Sequence[Answer]) -> FactRows:
        """One relation's rows. What a person called right is among them, whatever its score."""
        name, judged = found.subject.name, verdicts_in(answers, found.subject.description.symmetric)
        keys, verdict = found.keys_of(each.names for each in judged), np.zeros(len(found.keys), int)
        holds = np.array([each.holds for each in judged], bool)
        verdict[among(found.keys, keys[holds])], verdict[among(found.keys, keys[~holds])] = (
            RIGHT,
            WRONG,
        )
        rows = cls(
            found.head,
            Symbols.repeat(name, len(verdict)),
            found.tail,
            found.score,
            found.mentions(threshold).clip(1),
            found.text,
            found.names.text.sentences.source[found.sentence],
            verdict,
        )
        own = [each for each, has in zip(judged, among(keys, found.keys), strict=True) if not has]
        added = cls(
            strings(each.names[0] for each in own),
            Symbols.repeat(name, len(own)),
            strings(each.names[1] for each in own),
            np.full(len(own), np.nan),
            np.ones(len(own), int),
            strings(each.sentence for each in own),
            Symbols.of(each.document for each in own),
            np.array([RIGHT if each.holds else WRONG for each in own], int),
        )
        return cls.concat([rows[(found.score >= threshold) | (verdict != UNCHECKED)], added])

    def showing(self, shown: Shown, words: str = "") -> FactRows:
        """Those with some verdict that have all the words, in their names or their sentence."""
        rows = self[np.isin(self.verdict, _VERDICTS[shown])]
        for word in set(words.casefold().split()):
            cells = zip(rows.head, rows.tail, rows.sentence, strict=True)
            has = np.fromiter((word in "\n".join(row).casefold() for row in cells), bool, len(rows))
            named = [name for name in rows.relation.names if word in name.casefold()]
            rows = rows[has | (rows.relation.encode(named) >= 0)]
        return rows

    def ordered(self, column: Column, descending: bool) -> FactRows:
        """Sorted by a column, and then by score."""
        score = np.nan_to_num(self.score, nan=1.0)
        key: Ints | Floats = score if column == "score" else self.mentions
        if column in ("head", "relation", "tail"):
            names = self.relation if column == "relation" else Symbols.of(self.columns()[column])
            order = sorted(
                range(len(names.names)), key=[x.casefold() for x in names.names].__getitem__
            )
            key = np.argsort(np.array(order, int))[names.ids]
        return self[np.lexsort((-score, -key if descending else key))]

    def records(self) -> Iterator[dict[str, object]]:
        """A dictionary for each row."""
        columns = {name: column.tolist() for name, column in self.columns().items()}
        columns["score"] = [x if x == x else None for x in columns["score"]]
        columns["verdict"] = [("", "right", "wrong")[x] for x in columns["verdict"]]
        return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def verdicts_in(answers: Sequence[Answer], symmetric: bool) -> list[Answer]:
    """The answer that decides each fact: one on the fact itself, or else a yes to a sentence."""
    decided = {}
    for kind in ("sentence", "fact"):
        for each in answers:
            if each.kind == kind and (each.holds or (kind == "fact" and each.holds is False)):
                pair = tuple(map(name_key, each.names))
                decided[tuple(sorted(pair)) if symmetric else pair] = each
    return [*decided.values()]
