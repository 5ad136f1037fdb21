"""Several annotators of one layer as one, as in `entities=names+spacy`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from relsift.core.contracts import Annotator, Knowledge
from relsift.core.data.columns import offsets_of, ranges
from relsift.core.data.corpus import Corpus
from relsift.core.data.tables import Mentions


class AnnotatorChain(Annotator):
    """Each annotator learns from, and then works on, what the ones before it give.

    One that leaves marked text alone is shown the text unmarked instead, and its mentions are
    added wherever the earlier ones left room.
    """

    def __init__(self, annotators: Sequence[Annotator]) -> None:
        self.annotators = annotators
        self.needs = frozenset().union(*(each.needs for each in annotators))

    def fit(self, corpus: Corpus, seed: int) -> None:
        for done, annotator in enumerate(self.annotators):
            annotator.fit(AnnotatorChain(self.annotators[:done]).annotate(corpus), seed)

    def annotate(self, corpus: Corpus) -> Corpus:
        given = corpus
        for annotator in self.annotators:
            before, corpus = corpus, annotator.annotate(corpus)
            if corpus is before and corpus.marked and not given.marked:
                corpus = _with_more_mentions(corpus, annotator.annotate(given))
        return corpus

    def knowledge(self) -> Knowledge:
        return Knowledge.merged([each.knowledge() for each in self.annotators])

    def forget(self, is_private: Callable[[str], bool]) -> list[str] | None:
        held = [each.forget(is_private) for each in self.annotators]
        return None if None in held else [phrase for own in held for phrase in own or ()]

    def save(self, folder: Path) -> None:
        for number, annotator in enumerate(self.annotators):
            (folder / str(number)).mkdir()
            annotator.save(folder / str(number))

    def load(self, folder: Path) -> None:
        for number, annotator in enumerate(self.annotators):
            annotator.load(folder / str(number))


def _with_more_mentions(corpus: Corpus, other: Corpus) -> Corpus:
    both = Mentions.concat(
        [
            replace(each.mentions, name=each.mentions.name or each.spellings)
            for each in (corpus, other)
        ]
    )
    start, length = corpus.offsets[both.sentence] + both.start, both.end - both.start
    earlier = np.arange(len(both)) < len(corpus.mentions)
    taken = np.zeros(len(corpus.tokens), np.int8)
    taken[ranges(start[earlier], length[earlier])] = 1
    before = offsets_of(taken)
    kept = np.flatnonzero(earlier | (before[start + length] == before[start]))
    return corpus.with_mentions(both[kept[np.argsort(start[kept], kind="stable")]])
