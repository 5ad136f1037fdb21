"""The paper's second approach: learn subtrees, and choose among the best parses with them.

A parse's score is its log probability under the fragments, plus its score under the relations.
"""

import numpy as np

from relsift.core import Corpus, Trees
from relsift.core.data.columns import Ints
from relsift.plugins.parsers.dop.fragments import Fragments
from relsift.plugins.parsers.induction import TableParser, training_set
from relsift.plugins.parsers.ncmi.forest import forests, relations
from relsift.plugins.parsers.settings import DopSettings
from relsift.plugins.parsers.toolkit import decode_batches


class SubtreeDop(TableParser):
    def __init__(self, settings: DopSettings) -> None:
        self.settings = settings

    def fit(self, corpus: Corpus, seed: int) -> None:
        settings, smoothing = self.settings, self.settings.smoothing
        train = training_set(corpus, settings, seed, settings.preposition_count)
        found, size = list(forests(train, settings)), len(train.alphabet.names)
        self.keep(train.alphabet, relations(found, size, smoothing) + train.prior)
        fragments = Fragments.count(
            found, size, settings.fragment_size, settings.support, smoothing
        )
        for _ in range(settings.iterations):
            fragments, _ = fragments.reestimate(found, smoothing)
        self.keys, self.probability = fragments.keys, fragments.probability

    @property
    def fragments(self) -> Fragments:
        return Fragments(len(self.root), self.settings.fragment_size, self.keys, self.probability)

    def parse(self, corpus: Corpus) -> Trees:
        table, fragments, symbols = self.table, self.fragments, self.alphabet.encode(corpus)
        rerank, kbest = self.settings.rerank, self.settings.kbest

        def decode(rows: Ints) -> Ints:
            heads, totals = table.best_trees(symbols[rows], rerank)  # [rerank, n, sentences]
            trees = heads.swapaxes(1, 2).reshape(-1, len(rows))
            derived = fragments.log_probability(np.tile(symbols[rows].T, (rerank, 1)), trees)
            order = np.argsort(-(totals + derived.reshape(totals.shape)), axis=0, kind="stable")
            return np.take_along_axis(heads, order[:kbest, None], axis=0)

        return decode_batches(corpus.sentences.length, decode, kbest)
