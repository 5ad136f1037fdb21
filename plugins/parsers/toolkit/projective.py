"""The best projective trees (Eisner 1996), with split heads and valence (Eisner and Satta 1999).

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

from relsift.core.data.columns import Floats, Ints
from relsift.plugins.shared.compiled import inlined, kernel

LEFT, RIGHT = 0, 1
ROOT, HALF, ARC = 0, 1, 2


def lanes_for(n: int) -> int:
    """How many sentences of n words to decode together, for the charts to stay in the cache."""
    return 128 if n <= 12 else 32 if n <= 44 else 16 if n <= 64 else 8 if n <= 200 else 4


def best_trees(scores: Floats, first: Floats, k: int) -> tuple[Ints, Floats]:
    """The heads [k, n, lanes] and totals [k, lanes] of each sentence's k best trees.

    Takes float32 `scores` [head, dependent, lanes], with the root as word 0, and `first`
    [side, n, lanes]. Where a sentence runs out of trees, its best recurs with a total of -inf.
    """
    return _rank(scores, first, *_fill_charts(scores, first), k)


@inlined
def _raise_to_sum(best: Floats, left: Floats, right: Floats) -> None:
    for x in range(len(best)):
        # Without the zero, LLVM stores under a mask, which is seven times as slow on AMD.
        best[x] = max(best[x], left[x] + right[x]) + np.float32(0)


@kernel
def _fill_charts(scores: Floats, first: Floats) -> tuple[Floats, Floats]:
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


@kernel
def _rank(scores: Floats, first: Floats, half: Floats, arc: Floats, k: int) -> tuple[Ints, Floats]:
    """Read trees off the charts, best first (Lawler 1972).

    A tree is a series of choices: its root, then a dependent for each half and a split for each
    arc. The charts say exactly what any other choice would lose. So each later tree is an earlier
    one up to some turn, another choice there, and the best choices from then on.

    Of equal choices, the first root wins, and the nearest dependent and split.
    """
    _, n, lanes = first.shape
    heads = np.empty((k, n, lanes), np.int32)
    totals = np.empty((k, lanes), np.float32)
    choices = np.empty((k, 2 * n), np.int64)
    detours = np.empty((k, 3), np.int64)  # of each ranked tree: (earlier tree, turn, choice)
    pending = np.empty((2 * n + 1, 3), np.int64)  # items, as (kind, head, end)
    options = np.empty(n, np.float32)
    for lane in range(lanes):
        for rank in range(k):
            totals[rank, lane] = -np.inf
            detours[rank, 0], detours[rank, 1], detours[rank, 2] = 0, -1, 0
        for rank in range(k):
            earlier, detour_turn = detours[rank, 0], detours[rank, 1]
            top = _push(pending, 0, ROOT, -1, n - 1)
            turn = 0
            while top:
                top -= 1
                kind, head, end = pending[top, 0], pending[top, 1], pending[top, 2]
                step, count = 1 if end > head else -1, abs(end - head)
                choice = 0
                if turn <= detour_turn:
                    choice = detours[rank, 2] if turn == detour_turn else choices[earlier, turn]
                elif count > 1 or kind == ROOT:
                    _weigh(kind, head, end, scores, first, half, arc, lane, options)
                    best = options[0]
                    for option in range(1, count):
                        choice = option if options[option] > best else choice
                        best = max(best, options[option])
                    if kind == ROOT:
                        totals[0, lane] = best
                    if rank + 1 < k:
                        for option in range(count):
                            total = totals[rank, lane] + (options[option] - best)
                            if total > totals[k - 1, lane] and option != choice:
                                _enqueue(totals[:, lane], detours, total, rank, turn, option)
                choices[rank, turn] = choice
                turn += 1

                word = head + step * (choice + 1)
                if kind == ARC:
                    top = _push(pending, top, HALF, head, word - step)
                    top = _push(pending, top, HALF, end, word)
                else:
                    heads[rank, word, lane] = head + 1
                    top = _push(pending, top, HALF, word, end)
                    if kind == ROOT:
                        top = _push(pending, top, HALF, word, 0)
                    else:
                        top = _push(pending, top, ARC, head, word)
    return heads, totals


@inlined
def _weigh(
    kind: int,
    head: int,
    end: int,
    scores: Floats,
    first: Floats,
    half: Floats,
    arc: Floats,
    lane: int,
    options: Floats,
) -> None:
    """The best total that each of an item's choices leads to, from the head outward."""
    lanes, last = first.shape[2], abs(end - head) - 1

    def at(chart: Floats, side: int, width: int, start: int) -> float:
        value: float = chart[side, np.uint64(width), np.uint64(start * lanes + lane)]
        return value

    if kind == ROOT:
        for k in range(last + 1):
            options[k] = (
                scores[0, k + 1, lane] + at(half, LEFT, k, 0) + at(half, RIGHT, last - k, k)
            )
    elif kind == HALF and end > head:
        for k in range(last + 1):
            options[k] = at(arc, RIGHT, k + 1, head) + at(half, RIGHT, last - k, head + k + 1)
    elif kind == HALF:
        for k in range(last + 1):
            options[k] = at(arc, LEFT, k + 1, head - k - 1) + at(half, LEFT, last - k, end)
    elif end > head:
        for k in range(last + 1):
            options[k] = at(half, RIGHT, k, head) + at(half, LEFT, last - k, head + k + 1)
        options[0] += first[RIGHT, head, lane]
    else:
        for k in range(last + 1):
            options[k] = at(half, LEFT, k, head - k) + at(half, RIGHT, last - k, end)
        options[0] += first[LEFT, head, lane]


@inlined
def _push(pending: Ints, top: int, kind: int, head: int, end: int) -> int:
    """An item of no width has nothing left to choose, and is not kept."""
    pending[top, 0], pending[top, 1], pending[top, 2] = kind, head, end
    return top + (head != end)


@inlined
def _enqueue(
    totals: Floats, detours: Ints, total: float, tree: int, turn: int, choice: int
) -> None:
    place = len(totals) - 1
    while place > tree + 1 and total > totals[place - 1]:
        totals[place] = totals[place - 1]
        for field in range(3):
            detours[place, field] = detours[place - 1, field]
        place -= 1
    totals[place] = total
    detours[place, 0], detours[place, 1], detours[place, 2] = tree, turn, choice
