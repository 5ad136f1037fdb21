"""Spans of a corpus's tokens, and how they become mentions."""

import re
from dataclasses import dataclass
from functools import partial

import numpy as np

from relsift.core import Corpus, Symbols
from relsift.core.data.columns import Bools, Ints, Table, ranges, rolled
from relsift.core.data.tables import Mentions

_LOOSE_SPACE = re.compile(r" (?:(?=[,%]|['’]s\b)|(?<=\w['’] )|(?<=[$€£¥] )|(?<=^- ))")


@dataclass(frozen=True, eq=False)
class NamedSpans(Table):
    start: Ints  # rows of the token table, end exclusive
    end: Ints
    type: Symbols
    name: Symbols

    @classmethod
    def spelled(cls, corpus: Corpus, start: Ints, end: Ints, type: Symbols) -> "NamedSpans":
        """Spans that are named by their own words."""
        if not len(start):
            return cls(start, end, type, Symbols.of([]))
        sentence = sentence_of(corpus, start)
        first = corpus.offsets[sentence]
        names = corpus.spelled(sentence, start - first, end - first)
        return cls(start, end, type, names.map(partial(_LOOSE_SPACE.sub, "")))

    @classmethod
    def of(cls, corpus: Corpus, found: list[tuple[int, int, str]]) -> "NamedSpans":
        """From the start, end and type of each."""
        start, end = np.array([entity[:2] for entity in found], np.int64).reshape(-1, 2).T
        return cls.spelled(corpus, start, end, Symbols.of(entity[2] for entity in found))

    @classmethod
    def marked_in(cls, corpus: Corpus) -> "NamedSpans":
        """A corpus's own mentions, but for those that overlap an earlier or a longer one."""
        mentions, first = corpus.mentions, corpus.offsets[corpus.mentions.sentence]
        spans = cls(first + mentions.start, first + mentions.end, mentions.type, corpus.spellings)
        spans = spans[np.lexsort((-spans.end, spans.start))]
        return spans[spans.start >= np.maximum.accumulate(np.append(0, spans.end))[:-1]]

    def apart_from(self, others: "NamedSpans", corpus: Corpus) -> "NamedSpans":
        """Those that share no token with any of the others."""
        if not (len(self) and len(others)):
            return self
        taken = covered(others.start, others.end, len(corpus.tokens))
        return self[count_within(taken, self.start, self.end) == 0]

    def added_to(self, corpus: Corpus, listed: int = 0, guess_score: float | None = None) -> Corpus:
        """The corpus with these spans as its mentions. A table gave the first `listed` of them."""
        order = np.argsort(self.start, kind="stable")
        found, least = self[order], None if guess_score is None else (order >= listed) * guess_score
        sentence = sentence_of(corpus, found.start)
        start, end = (edge - corpus.offsets[sentence] for edge in (found.start, found.end))
        sentence, start, end = (column.astype(np.int32) for column in (sentence, start, end))
        types, names = found.type.compact(), found.name.compact()
        return corpus.with_mentions(
            Mentions(sentence, start, end, types, names, listed=order < listed, least_score=least)
        )


def sentence_of(corpus: Corpus, tokens: Ints) -> Ints:
    """The sentence that each token is in."""
    return corpus.offsets.searchsorted(tokens, "right") - 1


def flags_at(rows: Ints, count: int) -> Bools:
    """True at those of the rows that are below `count`."""
    flags = np.zeros(count, bool)
    flags[rows[rows < count]] = True
    return flags


def follows(corpus: Corpus, flags: Bools) -> Bools:
    """Whether the token before each, in the same sentence, is flagged."""
    after = rolled(flags, 1)
    after[corpus.offsets[corpus.offsets < len(flags)]] = False
    return after


def covered(start: Ints, end: Ints, count: int) -> Bools:
    """Whether each of `count` tokens lies in a span."""
    return flags_at(ranges(start, end - start), count) if len(start) else np.zeros(count, bool)


def count_within(flags: Bools, start: Ints, end: Ints) -> Ints:
    """How many tokens of each span are flagged."""
    before = np.zeros(len(flags) + 1, np.int32)
    np.add.accumulate(flags, out=before[1:], dtype=np.int32)
    return before[end] - before[start]
