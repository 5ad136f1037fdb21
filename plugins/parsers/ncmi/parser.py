"""The paper's first approach: learn weighted dependency relations, and parse with them."""

from relsift.core import Corpus, Trees
from relsift.plugins.parsers.induction import TableParser, training_set
from relsift.plugins.parsers.ncmi.forest import forests, relations
from relsift.plugins.parsers.settings import NcmiSettings


class NcmiMst(TableParser):
    def __init__(self, settings: NcmiSettings) -> None:
        self.settings = settings

    def fit(self, corpus: Corpus, seed: int) -> None:
        settings = self.settings
        train = training_set(corpus, settings, seed, settings.preposition_count)
        learned = relations(forests(train, settings), len(train.alphabet.names), settings.smoothing)
        self.keep(train.alphabet, learned + train.prior)

    def parse(self, corpus: Corpus) -> Trees:
        symbols, lengths = self.alphabet.encode(corpus), corpus.sentences.length
        projective = self.settings.decoder == "eisner"
        return self.table.parse(symbols, lengths, self.settings.kbest, projective)
