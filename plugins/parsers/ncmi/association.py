"""How strongly two symbols go together at a distance: the paper's equations 1 and 2.

    CMI  = p(x, y, d) log(p(x, y, d) / p(x) p(y))
    NCMI = (CMI - min CMI) / (max CMI - min CMI)

p(x, y, d) is spread over all the distances, so it is below p(x) p(y) for nearly every triple that
occurs. CMI is then negative, and the more so the more frequent the triple: it ranks backwards.
"""

import numpy as np

from relsift.core.data.columns import Floats, Ints, ranges


def cmi(symbols: Ints, lengths: Ints, size: int, reach: int, signed: bool) -> Floats:
    """[left, right, distance - 1], and 0 for a triple that never occurs within a sentence.

    Unless `signed`, each pair counts in both orders.
    """
    count, position = np.zeros((size, size, reach)), ranges(np.zeros_like(lengths), lengths)
    for distance in range(1, reach + 1):
        later = np.flatnonzero(position >= distance)
        pairs = np.bincount(symbols[later - distance] * size + symbols[later], minlength=size**2)
        count[..., distance - 1] = pairs.reshape(size, size)
    if not signed:
        count += count.swapaxes(0, 1)
    joint, frequency = count / max(count.sum(), 1), np.bincount(symbols) / len(symbols)
    left, right, _ = seen = joint.nonzero()
    joint[seen] *= np.log(joint[seen] / (frequency[left] * frequency[right]))
    return joint
