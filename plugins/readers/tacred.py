"""TACRED: a JSON list of sentences, each with one ordered pair. Its ends are inclusive."""

from collections.abc import Iterator

import msgspec

from relsift.core import Corpus, Mention, Reader, Sentence, Source, corpus_of
from relsift.core.data.tables import UNTYPED
from relsift.plugins.readers.pairs import ONE_WAY, relations_of
from relsift.plugins.readers.records import Offset, batched, has_keys, records


class _Record(msgspec.Struct):
    token: list[str]
    subj_start: Offset
    subj_end: Offset
    obj_start: Offset
    obj_end: Offset
    relation: str | None = None
    id: str | int = ""
    subj_type: str = UNTYPED
    obj_type: str = UNTYPED
    stanford_pos: list[str] | None = None
    stanford_head: list[Offset] | None = None
    stanford_deprel: list[str] | None = None

    def __post_init__(self) -> None:
        for name in ("stanford_head", "stanford_deprel"):
            if (column := getattr(self, name)) is not None and len(column) != len(self.token):
                raise ValueError(f"{name} has {len(column)} items for {len(self.token)} tokens")


class TacredReader(Reader):
    def recognises(self, source: Source) -> bool:
        return has_keys(source, "token", "subj_start")

    def read(self, source: Source) -> Iterator[Corpus]:
        sentences = (
            Sentence(
                record.token,
                [
                    Mention(record.subj_start, record.subj_end + 1, record.subj_type),
                    Mention(record.obj_start, record.obj_end + 1, record.obj_type),
                ],
                None if record.relation is None else relations_of(record.relation),
                ONE_WAY,
                tags=record.stanford_pos,
                heads=record.stanford_head,
                deprels=record.stanford_deprel,
                id=str(record.id or number),
                source=source.name,
                line=line,
            )
            for number, (line, record) in enumerate(records(source, _Record, "TACRED"), 1)
        )
        return map(corpus_of, batched(sentences))
