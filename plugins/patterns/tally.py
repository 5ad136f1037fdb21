"""The evidence for patterns that are so far only hash keys, so that few need spelling out."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from relsift.core import Corpus
from relsift.core.data.columns import Bools, Floats, Ints, Table, changes
from relsift.plugins.shared.hashing import high_bits

SAMPLE = 60_000  # labelled candidates to propose from, and as many others; it bounds the memory
# Most candidates have no relation, so a pattern needs this many times the support to be a veto.
VETO_SUPPORT = 5
# Of the patterns with enough support, how many go on to be weighed, which is the slowest step.
SHARE, MOST = 0.5, 120_000

_INSTANCE_BITS = (2 * SAMPLE).bit_length()


@dataclass(frozen=True, eq=False)
class Tallies(Table):
    row: Ints  # one of the occurrences that were counted
    signature: Ints  # equal for patterns that the same candidates have
    association: Floats  # its largest term of the G statistic: seen × log(seen / expected)


class Tally:
    def __init__(self, corpus: Corpus, least: int) -> None:
        self.least, self.distinct = least, 0
        related = np.diff(corpus.labels.indptr) > 0
        self.sample = np.union1d(_spread(related), _spread(~related))
        self.related = self.sample[related[self.sample]]

        # Instances are the sampled candidates, numbered so that an entity pair's are together.
        pair = corpus.entity_pairs(corpus.candidates[self.sample])
        order = np.argsort(pair, kind="stable")
        self.instance = np.zeros(len(related), np.int64)
        self.instance[self.sample[order]] = np.arange(len(order))
        self.pair = pair[order]
        self.label = np.zeros(len(order), np.int64)  # 0 for no relation
        rows, relation = corpus.labels[self.sample[order]].nonzero()
        self.label[rows] = relation + 1
        self.prior = np.bincount(self.label).clip(1) / max(len(order), 1)
        self.random_key = np.random.default_rng(0).integers(1 << 62, size=len(order))

    def count(self, keys: Ints, candidate: Ints, by_pair: bool) -> Tallies:
        """The patterns that enough entity pairs, or else candidates, have an occurrence of."""
        # An instance takes the place of the low bits of a hash, so that one sort orders both.
        packed, row = _distinct(high_bits(keys, _INSTANCE_BITS) | self.instance[candidate])
        instance = packed & (1 << _INSTANCE_BITS) - 1
        first = changes(packed >> _INSTANCE_BITS)
        starts = np.flatnonzero(first)
        self.distinct += len(starts)

        support = np.add.reduceat(
            first | changes(self.pair[instance] if by_pair else instance), starts
        )
        related = np.maximum.reduceat(self.label[instance], starts) > 0
        enough = support >= np.where(related, self.least, VETO_SUPPORT * self.least)
        sizes = np.diff(starts, append=len(packed))
        label, sizes = self.label[instance[np.repeat(enough, sizes)]], sizes[enough]
        cells = np.repeat(np.arange(len(sizes)), sizes) * len(self.prior) + label
        cells, seen = np.unique(cells, return_counts=True)
        pattern, label = np.divmod(cells, len(self.prior))
        terms = seen * np.log(seen / (sizes[pattern] * self.prior[label]))
        return Tallies(
            row[starts[enough]],
            np.add.reduceat(self.random_key[instance], starts)[enough],
            np.maximum.reduceat(terms, np.flatnonzero(changes(pattern))),
        )


def most_associated(groups: list[Tallies]) -> list[Ints]:
    """Which of each group to keep: the strongest, and only the first of any that occur alike."""
    tallies = Tallies.concat(groups)
    unlike = np.sort(np.unique(tallies.signature, return_index=True)[1])
    ranked = unlike[np.argsort(-tallies.association[unlike], kind="stable")]
    kept = np.zeros(len(tallies), bool)
    kept[ranked[: min(MOST, max(1000, int(SHARE * len(ranked))))]] = True
    ends = np.cumsum([len(group) for group in groups])
    return [np.flatnonzero(part) for part in np.split(kept, ends[:-1])]


def _spread(chosen: Bools) -> Ints:
    """Up to `SAMPLE` of the chosen rows, evenly spaced."""
    rows = np.flatnonzero(chosen)
    count = min(len(rows), SAMPLE)
    return rows[np.arange(count) * len(rows) // max(count, 1)]


def _distinct(values: Ints) -> tuple[Ints, Ints]:
    """Like `np.unique` with an index, but by the unstable sort, which is several times faster."""
    order = np.argsort(values)
    order = order[changes(values[order])]
    return values[order], order
