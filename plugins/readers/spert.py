"""SpERT: a JSON list of sentences, each with its entities and all their relations."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec

from relsift.core import Corpus, Mention, Reader, Relation, Sentence, Source, corpus_of
from relsift.core.tables import UNTYPED
from relsift.plugins.readers.records import Offset, batched, has_keys, records


class _Entity(msgspec.Struct):
    start: Offset
    end: Offset
    type: str = UNTYPED


class _Relation(msgspec.Struct):
    head: Offset
    tail: Offset
    type: str


class _Record(msgspec.Struct):
    tokens: list[str]
    entities: list[_Entity] | None = None
    relations: list[_Relation] | None = None
    candidates: list[tuple[Offset, Offset]] | None = None
    tags: list[str] | None = None
    orig_id: str | int | None = None
    id: str | int | None = None


class SpertReader(Reader):
    """It also takes sentences of the project's own format that were saved as one list."""

    def recognises(self, source: Source) -> bool:
        return source.head.lstrip().startswith(b"[") and has_keys(source, "tokens")

    def read(self, source: Source) -> Iterator[Corpus]:
        sentences = (
            Sentence(
                record.tokens,
                _each(Mention, record.entities),
                _each(Relation, record.relations),
                record.candidates,
                record.tags,
                id=str(next(id for id in (record.id, record.orig_id, number) if id is not None)),
                source=source.name,
                line=line,
            )
            for number, (line, record) in enumerate(records(source, _Record, "SpERT"), 1)
        )
        return map(corpus_of, batched(sentences))


def _each(build: Callable[..., Any], items: Sequence[msgspec.Struct] | None) -> list[Any] | None:
    return None if items is None else [build(*msgspec.structs.astuple(item)) for item in items]
