"""From counts to the DMV's probabilities, and the counts that EM starts from."""

from collections.abc import Sequence
from typing import NamedTuple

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
    """The M-step. The table gives each tree its log probability under the DMV.

    On one side, a head with no dependents has the probability 1 - go_first, and with m of them

        go_first go_again^(m - 1) (1 - go_again).

    So each word brings 1 - go_first for both sides, each arc go_again, and `first` the rest.
    """
    words = counts.root + counts.arc.sum(axis=(0, 2))
    dependents = counts.arc.sum(axis=1).T  # [side, head]

    def log_share(part: Floats, rest: Floats) -> tuple[Floats, Floats]:
        part, rest = np.maximum(part, 0) + smoothing, np.maximum(rest, 0) + smoothing
        return np.log(part / (part + rest)), np.log(rest / (part + rest))

    go_first, stop_first = log_share(counts.first, words - counts.first)
    go_again, stop_again = log_share(dependents - counts.first, counts.first)
    root, arc, bare = counts.root + smoothing, counts.arc + smoothing, stop_first.sum(axis=0)
    return ArcTable(
        root=np.log(root / root.sum()) + bare,
        arc=np.log(arc / arc.sum(axis=1, keepdims=True)) + go_again.T[:, None] + bare[:, None],
        first=go_first + stop_again - go_again - stop_first,
        skip=np.zeros(len(root)),
    )
