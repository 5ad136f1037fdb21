from itertools import product

import numpy as np
import pytest

from relsift.core.data.trees import find_non_tree
from relsift.plugins.parsers.malt import transitions
from relsift.plugins.parsers.malt.features import ATTRIBUTES, FIELDS, HEAD
from relsift.plugins.parsers.malt.transitions import LEFT_ARC, REDUCE, RIGHT_ARC, SHIFT
from relsift.plugins.shared.compiled import kernel

# Python cannot call a subroutine.
after_move, fill_costs = kernel(transitions._move.py_func), kernel(transitions._costs.py_func)


def projective_trees(n):
    for heads in product(range(n + 1), repeat=n):
        arcs = [sorted(arc) for arc in enumerate(heads, 1)]
        crossing = any(a < c < b < d for a, b in arcs for c, d in arcs)
        if not crossing and not find_non_tree(np.array(heads), np.array([0, n])):
            yield heads


def outcomes(n, choose):
    """The heads after every sequence of the moves that `choose` keeps among the legal ones."""
    words = np.zeros((n, len(ATTRIBUTES)), np.uint64)

    def follow(tree, configuration):
        top, _, unread = configuration
        if not top:
            yield tuple(tree[1:, HEAD].tolist())
            return
        legal = [RIGHT_ARC, REDUCE if tree[top, HEAD] else LEFT_ARC] + [SHIFT] * (unread <= n)
        for move in choose(tree, configuration, legal):
            copy = tree.copy()
            yield from follow(copy, after_move(copy, words, configuration, move))

    return set(follow(np.zeros((n + 1, FIELDS), np.int64), (1, 2, 3)))


@pytest.mark.parametrize("n", [2, 3, 4, 5])
def test_the_moves_make_every_projective_tree_and_nothing_else(n):
    assert outcomes(n, lambda tree, configuration, legal: legal) == set(projective_trees(n))


def test_every_path_of_free_moves_ends_in_the_gold_tree():
    for gold in projective_trees(5):

        def free(tree, configuration, legal, gold=gold):
            costs = np.zeros(4, np.int64)
            fill_costs(tree, np.array(gold, np.int32), configuration, costs)
            return [move for move in legal if costs[move] == 0]

        assert outcomes(5, free) == {gold}
