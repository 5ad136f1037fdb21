"""A sentence as JSON, in the project's own format and in SpERT's."""

import msgspec

from relsift.core import UNTYPED, Mention, Relation, Sentence


class _Entity(msgspec.Struct):
    start: int
    end: int
    type: str | None = None


class _Relation(msgspec.Struct):
    head: int
    tail: int
    type: str


class SentenceRecord(msgspec.Struct):
    tokens: list[str]
    id: str | int | None = None
    orig_id: str | int | None = None
    tags: list[str] | None = None
    entities: list[_Entity] | None = None
    relations: list[_Relation] | None = None
    candidates: list[tuple[int, int]] | None = None

    def sentence(self, id: object, source: str, line: int) -> Sentence:
        """The record as a sentence with this id, unless it has one of its own."""
        mentions = [Mention(e.start, e.end, e.type or UNTYPED) for e in self.entities or ()]
        relations = [Relation(r.head, r.tail, r.type) for r in self.relations or ()]
        return Sentence(
            self.tokens,
            None if self.entities is None else mentions,
            None if self.relations is None else relations,
            self.candidates,
            self.tags,
            id=str(id if self.id is None else self.id),
            source=source,
            line=line,
        )
