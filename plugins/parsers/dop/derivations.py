"""The fragments of a tree, and the sum over all the ways to build the tree from them.

Each word has three slots: its nearest left dependent, its nearest right dependent, and its next
sibling outward. One more slot holds the root. A slot is filled by a word or by STOP, and labelled
with its head's symbol, its side, and whether it is that side's first. A fragment is some connected
filled slots, and a derivation cuts the tree into fragments. The usual recurrence is

    inside[slot] = Σ P(fragment | label) Π inside[open slot below it]    fragments that start there

Dividing by the insides of the slot's own three gives a form that cannot underflow:

    ratio[slot] = Σ P(fragment | label) / Π ratio[its other slots]       P(tree) = Π ratio[slot]

`shapes[shape, member]` is (earlier member, which of its three slots), or -1 past the last member.
A fragment's key has the digits: label, top filler, shape, and the other fillers in order.
"""

import numpy as np

from relsift.core.data.columns import Floats, Ints
from relsift.plugins.shared.compiled import inlined, kernel

LEFT, RIGHT, SIBLING = 0, 1, 2
WORD, FILLER, LABEL, ORDER = 0, 1, 2, 3
STOP = -1


@inlined
def _fill_slots(symbols: Ints, heads: Ints, size: int, slots: Ints) -> bool:
    """Whether the heads are a tree. `slots` gets four rows, with a column for each slot: its
    word, its filler (the symbol, or `size` for STOP), its label, and an order from the top down.
    """
    n = len(heads)
    word, filler, label, order = slots[WORD], slots[FILLER], slots[LABEL], slots[ORDER]
    for slot in range(3 * n + 1):
        word[slot] = STOP
    for side in (LEFT, RIGHT):
        for inward in range(n):  # Each dependent displaces the one beyond it, now its sibling.
            d = inward if side == LEFT else n - 1 - inward
            h = heads[d] - 1
            if h < 0:
                word[3 * n], label[3 * d + SIBLING] = d, 4 * size + 1
            elif (d > h) == side:
                word[3 * d + SIBLING], word[3 * h + side] = word[3 * h + side], d
                label[3 * d + SIBLING] = 4 * symbols[h] + 2 * side + 1
            label[3 * d + side] = 4 * symbols[d] + 2 * side
    label[3 * n], order[0], reached = 4 * size, 3 * n, 1
    for visited in range(3 * n + 1):
        if visited == reached:
            return False
        slot = order[visited]
        filler[slot] = size if word[slot] == STOP else symbols[word[slot]]
        if word[slot] != STOP:
            for branch in range(3):
                order[reached + branch] = 3 * word[slot] + branch
            reached += 3
    return True


@inlined
def _key(slots: Ints, top: int, size: int, shapes: Ints, shape: int, members: Ints) -> int:
    """The key of the fragment with this top and shape, or -1. `members` gets its slots, or -1."""
    key: int = (slots[LABEL, top] * (size + 1) + slots[FILLER, top]) * len(shapes) + shape
    members[0] = top
    for member in range(1, len(members)):
        key *= size + 1
        members[member] = -1
        if shapes[shape, member, 0] >= 0:
            above = slots[WORD, members[shapes[shape, member, 0]]]
            if above == STOP:
                return -1
            members[member] = 3 * above + shapes[shape, member, 1]
            key += slots[FILLER, members[member]]
    return key


@kernel
def keys_of(symbols: Ints, heads: Ints, size: int, shapes: Ints) -> Ints:
    """From trees [trees, n] to the keys of their fragments: [trees, words, shapes], or -1.

    Only fragments that start at a word are listed: those that start at a STOP end there.
    """
    trees, n = heads.shape
    keys = np.full((trees, n, len(shapes)), -1, np.int64)
    slots, members = np.empty((4, 3 * n + 1), np.int64), np.empty(shapes.shape[1], np.int64)
    for tree in range(trees):
        if not _fill_slots(symbols[tree], heads[tree], size, slots):
            continue
        for top in range(3 * n + 1):
            if slots[WORD, top] != STOP:
                for shape in range(len(shapes)):
                    keys[tree, slots[WORD, top], shape] = _key(
                        slots, top, size, shapes, shape, members
                    )
    return keys


@kernel
def derive(
    symbols: Ints,
    heads: Ints,
    shapes: Ints,
    keys: Ints,
    starts: Ints,
    probability: Floats,
    weight: Floats,
    counts: Floats,
    even: bool,
) -> Floats:
    """The log probability of each tree. If trees have a `weight`, also add to `counts`.

    `keys` is sorted, and `starts[label, filler]` is the row of the fragment of that one slot,
    which the others with that top follow. A fragment counts by its posterior or, if `even`, once.
    """
    trees, n = heads.shape
    size = starts.shape[1] - 2
    log_probability = np.zeros(trees)
    slots, members = np.empty((4, 3 * n + 1), np.int64), np.empty(shapes.shape[1], np.int64)
    rows = np.empty((3 * n + 1, len(shapes)), np.int64)
    terms = np.empty((3 * n + 1, len(shapes)))
    ratio, uncovered = np.empty(3 * n + 1), np.empty(3 * n + 1)
    for tree in range(trees):
        if not _fill_slots(symbols[tree], heads[tree], size, slots):
            log_probability[tree] = -np.inf
            continue
        product = 1.0
        for visited in range(3 * n, -1, -1):
            top = slots[ORDER, visited]
            label, filler = slots[LABEL, top], slots[FILLER, top]
            row, end = starts[label, filler], starts[label, filler + 1]
            rows[top, 0], uncovered[top] = row, 1.0
            ratio[top] = terms[top, 0] = probability[row]
            for shape in range(1, len(shapes) if filler < size else 1):
                rows[top, shape] = -1
                key = _key(slots, top, size, shapes, shape, members)
                left = end - row  # Keys grow with the shape, so the search goes on from `row`.
                while left > 1:
                    half = left >> 1
                    row += half * (keys[row + half] <= key)
                    left -= half
                if keys[row] == key:
                    term = probability[row]
                    for member in range(1, len(members)):
                        if members[member] >= 0:
                            term /= ratio[members[member]]
                    rows[top, shape], terms[top, shape] = row, term
                    ratio[top] += term
            product *= ratio[top]
            if visited % 8 == 0:
                log_probability[tree] += np.log(product)
                product = 1.0

        for visited in range(3 * n + 1 if len(weight) else 0):
            top = slots[ORDER, visited]
            for shape in range(len(shapes) if slots[FILLER, top] < size else 1):
                if rows[top, shape] >= 0:
                    posterior = uncovered[top] * terms[top, shape] / ratio[top]
                    counts[rows[top, shape]] += weight[tree] * (1.0 if even else posterior)
                    _key(slots, top, size, shapes, shape, members)
                    for member in range(1, len(members)):
                        if members[member] >= 0:
                            uncovered[members[member]] -= posterior
    return log_probability
