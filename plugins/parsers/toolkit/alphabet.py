"""The symbols that a parser's tables are indexed by."""

from __future__ import annotations

import logging
from typing import NamedTuple

import numpy as np

from relsift.core import Corpus, Symbols
from relsift.core.data.columns import Ints
from relsift.core.data.tagsets import PENN_TO_UNIVERSAL, UNIVERSAL

MOST_TAGS = 255
MOST_PREPOSITIONS = 100
PREPOSITION_TAGS = ("ADP", "IN")

log = logging.getLogger("relsift")


class Alphabet(NamedTuple):
    """The tags, then one symbol for all other tags, then some prepositions."""

    tags: list[str]
    prepositions: list[str]

    @classmethod
    def of(cls, corpus: Corpus, preposition_count: int = 0) -> Alphabet:
        """A corpus's most frequent tags, and the prepositions that it has so many times."""
        universal = corpus.tagset == "universal"
        tags = list(UNIVERSAL) if universal else _frequent(corpus.tags, 1, MOST_TAGS)
        if not preposition_count:
            return cls(tags, [])
        if not set(tags) & set(PREPOSITION_TAGS):
            log.warning(
                "no tag is ADP or IN, so no preposition becomes a symbol of its own; "
                "parser.preposition_count=0 asks for none"
            )
        words = corpus.words[corpus.tags.encode(PREPOSITION_TAGS) >= 0]
        return cls(tags, _frequent(words, preposition_count, MOST_PREPOSITIONS))

    @property
    def names(self) -> list[str]:
        return [*self.tags, "?", *self.prepositions]

    @property
    def tag_of(self) -> Ints:
        """For each symbol, that of its tag."""
        other = len(self.tags)
        tag = next((self.tags.index(tag) for tag in PREPOSITION_TAGS if tag in self.tags), other)
        return np.array([*range(other + 1), *[tag] * len(self.prepositions)])

    def encode(self, corpus: Corpus) -> Ints:
        """Each token's symbol. An alphabet of universal tags also reads Penn tags."""
        tags, other = corpus.tags, len(self.tags)
        if tuple(self.tags) == UNIVERSAL:
            tags = tags.map(lambda tag: PENN_TO_UNIVERSAL.get(tag, tag))
        symbols = tags.encode(self.tags, missing=other)
        if (unseen := np.count_nonzero(symbols == other)) > len(symbols) / 2:
            log.warning(
                f"the parser was not trained on the tags of {unseen:,} of {len(symbols):,} tokens, "
                "so its trees will be poor; tag the text as its training text was tagged"
            )
        if self.prepositions:
            rows = np.flatnonzero(symbols == self.tag_of[-1])
            word = corpus.words[rows].encode(self.prepositions)
            symbols[rows[word >= 0]] = other + 1 + word[word >= 0]
        return symbols


def _frequent(symbols: Symbols, least: int, most: int) -> list[str]:
    ranked = sorted(zip((-symbols.counts()).tolist(), symbols.names, strict=True))
    return sorted(name for count, name in ranked[:most] if -count >= least)
