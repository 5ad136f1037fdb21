"""Possible repairs, as a table."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from relsift.core import Symbols
from relsift.core.data.columns import Floats, Ints, Table


class EditKind(IntEnum):
    PREPOSITION = 0
    EXTRA_PREPOSITION = 1
    ORDER = 2
    REPETITION = 3


@dataclass(frozen=True, eq=False)
class Edits(Table):
    """The tokens from `start` to `end` are replaced by `word`, or swapped if the kind says so."""

    kind: Ints
    start: Ints  # in the corpus, end exclusive
    end: Ints
    word: Symbols  # "" for none
    odds: Floats  # log odds of the repaired text against the written one
    score: Floats  # ranks the edits of one kind

    @classmethod
    def of(
        cls,
        kind: EditKind,
        start: Ints,
        length: Ints | int,
        score: Floats,
        odds: Floats | None = None,
        word: Symbols | None = None,
    ) -> "Edits":
        """Edits of one kind."""
        word = Symbols.repeat("", len(start)) if word is None else word
        odds = score if odds is None else odds
        return cls(np.full(len(start), kind), start, start + length, word, odds, score)
