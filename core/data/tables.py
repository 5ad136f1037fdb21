"""The tables of a corpus. Rows are in sentence order in all of them."""

from dataclasses import KW_ONLY, dataclass
from enum import IntEnum

from relsift.core.data.columns import Bools, Floats, Ints, Strings, Symbols, Table, optional

UNTYPED = "ENTITY"
"""The type of a mention whose type is not known."""


class Origin(IntEnum):
    """Where a label came from."""

    ANNOTATION, TABLE, TEACHER, PERSON = range(4)


class Status(IntEnum):
    """How a sentence stands to a fact that it mentions."""

    STATED, DENIED, UNCERTAIN = range(3)


@dataclass(frozen=True, eq=False)
class Sentences(Table):
    id: Strings
    length: Ints  # in tokens
    document: Ints  # a rising number, which the sentences of one document share
    source: Symbols  # the file or record that it came from
    line: Ints  # where it starts there, from 1; 0 if the format has no lines
    labelled: Bools  # whether its relations were judged, even if it has none
    text: Strings | None = None  # as written
    start_char: Ints | None = None  # where `text` starts in its source
    conllu: Strings | None = None  # its lines in a treebank, to be written back with new trees
    file: Symbols | None = optional("")  # where the `source` is a record, the file that has it
    row: Ints | None = optional(0)  # of a table, from 1
    page: Ints | None = optional(0)  # on which it starts, from 1; in a passage, \f starts the next


@dataclass(frozen=True, eq=False)
class Tokens(Table):
    form: Symbols
    tag: Symbols | None = None
    lemma: Symbols | None = None
    head: Ints | None = None  # of the input's own tree; see `Trees`
    deprel: Symbols | None = None
    start_char: Ints | None = None  # in the sentence's `text`
    end_char: Ints | None = None
    xpos: Symbols | None = None  # a treebank's own tags, where `tag` has its universal ones


@dataclass(frozen=True, eq=False)
class Mentions(Table):
    sentence: Ints
    start: Ints  # token offsets in the sentence, end exclusive
    end: Ints
    type: Symbols
    name: Symbols | None = None  # of the entity, where that may differ from the mention's words
    listed: Bools | None = optional(False)  # whether a table gave its name
    cluster: Ints | None = optional(-1)  # shared by a document's mentions of one entity, if known
    least_score: Floats | None = optional(0.0)  # that a fact about it needs, if it is a guess


@dataclass(frozen=True, eq=False)
class Facts(Table):
    """Relations of documents, apart from any mentions."""

    sentence: Ints  # one of their document's
    type: Symbols
    head: Ints | None = optional(-1)  # the clusters of their arguments, if those are known
    tail: Ints | None = optional(-1)


@dataclass(frozen=True, eq=False)
class Pairs(Table):
    head: Ints  # rows of the mention table, in one sentence
    tail: Ints


@dataclass(frozen=True, eq=False)
class Candidates(Pairs):
    """The pairs that may be related. Each is labelled no for the relations not listed for it."""

    _: KW_ONLY
    weight: Floats | None = optional(1.0)  # of those labels; 0 leaves the relations unjudged
    origin: Ints | None = optional(Origin.ANNOTATION)


@dataclass(frozen=True, eq=False)
class Relations(Candidates):
    """Labels of a pair for one relation."""

    type: Symbols
    _: KW_ONLY
    status: Ints | None = optional(Status.STATED)
    cue: Symbols | None = None  # the words that the status rests on
