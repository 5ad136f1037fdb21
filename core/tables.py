"""The tables of a corpus. Rows are in sentence order in all of them."""

from dataclasses import dataclass

from relsift.core.columns import Bools, Floats, Ints, Strings, Symbols, Table

UNTYPED = "ENTITY"
"""The type of a mention whose type is not known."""


@dataclass(frozen=True, eq=False)
class Sentences(Table):
    id: Strings
    length: Ints  # in tokens
    source: Symbols  # the file or document that it came from
    line: Ints  # where it starts there, from 1; 0 if the format has no lines
    labelled: Bools  # whether its relations were judged, even if it has none
    text: Strings | None = None  # as written
    start_char: Ints | None = None  # where `text` starts in its document
    conllu: Strings | None = None  # its lines in a treebank, to be written back with new trees


@dataclass(frozen=True, eq=False)
class Tokens(Table):
    form: Symbols
    tag: Symbols | None = None
    lemma: Symbols | None = None
    head: Ints | None = None  # of the input's own tree; see `Trees`
    deprel: Symbols | None = None
    start_char: Ints | None = None  # in the sentence's `text`
    end_char: Ints | None = None


@dataclass(frozen=True, eq=False)
class Mentions(Table):
    sentence: Ints
    start: Ints  # token offsets in the sentence, end exclusive
    end: Ints
    type: Symbols
    name: Symbols | None = None  # of the entity, where that may differ from the mention's words
    least_score: Floats | None = None  # that a fact about it needs, where it is only a guess


@dataclass(frozen=True, eq=False)
class Pairs(Table):
    head: Ints  # rows of the mention table, in one sentence
    tail: Ints


@dataclass(frozen=True, eq=False)
class Relations(Pairs):
    type: Symbols
