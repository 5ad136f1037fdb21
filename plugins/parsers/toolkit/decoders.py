"""From scores to trees, for one sentence, or for a stack of sentences of one length.

`scores[h, d]` is the score of word h as the head of word d. Words count from 1 and the root is 0,
so n words have an [n + 1, n + 1] matrix, whose diagonal and first column are ignored. A score of
-inf rules an arc out, unless no tree can do without such arcs. Heads come back as in CoNLL-U.

The kernels are imported at first use, so that a plugin may import this module at no cost.
"""

import numpy as np
from numpy.typing import ArrayLike

from relsift.core.data.columns import Floats, Ints

LARGEST_SCORE = 1e6


def eisner(scores: ArrayLike) -> Ints:
    """The heads [..., n] of the best projective tree with one root.

    >>> eisner([[0, 1, 5], [0, 0, 2], [0, 3, 0]]).tolist()
    [2, 0]
    """
    return kbest_eisner(scores, 1)[0][..., 0, :]


def kbest_eisner(scores: ArrayLike, k: int) -> tuple[Ints, Floats]:
    """The heads [..., k, n] and totals [..., k] of the best projective trees, best first.

    Sums are in single precision. If there are fewer than k trees, the rest have a total of -inf.
    """
    from relsift.plugins.parsers.toolkit.projective import best_trees, lanes_for

    stack, shape = _checked(scores, k, rooted=True)
    n = stack.shape[1] - 1
    heads, totals = np.empty((len(stack), k, n), np.int32), np.empty((len(stack), k), np.float32)
    for start in range(0, len(stack), lanes_for(n)):
        some = slice(start, start + lanes_for(n))
        lanes = np.ascontiguousarray(np.moveaxis(stack[some], 0, -1), np.float32)
        found, total = best_trees(lanes, np.zeros((2, n, lanes.shape[2]), np.float32), k)
        heads[some], totals[some] = np.moveaxis(found, -1, 0), total.T
    return heads.reshape(*shape, k, n), totals.reshape(*shape, k)


def chu_liu_edmonds(scores: ArrayLike) -> Ints:
    """The heads [..., n] of the best tree with one root, whose arcs may cross."""
    from relsift.plugins.parsers.toolkit.arborescence import best_arborescences

    stack, shape = _checked(scores, 1, rooted=True)
    return best_arborescences(stack).reshape(*shape, stack.shape[1] - 1)


def spanning_trees(weights: ArrayLike, k: int) -> tuple[Ints, Floats]:
    """The heads [..., k, n] and totals [..., k] of the heaviest undirected trees, best first.

    `weights` is [..., n, n], with no row for the root, and only its upper triangle counts. Each
    tree hangs from the first word; see `rootings`. Those past the last have a total of -inf.
    """
    from relsift.plugins.parsers.toolkit.spanning import heaviest_trees

    stack, shape = _checked(weights, k, rooted=False)
    upper = np.triu(stack, 1)
    heads, totals = heaviest_trees(upper + upper.swapaxes(1, 2), k)
    return heads.reshape(*shape, k, stack.shape[1]), totals.reshape(*shape, k)


def rootings(heads: Ints) -> Ints:
    """From trees [..., n] to [..., root, n]: the same edges, hung from each word in turn.

    >>> rootings(np.array([0, 1, 2])).tolist()
    [[0, 1, 2], [2, 0, 2], [2, 3, 0]]
    """
    n = heads.shape[-1]
    turned = np.repeat(heads.reshape(-1, n), n, axis=0)
    tree = np.arange(len(turned))
    word, new_head = tree % n + 1, np.zeros_like(tree)
    for _ in range(n):  # Reverse the path from the new root up to the old one.
        old_head = turned[tree, word - 1]
        turned[tree, word - 1] = new_head
        going = old_head > 0
        tree, word, new_head = tree[going], old_head[going], word[going]
    return turned.reshape(*heads.shape, n)


def _checked(scores: ArrayLike, k: int, rooted: bool) -> tuple[Floats, tuple[int, ...]]:
    """The matrices as one stack, and the shape that they came in."""
    array = np.ascontiguousarray(scores, np.float64)
    if array.ndim < 2 or not array.shape[-1] == array.shape[-2] > rooted:
        wanted = "[n + 1, n + 1], with the root first," if rooted else "[n, n]"
        raise ValueError(f"scores must be {wanted} for n words, not {list(array.shape)}")
    if not array.max(initial=0) <= LARGEST_SCORE:
        raise ValueError(f"scores must be numbers no greater than {LARGEST_SCORE:,.0f}, or -inf")
    if k < 1:
        raise ValueError("k must be at least 1")
    return array.reshape(-1, *array.shape[-2:]), array.shape[:-2]
