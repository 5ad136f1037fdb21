"""A parser's model as a table of arc scores between symbols."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from relsift.core import Trees, UserError
from relsift.core.columns import Floats, Ints
from relsift.plugins.compiled import in_threads, kernel
from relsift.plugins.parsers.toolkit.batches import by_length
from relsift.plugins.parsers.toolkit.projective import best_trees

LANES = 32


@dataclass(frozen=True, eq=False)
class ArcTable:
    root: Floats  # [symbols]
    arc: Floats  # [head, dependent, 2 * reach]
    first: Floats  # [side, symbols]
    skip_cost: float = 0.0

    def __post_init__(self) -> None:
        size = len(self.root)
        shapes = self.root.shape, self.arc.shape[:-1], self.first.shape
        if (
            shapes != ((size,), (size, size), (2, size))
            or not self.arc.size
            or self.arc.shape[2] % 2
        ):
            raise UserError("the parser's tables do not fit together", "Train it again.")

    @cached_property
    def _exact(self) -> tuple[Floats, Floats, Floats, np.float32]:
        def rounded(scores):
            return np.float32(np.round(scores * 256) / 256)

        return tuple(map(rounded, (self.root, self.arc, self.first, self.skip_cost)))

    def parse(self, symbols: Ints, lengths: Ints) -> Trees:
        if symbols.min(initial=0) < 0 or symbols.max(initial=0) >= len(self.root):
            raise UserError("the parser's tables do not fit its symbols", "Train it again.")
        head = np.zeros(len(symbols), np.int32)
        batches = [
            rows[:, at : at + LANES]
            for rows in by_length(lengths)
            for at in range(0, rows.shape[1], LANES)
        ]

        def work(start: int, stop: int) -> None:
            for rows in batches[start:stop]:
                batch = np.ascontiguousarray(symbols[rows], np.uint32)
                head[rows] = best_trees(*_look_up(batch, *self._exact))

        in_threads(work, len(batches), least=16)
        return Trees(head)


@kernel
def _look_up(
    symbols: Ints, root: Floats, arc: Floats, first: Floats, skip_cost: np.float32
) -> tuple[Floats, Floats]:
    n, lanes = symbols.shape
    reach = arc.shape[2] // 2
    scores = np.empty((n + 1, n + 1, lanes), np.float32)
    firsts = np.empty((2, n, lanes), np.float32)
    for h in range(n):
        for lane in range(lanes):
            scores[0, h + 1, lane] = root[symbols[h, lane]]
            firsts[0, h, lane] = first[0, symbols[h, lane]]
            firsts[1, h, lane] = first[1, symbols[h, lane]]
        for d in range(n):
            column = np.uint64(min(max(d - h - (d > h), -reach), reach - 1) + reach)
            cost = skip_cost * np.float32(abs(d - h) - 1)
            for lane in range(lanes):
                scores[h + 1, d + 1, lane] = arc[symbols[h, lane], symbols[d, lane], column] - cost
    return scores, firsts
