"""How strongly two symbols go together at a distance: the paper's equations 1 and 2.

    CMI  = p(x, y, d) log(p(x, y, d) / p(x) p(y))
    NCMI = (CMI - min CMI) / (max CMI - min CMI)

p(x, y, d) is spread over all the distances, so it is below p(x) p(y) for nearly every triple that
occurs. CMI is then negative, and the more so the more frequent the triple: it ranks backwards.
"""

from dataclasses import dataclass

import numpy as np

from relsift.core.data.columns import Floats, Ints, Table, ranges


@dataclass(frozen=True, eq=False)
class Associations(Table):
    """A row for each triple that occurs. All others have a CMI of 0."""

    left: Ints
    right: Ints
    distance: Ints
    count: Ints
    cmi: Floats

    def normalise(self, cmi: Floats) -> Floats:
        """NCMI, on the scale of these triples and those that never occur."""
        least, most = float(self.cmi.min(initial=0)), float(self.cmi.max(initial=0))
        return (cmi - least) / (most - least or 1)


def associations(symbols: Ints, lengths: Ints, reach: int, signed: bool = True) -> Associations:
    """Of the tokens up to `reach` apart in a sentence. Symbols may be tags, words or lemmas.

    Unless `signed`, each pair counts in both orders.
    """
    frequency = np.bincount(symbols) / len(symbols)
    size, position = np.int64(len(frequency)), ranges(np.zeros_like(lengths), lengths)
    found = []
    for distance in range(1, reach + 1):
        later = np.flatnonzero(position >= distance)
        left, right = symbols[later - distance], symbols[later]
        pairs = left * size + right if signed else np.r_[left * size + right, right * size + left]
        pairs, count = np.unique(pairs, return_counts=True)
        found.append((*np.divmod(pairs, size), np.full(len(pairs), distance), count))
    left, right, distances, count = map(np.concatenate, zip(*found, strict=True))
    joint = count / count.sum()
    cmi = joint * np.log(joint / (frequency[left] * frequency[right]))
    return Associations(left, right, distances, count, cmi)
