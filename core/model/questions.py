"""What a teacher or a person is asked about a candidate."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from relsift.core.data.columns import Ints
from relsift.core.data.corpus import Corpus
from relsift.core.data.text import MARKUP
from relsift.core.model.extractions import Argument, arguments_of, texts_of

_POSSESSIVE = ("his", "its", "their")


class Question(msgspec.Struct, frozen=True):
    """Does this sentence state this relation between these two mentions?"""

    source: str  # the document
    relation: str
    head: Argument
    tail: Argument
    text: str  # the sentence
    head_span: tuple[int, int]  # of the characters in `text`
    tail_span: tuple[int, int]
    phrases: tuple[str, ...]  # that say the relation, with $1 for the head and $2 for the tail

    @property
    def names(self) -> tuple[str, str]:
        """The head and the tail as a reader would call them."""
        return _spoken(self.head), _spoken(self.tail)

    @property
    def statements(self) -> list[str]:
        """Each phrase, with the two arguments' names filled in."""
        names = dict(zip(("$1", "$2"), self.names, strict=True))
        return [re.sub(r"\$[12]", lambda found: names[found[0]], each) for each in self.phrases]

    @property
    def resolved(self) -> str:
        """The sentence, with a name in place of an argument that is a pronoun or the like."""
        text, arguments = self.text, {self.head_span: self.head, self.tail_span: self.tail}
        for (start, end), argument in sorted(arguments.items(), reverse=True):
            if (name := _spoken(argument)) != argument.text:
                text = (
                    text[:start] + name + "'s" * (argument.text.lower() in _POSSESSIVE) + text[end:]
                )
        return text


def questions_of(
    corpus: Corpus, candidates: Ints, relation: str, phrases: Sequence[str]
) -> list[Question]:
    """A question about each of some candidates."""
    pairs = corpus.candidates[candidates]
    sentence = corpus.mentions.sentence[pairs.head]
    columns: tuple[list[Any], ...] = (
        corpus.sentences.source[sentence].tolist(),
        [relation] * len(pairs),
        *(arguments_of(corpus, rows) for rows in (pairs.head, pairs.tail)),
        texts_of(corpus, sentence),
        *(spans_in_text(corpus, rows) for rows in (pairs.head, pairs.tail)),
        [tuple(phrases)] * len(pairs),
    )
    return list(map(Question, *columns))


def spans_in_text(corpus: Corpus, mentions: Ints) -> list[tuple[int, int]]:
    """The characters of some mentions in their sentences, as `texts_of` gives those."""
    rows, tokens = corpus.mentions[mentions], corpus.tokens
    if tokens.start_char is None or tokens.end_char is None or corpus.sentences.text is None:
        before, whole = (
            corpus.join(rows.sentence, np.zeros_like(end), end).to_pylist()
            for end in (rows.start, rows.end)
        )
        return [(len(x) + bool(x), len(y)) for x, y in zip(before, whole, strict=True)]
    first = corpus.offsets[rows.sentence]
    start, end = tokens.start_char[first + rows.start], tokens.end_char[first + rows.end - 1]
    spans = zip(corpus.sentences.text[rows.sentence], start.tolist(), end.tolist(), strict=True)
    return [(a - text.count(MARKUP, 0, a), b - text.count(MARKUP, 0, b)) for text, a, b in spans]


def _spoken(argument: Argument) -> str:
    """A mention's own words if they name it, as a surname or a date does; else its name."""
    text, name = argument.text, argument.name or argument.text
    is_part = {*text.lower().split()} <= {*name.lower().split()}
    return text if is_part or re.search(r"\d", text) else name
