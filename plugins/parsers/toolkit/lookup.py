"""A table's scores for every pair of words in some sentences."""

import numpy as np

from relsift.core.columns import Floats, Ints
from relsift.plugins.compiled import kernel


@kernel
def look_up(
    symbols: Ints, columns: Ints, root: Floats, arc: Floats, first: Floats, skip: Floats
) -> tuple[Floats, Floats]:
    """From symbols [n, lanes] to scores [n + 1, n + 1, lanes] and first [side, n, lanes].

    `columns[n + d - h]` is the table's column for an arc from h to d.
    """
    n, lanes = symbols.shape
    scores = np.zeros((n + 1, n + 1, lanes), np.float32)
    firsts = np.empty((2, n, lanes), np.float32)
    skipped = np.zeros((n + 1, lanes), np.float32)  # the cost of all the words before each one
    for h in range(n):
        for lane in range(lanes):
            symbol = symbols[h, lane]
            scores[0, h + 1, lane] = root[symbol]
            firsts[0, h, lane], firsts[1, h, lane] = first[0, symbol], first[1, symbol]
            skipped[h + 1, lane] = skipped[h, lane] + skip[symbol]
    for h in range(n):
        for d in range(n):
            column, start, end = columns[n + d - h], min(h, d) + (h != d), max(h, d)
            for lane in range(lanes):
                cost = skipped[end, lane] - skipped[start, lane]
                scores[h + 1, d + 1, lane] = arc[symbols[h, lane], symbols[d, lane], column] - cost
    return scores, firsts
