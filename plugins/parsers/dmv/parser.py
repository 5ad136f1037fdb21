"""The DMV: a root, then each head's dependents on each side, outward, until it stops."""

from relsift.core import Corpus, Trees
from relsift.plugins.parsers.dmv.estimation import harmonic, maximise
from relsift.plugins.parsers.induction import TableParser, training_set
from relsift.plugins.parsers.settings import DmvSettings


class Dmv(TableParser):
    def __init__(self, settings: DmvSettings) -> None:
        self.settings = settings

    def fit(self, corpus: Corpus, seed: int) -> None:
        from relsift.plugins.parsers.dmv.expectation import Expectation  # Parsing needs no JAX.
        from relsift.plugins.parsers.dmv.runtime import without_accelerators

        settings = self.settings
        train = training_set(corpus, settings, seed)
        size = len(train.alphabet.names)
        with without_accelerators():
            expect, prior = Expectation(train.groups, size), train.prior
            counts = harmonic(train.groups, size) if settings.priors == "none" else expect(prior)[0]
            counts = expect.after_em(counts, prior, settings.smoothing, settings.iterations)
        self.keep(train.alphabet, maximise(counts, settings.smoothing) + train.prior)

    def parse(self, corpus: Corpus) -> Trees:
        symbols = self.alphabet.encode(corpus)
        return self.table.parse(symbols, corpus.sentences.length, self.settings.kbest)
