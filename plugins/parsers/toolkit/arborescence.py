"""The best tree with one root, projective or not (Chu and Liu 1965; Edmonds 1967), in O(n²).

Follow best incoming arcs backwards until they close a cycle, and contract it into a new node:

    incoming[cycle, source] = max(incoming[member, source] - incoming[member, its best source])

The root's arcs are carried along but not followed, until one node holds every word. The root
enters that node once, which gives the best tree with a single root (Gabow and Tarjan 1984).
"""

import numpy as np

from relsift.core.data.columns import Floats, Ints
from relsift.plugins.shared.compiled import kernel

FORBIDDEN = -1e9  # stands for -inf, from which nothing could be subtracted


@kernel
def best_arborescences(scores: Floats) -> Ints:
    """From scores [sentences, head, dependent], with the root at 0, to heads [sentences, n]."""
    sentences, size, _ = scores.shape
    heads = np.empty((sentences, size - 1), np.int32)
    # Nodes are the words, from 1, and then the cycles, in the order of their contraction.
    incoming = np.empty((2 * size, size))
    enters = np.empty((2 * size, size), np.int32)  # the word at which that arc ends
    source = np.empty(2 * size, np.int32)  # of the node's best arc; -1 until it is visited
    cycle_of = np.empty(2 * size, np.int32)
    outermost = np.empty(size, np.int32)  # the largest node that holds each word
    path = np.empty(size, np.int32)

    for sentence in range(sentences):
        for word in range(1, size):
            outermost[word], source[word] = word, -1
            for head in range(size):
                incoming[word, head] = max(scores[sentence, head, word], FORBIDDEN)
                enters[word, head] = word
        node, nodes, depth = 1, size, 0
        while True:
            best, head = -np.inf, 0
            for word in range(1, size):
                if incoming[node, word] > best and outermost[word] != node:
                    best, head = incoming[node, word], word
            source[node] = head
            if head == 0:
                break
            path[depth] = node
            depth += 1
            node = outermost[head]
            if source[node] < 0:
                continue

            for word in range(size):
                incoming[nodes, word] = -np.inf
            member = 0
            while member != node:
                depth -= 1
                member = path[depth]
                cycle_of[member] = nodes
                given_up = incoming[member, source[member]]
                for word in range(size):
                    gain = incoming[member, word] - given_up
                    better = gain > incoming[nodes, word]
                    incoming[nodes, word] = gain if better else incoming[nodes, word]
                    enters[nodes, word] = enters[member if better else nodes, word]
                for word in range(1, size):
                    outermost[word] = nodes if outermost[word] == member else outermost[word]
            node, nodes = nodes, nodes + 1

        # An arc into a node displaces the arcs of the nodes inside it that hold the same word.
        for node in range(nodes - 1, 0, -1):
            if source[node] >= 0:
                inner = enters[node, source[node]]
                heads[sentence, inner - 1] = source[node]
                while inner != node:
                    source[inner] = -1
                    inner = cycle_of[inner]
    return heads
