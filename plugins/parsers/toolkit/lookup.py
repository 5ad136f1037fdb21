"""A table's scores for every pair of words in some sentences."""

import numpy as np
from numpy.typing import NDArray

from relsift.core.data.columns import Floats
from relsift.plugins.shared.compiled import kernel


@kernel
def look_up(
    symbols: NDArray[np.uint32], root: Floats, arc: Floats, first: Floats, skip: Floats
) -> tuple[Floats, Floats]:
    """From symbols [n, lanes] to scores [n + 1, n + 1, lanes] and first [side, n, lanes].

    Here `arc` is [column, head * symbols + dependent].
    """
    n, lanes = symbols.shape
    size, reach = np.uint32(len(root)), len(arc) // 2
    scores = np.empty((n + 1, n + 1, lanes), np.float32)
    firsts = np.empty((2, n, lanes), np.float32)
    skipped = np.empty((n + 1, lanes), np.float32)  # the cost of all the words before each one
    for lane in range(lanes):
        scores[0, 0, lane] = skipped[0, lane] = 0
    for h in range(n):
        for lane in range(lanes):
            symbol = symbols[h, lane]
            scores[0, h + 1, lane], scores[h + 1, 0, lane] = root[symbol], 0
            firsts[0, h, lane], firsts[1, h, lane] = first[0, symbol], first[1, symbol]
            skipped[h + 1, lane] = skipped[h, lane] + skip[symbol]
    for h in range(n):
        for d in range(n):
            column = arc[min(max(d - h - (d > h), -reach), reach - 1) + reach]
            score, heads, dependents = scores[h + 1, d + 1], symbols[h], symbols[d]
            to_start, to_end = skipped[min(h, d) + (h != d)], skipped[max(h, d)]
            for lane in range(lanes):
                cost = to_end[lane] - to_start[lane]
                score[lane] = column[heads[lane] * size + dependents[lane]] - cost
    return scores, firsts
