"""A grammar of tree fragments, estimated from candidate trees (UML-DOP; Bod 2006).

`derivations` explains slots, shapes and keys.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from relsift.core import UserError
from relsift.core.data.columns import Floats, Ints
from relsift.plugins.parsers.dop.derivations import derive, keys_of
from relsift.plugins.parsers.ncmi.forest import Forest

NO_WEIGHTS = np.empty(0)


@cache
def shapes_up_to(slots: int) -> Ints:
    """[shapes, slots, 2], smallest first. Members come in a fixed order, so no shape recurs."""
    shapes: list[list[tuple[int, int]]] = [[(-1, -1)]]
    for shape in shapes:
        if len(shape) < slots:
            places = ((member, branch) for member in range(len(shape)) for branch in range(3))
            shapes += [[*shape, place] for place in places if place > shape[-1]]
    return np.array([shape + [(-1, -1)] * (slots - len(shape)) for shape in shapes], np.int64)


@dataclass(frozen=True, eq=False)
class Fragments:
    """Every fragment of one slot, so that every tree has a derivation, and some larger ones."""

    symbols: int  # how many there are
    slots: int  # in the largest fragment
    keys: Ints
    probability: Floats  # given the top slot's label

    @classmethod
    def count(
        cls, forests: Sequence[Forest], symbols: int, slots: int, support: int, smoothing: float
    ) -> Fragments:
        """The fragments that `support` sentences have, with their relative frequencies."""
        found = []
        for forest in forests:
            keys = keys_of(
                *_checked(forest.symbols, forest.heads, symbols), symbols, shapes_up_to(slots)
            )
            sentence = np.broadcast_to(forest.sentence[:, None, None], keys.shape)[keys >= 0]
            distinct, fragment = np.unique(keys[keys >= 0], return_inverse=True)
            found.append(distinct[np.unique(sentence * len(distinct) + fragment) % len(distinct)])
        keys, sentences = np.unique(np.concatenate(found), return_counts=True)
        keys = np.union1d(keys[sentences >= support], _smallest_keys(symbols, slots)[:, :-1])
        fragments = cls(symbols, slots, keys, np.ones(len(keys)))
        counts = np.zeros(len(keys))
        for forest in forests:
            fragments._derive(forest.symbols, forest.heads, forest.weight, counts, even=True)
        return fragments._normalised(counts + smoothing)

    def reestimate(self, forests: Sequence[Forest], smoothing: float) -> tuple[Fragments, float]:
        """A round of EM over both trees and derivations, and the log likelihood before it."""
        counts, likelihood = np.zeros(len(self.keys)), 0.0
        for sentence, symbols, heads, weight in forests:
            joint = np.log(weight) + self.log_probability(symbols, heads)
            total = np.logaddexp.reduceat(joint, np.flatnonzero(np.diff(sentence, prepend=-1)))
            self._derive(symbols, heads, np.exp(joint - total[sentence]), counts)
            likelihood += total.sum()
        return self._normalised(counts + smoothing), likelihood

    def log_probability(self, symbols: Ints, heads: Ints) -> Floats:
        """Of trees [trees, n], each summed over all its derivations."""
        return self._derive(symbols, heads, NO_WEIGHTS, NO_WEIGHTS)

    @cached_property
    def _starts(self) -> Ints:
        smallest = _smallest_keys(self.symbols, self.slots)
        ordered = self.keys.ndim == 1 and (np.diff(self.keys) > 0).all()
        if not (
            ordered
            and self.keys.shape == self.probability.shape
            and np.isin(smallest[:, :-1], self.keys).all()
        ):
            raise UserError("the parser's fragments are damaged", "Train it again.")
        return np.searchsorted(self.keys, smallest)

    def _derive(
        self, symbols: Ints, heads: Ints, weight: Floats, counts: Floats, even: bool = False
    ) -> Floats:
        symbols, heads = _checked(symbols, heads, self.symbols)
        shapes, keys, starts = shapes_up_to(self.slots), self.keys, self._starts
        return derive(symbols, heads, shapes, keys, starts, self.probability, weight, counts, even)

    def _normalised(self, counts: Floats) -> Fragments:
        label = np.searchsorted(self._starts[:, -1], np.arange(len(counts)), side="right")
        return replace(self, probability=counts / np.bincount(label, counts)[label])


def _smallest_keys(symbols: int, slots: int) -> Ints:
    """[label, filler]: the keys of single slots. A last column has the next label's first."""
    tops = np.arange(4 * symbols + 2)[:, None] * (symbols + 1) + np.arange(symbols + 2)
    step: int = len(shapes_up_to(slots)) * (symbols + 1) ** (slots - 1)
    return tops * step


def _checked(symbols: Ints, heads: Ints, size: int) -> tuple[Ints, Ints]:
    if symbols.shape != heads.shape or not 0 <= symbols.min() <= symbols.max() < size:
        raise ValueError(f"each word needs a head, and a symbol below {size}")
    if not 0 <= heads.min() <= heads.max() <= heads.shape[1]:
        raise ValueError("a head is outside its sentence")
    return np.ascontiguousarray(symbols, np.int32), np.ascontiguousarray(heads, np.int32)
