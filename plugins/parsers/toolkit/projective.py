"""The best projective tree (Eisner 1996), with split heads and valence (Eisner and Satta 1999).

A half is a head with all its descendants on one side, up to an end. An arc item is a head, a
dependent and all that lies between them. With s the step from h towards d:

    arc[h, d]  = score[h, d] + max(first[h, s] + half[d, h + s],
                                   half[h, k] + half[d, k + s]  for k between h and d)
    half[h, e] = max(arc[h, d] + half[d, e]  for d after h, up to e),    half[h, h] = 0
    best       = max(score[root, h] + half[h, first word] + half[h, last word])

`first` is what a word gains by having any dependent on a side, which is all that valence adds.

The charts are [side, width, start * lanes + lane], with a sentence in each lane, so that all
the spans of one width, in all the sentences, are one loop that the compiler vectorises.
"""

import numpy as np

from relsift.core.columns import Floats, Ints
from relsift.plugins.compiled import inlined, kernel

LEFT, RIGHT = 0, 1


def best_trees(scores: Floats, first: Floats) -> Ints:
    """From scores [n + 1, n + 1, lanes] and first [2, n, lanes] to heads [n, lanes]."""
    return _follow_best(scores, first, *fill_charts(scores, first))


@inlined
def _raise_to_sum(best: Floats, left: Floats, right: Floats) -> None:
    for x in range(len(best)):
        total = left[x] + right[x]
        best[x] = total if total > best[x] else best[x]


@kernel
def fill_charts(scores: Floats, first: Floats) -> tuple[Floats, Floats]:
    _, n, lanes = first.shape
    half = np.empty((2, n, n * lanes), np.float32)
    arc = np.empty((2, n, n * lanes), np.float32)
    for x in range(n * lanes):
        half[LEFT, 0, x] = half[RIGHT, 0, x] = 0

    for width in range(1, n):
        cells = (n - width) * lanes
        left_arc, right_arc = arc[LEFT, width, :cells], arc[RIGHT, width, :cells]
        left_half, right_half = half[LEFT, width, :cells], half[RIGHT, width, :cells]
        for x in range(cells):
            right_arc[x] = -np.inf
        # Where both ends have dependents already, the two directions share their best split.
        for k in range(1, width - 1):
            _raise_to_sum(right_arc, half[RIGHT, k], half[LEFT, width - 1 - k, (k + 1) * lanes :])
        for x in range(cells):
            left_arc[x] = right_arc[x]
        if width > 1:
            _raise_to_sum(right_arc, half[RIGHT, width - 1], half[LEFT, 0])
            _raise_to_sum(left_arc, half[RIGHT, 0], half[LEFT, width - 1, lanes:])
        _raise_to_sum(right_arc, first[RIGHT].reshape(-1), half[LEFT, width - 1, lanes:])
        _raise_to_sum(left_arc, first[LEFT, width:].reshape(-1), half[RIGHT, width - 1])

        for start in range(n - width):
            rightward = scores[start + 1, start + width + 1]
            leftward = scores[start + width + 1, start + 1]
            right, left = right_arc[start * lanes :], left_arc[start * lanes :]
            for lane in range(lanes):
                right[lane] += rightward[lane]
                left[lane] += leftward[lane]

        for x in range(cells):
            left_half[x], right_half[x] = left_arc[x], right_arc[x]
        for k in range(1, width):
            _raise_to_sum(right_half, arc[RIGHT, k], half[RIGHT, width - k, k * lanes :])
            _raise_to_sum(left_half, half[LEFT, k], arc[LEFT, width - k, k * lanes :])
    return half, arc


@inlined
def cell(chart: Floats, head: int, end: int, lane: int, lanes: int) -> float:
    value: float = chart[int(end > head), abs(end - head), min(head, end) * lanes + lane]
    return value


@kernel
def _follow_best(scores: Floats, first: Floats, half: Floats, arc: Floats) -> Ints:
    """Find the best splits again, for the few items that need them.

    Of equal choices, the last root wins, and then the nearest dependent and split.
    """
    _, n, lanes = first.shape
    heads = np.zeros((n, lanes), np.int32)
    pending = np.empty((2 * n + 2, 2), np.int64)  # halves, as (head, end)
    for lane in range(lanes):
        best, root = -np.inf, 0
        for h in range(n):
            total = cell(half, h, 0, lane, lanes) + cell(half, h, n - 1, lane, lanes)
            total += scores[0, h + 1, lane]
            if total >= best:
                best, root = total, h
        pending[0, 0], pending[0, 1], pending[1, 0], pending[1, 1] = root, 0, root, n - 1
        top = 2
        while top:
            top -= 1
            head, end = pending[top, 0], pending[top, 1]
            if head == end:
                continue
            step = 1 if end > head else -1
            best, dependent = -np.inf, end
            for d in range(head + step, end + step, step):
                total = cell(arc, head, d, lane, lanes) + cell(half, d, end, lane, lanes)
                if total > best:
                    best, dependent = total, d
            heads[dependent, lane] = head + 1

            split = head
            best = first[int(step > 0), head, lane] + cell(
                half, dependent, head + step, lane, lanes
            )
            for k in range(head + step, dependent, step):
                total = cell(half, head, k, lane, lanes)
                total += cell(half, dependent, k + step, lane, lanes)
                if total > best:
                    best, split = total, k
            pending[top, 0], pending[top, 1] = dependent, end
            pending[top + 1, 0], pending[top + 1, 1] = dependent, split + step
            pending[top + 2, 0], pending[top + 2, 1] = head, split
            top += 3
    return heads
