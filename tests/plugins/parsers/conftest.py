"""Brute force: every tree of a few words, and its score by the definition."""

from functools import cache
from itertools import combinations, product

import numpy as np
import pytest


class Enumerated:
    @staticmethod
    @cache
    def trees(n):
        heads = np.array([h for h in product(range(n + 1), repeat=n) if h.count(0) == 1])
        ancestor = heads
        for _ in range(n):
            ancestor = np.take_along_axis(np.pad(heads, ((0, 0), (1, 0))), ancestor, axis=1)
        return heads[~ancestor.any(axis=1)]

    @staticmethod
    @cache
    def projective(n):
        def crosses(heads):
            arcs = sorted(sorted(arc) for arc in enumerate(heads, 1))
            return any(a < c < b < d for (a, b), (c, d) in combinations(arcs, 2))

        return np.array([heads for heads in Enumerated.trees(n).tolist() if not crosses(heads)])

    @staticmethod
    def score(table, symbols, heads):
        arcs = [(h - 1, d) for d, h in enumerate(heads) if h]
        distances = [*range(-table.reach, 0), *range(1, table.reach + 1)]
        total = table.root[symbols[list(heads).index(0)]]
        for h, d in arcs:
            column = distances.index(max(-table.reach, min(d - h, table.reach)))
            total += table.arc[symbols[h], symbols[d], column]
            total -= table.skip[symbols[min(h, d) + 1 : max(h, d)]].sum()
        sides = {(int(d > h), h) for h, d in arcs}
        return total + sum(table.first[side, symbols[h]] for side, h in sides)


@pytest.fixture(scope="session")
def enumerated():
    return Enumerated
