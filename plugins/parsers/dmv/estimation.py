"""From counts to the DMV's probabilities, and the counts that EM starts from."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from relsift.core.data.columns import Floats, Ints
from relsift.plugins.parsers.toolkit import ArcTable


class Counts(NamedTuple):
    root: Floats  # [tag]
    arc: Floats  # [head, dependent, side]
    first: Floats  # [side, tag]: the words that have some dependent on that side


def harmonic(groups: Sequence[Ints], size: int) -> Counts:
    """Any word is as likely to be the root, and takes a head with odds of 1 / distance."""
    root, arc, first = np.zeros(size), np.zeros((size, size, 2)), np.zeros((2, size))
    for tags in groups:
        n = len(tags)
        offset = np.arange(n) - np.arange(n)[:, None]  # [head, dependent]
        chance = (offset != 0) / np.maximum(abs(offset), 1)
        chance *= (1 - 1 / n) / np.maximum(chance.sum(axis=0), 1)
        np.add.at(root, tags, 1 / n)
        for h in range(n):
            for side, words in enumerate((slice(h), slice(h + 1, n))):
                np.add.at(arc[..., side], (tags[h], tags[words]), chance[h, words, None])
                np.add.at(first[side], tags[h], 1 - np.prod(1 - chance[h, words]))
    return Counts(root, arc, first)


def maximise(counts: Counts, smoothing: float) -> ArcTable:
    """The M-step. The table gives each tree its log probability under the DMV."""
    size = len(counts.root)
    root, arc, first = map(np.log, potentials(counts, smoothing, np.ones(size)))
    return ArcTable(root, arc, first, skip=np.zeros(size))


def potentials(counts: Counts, smoothing: Any, known: Any) -> tuple[Any, Any, Any]:
    """The M-step's factors, shaped like the counts, in NumPy or JAX. `known` is 0 for padding.

    On one side, a head with no dependents has the probability 1 - go_first, and with m of them

        go_first go_again^(m - 1) (1 - go_again).

    So each word brings 1 - go_first for both sides, each arc go_again, and `first` the rest.
    """
    words = counts.root + counts.arc.sum(axis=(0, 2))
    dependents = counts.arc.sum(axis=1).T  # [side, head]

    def shares(part: Any, rest: Any) -> tuple[Any, Any]:
        part, rest = part.clip(0) + smoothing, rest.clip(0) + smoothing
        return part / (part + rest), rest / (part + rest)

    go_first, stop_first = shares(counts.first, words - counts.first)
    go_again, stop_again = shares(dependents - counts.first, counts.first)
    root, arc = counts.root + smoothing * known, counts.arc + smoothing * known[:, None]
    bare = stop_first[0] * stop_first[1]
    return (
        root / root.sum() * bare,
        arc / arc.sum(axis=1, keepdims=True) * go_again.T[:, None] * bare[:, None],
        go_first * stop_again / (go_again * stop_first),
    )
