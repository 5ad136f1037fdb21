"""FewRel: a JSON object of each relation's examples. An argument lists all its occurrences."""

import re
from collections.abc import Iterator
from typing import Annotated

import msgspec

from relsift.core import Corpus, Mention, Reader, Sentence, Source, corpus_of
from relsift.plugins.readers.pairs import BOTH_WAYS, closest, relations_of
from relsift.plugins.readers.records import Offset, batched, whole

_Tokens = Annotated[list[Offset], msgspec.Meta(min_length=1)]
_Argument = tuple[str, str, Annotated[list[_Tokens], msgspec.Meta(min_length=1)]]


class _Record(msgspec.Struct):
    tokens: list[str]
    h: _Argument
    t: _Argument


class FewRelReader(Reader):
    priority = 5

    def recognises(self, source: Source) -> bool:
        start = re.match(rb'\s*\{\s*"[^"]*"\s*:\s*\[\s*\{\s*"(tokens|h|t)"', source.head)
        return bool(start and re.search(rb'"h"\s*:\s*\[', source.head))

    def read(self, source: Source) -> Iterator[Corpus]:
        examples = whole(source, source.text().encode(), dict[str, list[_Record]], "FewRel")
        sentences = (
            _sentence(record, relation, f"{relation}-{number}", source)
            for relation, listed in examples.items()
            for number, record in enumerate(listed, 1)
        )
        return map(corpus_of, batched(sentences))


def _sentence(record: _Record, relation: str, id: str, source: Source) -> Sentence:
    """The label does not say which occurrences express it, so the closest two stand for it."""
    heads, tails = (
        [Mention(min(at), max(at) + 1) for at in each[2]] for each in (record.h, record.t)
    )
    pair = closest(heads, tails)
    return Sentence(
        record.tokens, pair, relations_of(relation), BOTH_WAYS, id=id, source=source.name
    )
