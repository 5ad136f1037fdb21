"""What the annotators share: tests of tokens, and spans of them as mentions."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress

import numpy as np

from relsift.core import Corpus, Symbols
from relsift.core.columns import Bools, Floats, Ints, Table, ranges
from relsift.core.tables import Mentions

_LOOSE_SPACE = re.compile(r" (?=[,%]|['’]s\b)|(?<=\w['’]) |(?<=[$€£¥]) ")


@dataclass(frozen=True, eq=False)
class Entities(Table):
    start: Ints  # rows of the token table, end exclusive
    end: Ints
    type: Symbols
    name: Symbols

    @classmethod
    def spelled(cls, corpus: Corpus, start: Ints, end: Ints, type: Symbols) -> "Entities":
        """Entities that are named by their own words."""
        if not len(start):
            return cls(start, end, type, Symbols.of([]))
        sentence = sentence_of(corpus, start)
        first = corpus.offsets[sentence]
        names = Symbols.from_arrow(corpus.join(sentence, start - first, end - first))
        return cls(start, end, type, names.map(lambda name: _LOOSE_SPACE.sub("", name)))

    @classmethod
    def of(cls, corpus: Corpus, found: list[tuple[int, int, str]]) -> "Entities":
        """From the start, end and type of each."""
        start, end = np.array([entity[:2] for entity in found], np.int64).reshape(-1, 2).T
        return cls.spelled(corpus, start, end, Symbols.of(entity[2] for entity in found))

    def added_to(self, corpus: Corpus, least_score: Floats | None = None) -> Corpus:
        order = np.argsort(self.start, kind="stable")
        found, least = self[order], None if least_score is None else least_score[order]
        sentence = sentence_of(corpus, found.start)
        start, end = (edge - corpus.offsets[sentence] for edge in (found.start, found.end))
        sentence, start, end = (column.astype(np.int32) for column in (sentence, start, end))
        types, names = compacted(found.type), compacted(found.name)
        return corpus.with_mentions(Mentions(sentence, start, end, types, names, least))


def each(symbols: Symbols, test: Callable[[str], object]) -> Bools:
    """The test of each row, made once for each name."""
    return np.fromiter(map(bool, map(test, symbols.names)), bool, len(symbols.names))[symbols.ids]


def counted(symbols: Symbols) -> Counter[str]:
    counts = symbols.counts()
    seen = np.flatnonzero(counts)
    names = Symbols(seen, symbols.names).tolist()
    return Counter(dict(zip(names, counts[seen].tolist(), strict=True)))


def compacted(symbols: Symbols) -> Symbols:
    """Without the names that no row has."""
    used = symbols.counts() > 0
    renumbered = np.cumsum(used, dtype=np.int32) - 1
    return Symbols(renumbered[symbols.ids], list(compress(symbols.names, used.tolist())))


def sentence_of(corpus: Corpus, tokens: Ints) -> Ints:
    return np.searchsorted(corpus.offsets, tokens, "right") - 1


def marked(rows: Ints, count: int) -> Bools:
    """True at those of the rows that are below `count`."""
    flags = np.zeros(count, bool)
    flags[rows[rows < count]] = True
    return flags


def covered(start: Ints, end: Ints, count: int) -> Bools:
    return marked(ranges(start, end - start), count)


def how_many(flags: Bools, start: Ints, end: Ints) -> Ints:
    """How many tokens of each span are flagged."""
    before = np.zeros(len(flags) + 1, np.int32)
    np.cumsum(flags, out=before[1:])
    return before[end] - before[start]
