"""Dependency trees for a whole corpus, as one array of heads."""

from dataclasses import dataclass

import numpy as np

from relsift.core.data.columns import Ints, Symbols, Table, offsets_of, ranges


@dataclass(frozen=True, eq=False)
class Trees(Table):
    """A row per token. As in CoNLL-U, heads count from 1 in their sentence, and 0 is the root."""

    head: Ints
    deprel: Symbols | None = None
    runners_up: Ints | None = None  # [tokens, k]: heads in the next best trees, best first


def chain(lengths: Ints) -> Trees:
    """Left-branching trees: each word's head is the next word."""
    head = ranges(np.full(len(lengths), 2), lengths).astype(np.int32)
    head[np.cumsum(lengths)[lengths > 0] - 1] = 0
    return Trees(head)


def find_non_tree(head: Ints, offsets: Ints) -> tuple[int, str] | None:
    """A sentence whose heads are not one tree, and why not."""
    lengths = np.diff(offsets).astype(np.int32)

    def sentence_of(token: int | np.integer) -> int:
        return int(np.searchsorted(offsets, token, side="right")) - 1

    outside = (head < 0) | (head > np.repeat(lengths, lengths))
    if outside.any():
        token = outside.argmax()
        return sentence_of(token), f"head {head[token]} is outside the sentence"

    root_tokens = np.flatnonzero(head == 0)
    roots = np.diff(np.searchsorted(root_tokens, offsets))
    if (wrong := (roots != 1) & (lengths > 0)).any():
        return int(wrong.argmax()), f"it has {roots[wrong.argmax()]} roots"

    # Pointer jumping: after k rounds each token points 2**k steps up, or at its root.
    ancestor = np.repeat(offsets[:-1].astype(np.int32) - 1, lengths) + head
    ancestor[root_tokens] = root_tokens
    for _ in range(int(lengths.max(initial=0)).bit_length()):
        ancestor = ancestor.take(ancestor)
    if (stranded := head.take(ancestor) != 0).any():
        return sentence_of(stranded.argmax()), "its heads form a cycle"
    return None


def join_forests(head: Ints, lengths: Ints) -> Ints:
    """The heads with each further root of a sentence attached to its first."""
    roots = np.flatnonzero(head == 0)
    offsets = offsets_of(lengths)
    start = offsets[np.searchsorted(offsets, roots, side="right") - 1]
    first = roots[np.searchsorted(roots, start)]
    joined = head.copy()
    joined[roots] = np.where(roots == first, 0, first - start + 1)
    return joined
