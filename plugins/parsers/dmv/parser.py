"""The DMV: a root, then each head's dependents on each side, outward, until it stops."""

from collections.abc import Sequence

import numpy as np

from relsift.core import Corpus, Needs, Parser, Trees
from relsift.core.columns import Floats, Ints
from relsift.plugins.parsers.settings import LONGEST_FOR_EM, DmvSettings
from relsift.plugins.parsers.toolkit.batches import by_length, short_sentences
from relsift.plugins.parsers.toolkit.table import ArcTable


class Dmv(Parser):
    needs: Needs = frozenset({"tags"})

    def __init__(self, settings: DmvSettings) -> None:
        self.settings = settings

    def fit(self, corpus: Corpus, seed: int) -> None:
        from relsift.plugins.parsers.dmv.expectation import Events, Expectation

        settings = self.settings
        sample = short_sentences(corpus, settings.max_length, settings.max_sentences, seed)
        self.tags = sorted(np.array(sample.tags.names)[sample.tags.counts() > 0].tolist())
        tags, size = self._encode(sample), len(self.tags) + 1
        groups = [tags[rows[:LONGEST_FOR_EM]] for rows in by_length(sample.sentences.length)]
        expect = Expectation(groups, size)
        counts = harmonic(groups, size)
        for _ in range(settings.iterations):
            counts, _ = expect(Events(*maximise(*counts, settings.smoothing)))
        self.root, self.arc, self.first = map(np.log, maximise(*counts, settings.smoothing))

    def parse(self, corpus: Corpus) -> Trees:
        table = ArcTable(self.root, self.arc, self.first, np.zeros(len(self.root)))
        return table.parse(self._encode(corpus), corpus.sentences.length, self.settings.kbest)

    def _encode(self, corpus: Corpus) -> Ints:
        return corpus.tags.encode(self.tags, missing=len(self.tags))


def harmonic(groups: Sequence[Ints], size: int) -> tuple[Floats, Floats, Floats]:
    root, arc, first = np.zeros(size), np.zeros((size, size, 2)), np.zeros((2, size))
    for tags in groups:
        n = len(tags)
        offset = np.arange(n) - np.arange(n)[:, None]  # [head, dependent]
        chance = (offset != 0) / np.maximum(abs(offset), 1)
        chance *= (1 - 1 / n) / np.maximum(chance.sum(axis=0), 1)
        np.add.at(root, tags, 1 / n)
        for h in range(n):
            np.add.at(arc, (tags[h], tags, (offset[h, :, None] > 0) * 1), chance[h, :, None])
            np.add.at(first[0], tags[h], 1 - np.prod(1 - chance[h, :h]))
            np.add.at(first[1], tags[h], 1 - np.prod(1 - chance[h, h:]))
    return root, arc, first


def maximise(root, arc, first, smoothing):
    words = root + arc.sum(axis=(0, 2))
    dependents = arc.sum(axis=1).T
    go_first = (first + smoothing) / (words + 2 * smoothing)
    go_again = (dependents - first + smoothing) / (dependents + 2 * smoothing)
    bare = (1 - go_first).prod(axis=0)
    choose_root = (root + smoothing) / (root + smoothing).sum()
    choose = (arc + smoothing) / (arc + smoothing).sum(axis=1, keepdims=True)
    return (
        choose_root * bare,
        choose * go_again.T[:, None] * bare[:, None],
        go_first * (1 - go_again) / (go_again * (1 - go_first)),
    )
