"""A model that scores arcs by their symbols and distance, and parses a whole corpus with them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from relsift.core import Trees, UserError
from relsift.core.data.columns import Floats, Ints
from relsift.plugins.parsers.toolkit.batches import decode_batches
from relsift.plugins.parsers.toolkit.decoders import chu_liu_edmonds


def column_of(offset: Ints, reach: int) -> Ints:
    """The column for a dependent so far to the right of its head: -reach ... -1, 1 ... reach."""
    return np.clip(offset - (offset > 0), -reach, reach - 1) + reach


@dataclass(frozen=True, eq=False)
class ArcTable:
    """Scores in nats. A tree's score is their sum, and tables can be added and scaled.

    Attributes:
        root: [symbol], for the root word.
        arc: [head, dependent, 2 * reach], by signed distance; see `column_of`.
        first: [side, symbol], for a word that has any dependent on its left, or on its right.
        skip: [symbol], subtracted for each word that an arc passes over.
    """

    root: Floats
    arc: Floats
    first: Floats
    skip: Floats

    def __post_init__(self) -> None:
        size = self.root.size
        shapes = [(size,), (size, size, 2 * max(self.reach, 1)), (2, size), (size,)]
        if [part.shape for part in self.parts] != shapes:
            raise UserError("the parser's tables do not fit together", "Train it again.")

    @classmethod
    def zeros(cls, size: int, reach: int = 1) -> ArcTable:
        """A table under which all trees score alike."""
        arc = np.zeros((size, size, 2 * reach))
        return cls(np.zeros(size), arc, np.zeros((2, size)), np.zeros(size))

    @property
    def reach(self) -> int:
        return int(self.arc.shape[-1]) // 2

    @property
    def parts(self) -> tuple[Floats, Floats, Floats, Floats]:
        return self.root, self.arc, self.first, self.skip

    def with_reach(self, reach: int) -> ArcTable:
        """The same scores in more columns."""
        offsets = np.r_[-reach:0, 1 : reach + 1]
        return replace(self, arc=self.arc[..., column_of(offsets, self.reach)])

    def take(self, symbols: Ints) -> ArcTable:
        """A table whose symbol i scores as `symbols[i]` does here."""
        arc = self.arc[symbols[:, None], symbols]
        return ArcTable(self.root[symbols], arc, self.first[:, symbols], self.skip[symbols])

    def __add__(self, other: ArcTable) -> ArcTable:
        reach = max(self.reach, other.reach)
        return ArcTable(*map(np.add, self.with_reach(reach).parts, other.with_reach(reach).parts))

    def __mul__(self, weight: float) -> ArcTable:
        return ArcTable(*(part * weight for part in self.parts))

    def scores(self, symbols: Ints) -> Floats:
        """From symbols [n, sentences] to the decoders' [sentences, n + 1, n + 1], less `first`."""
        return np.moveaxis(self._look_up(symbols)[0], -1, 0)

    def best_trees(self, symbols: Ints, k: int) -> tuple[Ints, Floats]:
        """The best projective heads [k, n, sentences] and totals [k, sentences]."""
        from relsift.plugins.parsers.toolkit.projective import best_trees

        return best_trees(*self._look_up(symbols), k)

    def parse(self, symbols: Ints, lengths: Ints, kbest: int = 1, projective: bool = True) -> Trees:
        """Parse a corpus, given each token's symbol. Without `projective`, `first` is ignored."""

        def decode(rows: Ints) -> Ints:
            if projective:
                return self.best_trees(symbols[rows], kbest)[0]
            return chu_liu_edmonds(self.scores(symbols[rows])).T[None]

        return decode_batches(lengths, decode, kbest if projective else 1)

    @cached_property
    def _rounded(self) -> list[Floats]:
        """Multiples of 1/256 add up exactly, so that the decoders' rule settles ties, not noise."""
        parts = self.root, self.arc.reshape(-1, 2 * self.reach).T, self.first, self.skip
        return [np.ascontiguousarray(np.round(part * 256) / 256, np.float32) for part in parts]

    def _look_up(self, symbols: Ints) -> tuple[Floats, Floats]:
        from relsift.plugins.parsers.toolkit.lookup import look_up

        unsigned = symbols.astype(np.uint32, order="C")
        if unsigned.max() >= len(self.root):
            raise UserError("the parser's tables do not fit its symbols", "Train it again.")
        return look_up(unsigned, *self._rounded)
