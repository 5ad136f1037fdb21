"""An interpolated Kneser-Ney trigram model (Chen and Goodman 1998), on hashes of words.

    p(w | h) = (max(count(h w) - D, 0) + D * kinds(h) * p(w | h without its first word)) / total(h)

Below the trigrams, an n-gram's count is the number of distinct words that precede it.
"""

import numpy as np

from relsift.core.data.columns import Floats, Ints
from relsift.plugins.shared.hashing import combine, scramble

DISCOUNT = 0.75


class Trigrams:
    def __init__(self, trigrams: Ints) -> None:
        """`trigrams` is [3, occurrences]."""
        self.orders: list[tuple[_Counts, _Counts, _Counts]] = []
        grams = trigrams
        while len(grams):
            keys = _keys(grams)
            distinct = grams[:, np.unique(keys, return_index=True)[1]]
            tallies = _Counts(keys), _Counts(_keys(grams[:-1])), _Counts(_keys(distinct[:-1]))
            self.orders.insert(0, tallies)
            grams = distinct[1:]

    def log_probability(self, trigrams: Ints) -> Floats:
        """Of the last word of each, after the two before it."""
        probability: Floats = np.full(trigrams.shape[1], 1 / len(self.orders[0][0].keys))
        for length, (counts, totals, kinds) in enumerate(self.orders, 1):
            history = _keys(trigrams[-length:-1])
            kept = np.maximum(counts.of(_keys(trigrams[-length:])) - DISCOUNT, 0)
            seen = kinds.of(history).clip(1)
            mixed, total = kept + DISCOUNT * seen * probability, totals.of(history)
            np.divide(mixed, total, out=probability, where=total > 0)
        return np.log(probability)


class _Counts:
    def __init__(self, keys: Ints) -> None:
        self.keys, self.counts = np.unique(keys, return_counts=True)

    def of(self, keys: Ints) -> Ints:
        row = np.searchsorted(self.keys, keys) % len(self.keys)
        return np.where(self.keys[row] == keys, self.counts[row], 0)


def _keys(grams: Ints) -> Ints:
    return np.broadcast_to(scramble(combine(grams, 1)), grams.shape[1])
