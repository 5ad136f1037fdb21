"""The way to write a parser in plain Python, a sentence at a time."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from relsift.core import Corpus, Needs, Parser, PluginError, Sentence, Trees, sentences_of
from relsift.core.data.columns import Ints


class SentenceParser(Parser):
    """Write `parse_sentence`, and `fit_sentences` if there is something to learn.

    Attributes that are arrays or JSON data are saved with the model, unless they start with `_`.
    """

    needs: Needs = frozenset({"tags"})

    def fit_sentences(self, sentences: Sequence[Sentence], seed: int) -> None:
        """Learn from the training sentences."""

    @abstractmethod
    def parse_sentence(self, sentence: Sentence) -> Sequence[int] | Ints:
        """Each word's head. Words count from 1, and the one root has the head 0."""

    def fit(self, corpus: Corpus, seed: int) -> None:
        if type(self).fit_sentences is not SentenceParser.fit_sentences:
            self.fit_sentences(list(sentences_of(corpus)), seed)

    def parse(self, corpus: Corpus) -> Trees:
        head = np.empty(len(corpus.tokens), np.int64)
        for start, sentence in zip(corpus.offsets, sentences_of(corpus), strict=False):
            heads = self.parse_sentence(sentence)
            if not _are_integers(heads) or len(heads) != len(sentence):
                raise PluginError(
                    f"{type(self).__name__} gave {heads!r:.60} for sentence {sentence.id}",
                    f"Return an integer head for each of its {len(sentence)} words.",
                    sentence.source,
                    sentence.line,
                )
            head[start : start + len(sentence)] = heads
        return Trees(head)


def _are_integers(heads: object) -> bool:
    if isinstance(heads, np.ndarray):
        heads = heads.tolist()
    return isinstance(heads, Sequence) and all(isinstance(h, int | np.integer) for h in heads)
