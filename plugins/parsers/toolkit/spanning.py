"""The k heaviest undirected spanning trees, in order (Gabow 1977), in O(k n²).

The trees not yet listed are kept in classes. A class has edges that must stay, edges that are
banned, and one listed tree that is its best. Its second best is one swap away: an edge comes in,
and the lightest edge that may go leaves the cycle so made. The best swap of any class gives the
next tree, and splits that class into the trees with the edge that left, and those without.

A tree is stored as each word's parent, with word 0 at the top, and an edge is named by its child.
"""

import numpy as np

from relsift.core.data.columns import Floats, Ints
from relsift.plugins.shared.compiled import inlined, kernel

FREE, STAYS, BANNED = 0, 1, 2


@kernel
def heaviest_trees(weights: Floats, k: int) -> tuple[Ints, Floats]:
    """From symmetric weights [sentences, n, n] to heads [sentences, k, n] and totals.

    The first word is the root. Where trees run out, the best recurs with a total of -inf.
    """
    sentences, n, _ = weights.shape
    heads = np.empty((sentences, k, n), np.int32)
    totals = np.empty((sentences, k))
    parents = np.empty((k, n), np.int64)
    status = np.empty((k, n, n), np.int8)
    gains = np.empty(k)
    swaps = np.empty((k, 3), np.int64)  # (edge that leaves, the two ends of the one that comes)
    lightest = np.empty((n, n), np.int64)
    order = np.empty(n, np.int64)
    cost = np.empty(n)

    for sentence in range(sentences):
        weight, total = weights[sentence], totals[sentence]
        total[0] = _prim(weight, parents[0], cost, order)
        for u in range(n):
            for v in range(n):
                status[0, u, v] = FREE
        old = 0
        for new in range(1, k):
            for tree in range(old, new, max(new - 1 - old, 1)):  # the two classes that changed
                gains[tree] = _best_swap(
                    weight, parents[tree], status[tree], swaps[tree], lightest, order, cost
                )
            old = 0
            for tree in range(new):
                if total[tree] + gains[tree] > total[old] + gains[old]:
                    old = tree
            total[new] = total[old] + gains[old]
            for u in range(n):
                parents[new, u] = parents[old, u]
                for v in range(n):
                    status[new, u, v] = status[old, u, v]
            if total[new] > -np.inf:
                child, parent = swaps[old, 0], parents[old, swaps[old, 0]]
                status[old, child, parent] = status[old, parent, child] = STAYS
                status[new, child, parent] = status[new, parent, child] = BANNED
                _swap(parents[new], child, swaps[old, 1], swaps[old, 2])
        for tree in range(k):
            for u in range(n):
                heads[sentence, tree, u] = parents[tree, u] + 1
    return heads, totals


@inlined
def _prim(weight: Floats, parent: Ints, link: Floats, joined: Ints) -> float:
    n = len(parent)
    for v in range(n):
        parent[v], link[v], joined[v] = 0, weight[0, v], v == 0
    parent[0], total = -1, 0.0
    for _ in range(n - 1):
        u = -1
        for v in range(n):
            if not joined[v] and (u < 0 or link[v] > link[u]):
                u = v
        joined[u] = True
        total += link[u]
        for v in range(n):
            if not joined[v] and weight[u, v] > link[v]:
                parent[v], link[v] = u, weight[u, v]
    return total


@inlined
def _best_swap(
    weight: Floats,
    parent: Ints,
    status: Ints,
    swap: Ints,
    lightest: Ints,
    order: Ints,
    cost: Floats,
) -> float:
    """`lightest[u, v]` becomes the cheapest edge to lose on the path from u to v."""
    n = len(parent)
    order[0], cost[0], lightest[0, 0] = 0, np.inf, 0
    best, reached = -np.inf, 1
    for visited in range(n):
        above = order[visited]
        for u in range(1, n):
            if parent[u] != above:
                continue
            cost[u] = np.inf if status[u, above] == STAYS else weight[u, above]
            lightest[u, u] = 0
            for earlier in range(reached):
                v = order[earlier]
                edge = lightest[above, v]
                edge = u if cost[u] < cost[edge] else edge
                lightest[u, v] = lightest[v, u] = edge
                gain = weight[u, v] - cost[edge]
                if gain > best and v != above and status[u, v] != BANNED:
                    best, swap[0], swap[1], swap[2] = gain, edge, u, v
            order[reached] = u
            reached += 1
    return best


@inlined
def _swap(parent: Ints, child: int, u: int, v: int) -> None:
    """Cut `child` from its parent, and hang its subtree by the edge between u and v instead."""
    ancestor = u
    while ancestor >= 0 and ancestor != child:
        ancestor = parent[ancestor]
    below, above = (u, v) if ancestor == child else (v, u)
    while above != child:
        parent[below], below, above = above, parent[below], below
