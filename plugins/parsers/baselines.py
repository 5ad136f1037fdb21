"""The two parsers that learn nothing."""

from relsift.core import Corpus, Needs, Parser, Trees
from relsift.core.data.trees import chain


class LeftBranching(Parser):
    def parse(self, corpus: Corpus) -> Trees:
        return chain(corpus.sentences.length)


class Given(Parser):
    needs: Needs = frozenset({"trees"})

    def parse(self, corpus: Corpus) -> Trees:
        return corpus.gold
