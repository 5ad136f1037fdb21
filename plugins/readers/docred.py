"""DocRED: documents with facts between entities. Those within a sentence are read."""

from collections import Counter
from collections.abc import Iterator

import msgspec

from relsift.core import Corpus, Mention, Reader, Relation, Sentence, Source, corpus_of
from relsift.core.data.tables import UNTYPED
from relsift.plugins.readers.by_entity import label
from relsift.plugins.readers.records import Offset, batched, has_keys, records


class _Mention(msgspec.Struct):
    sent_id: Offset
    pos: tuple[Offset, Offset]
    type: str = UNTYPED


class _Fact(msgspec.Struct):
    h: Offset
    t: Offset
    r: str


class _Record(msgspec.Struct, rename={"entities": "vertexSet"}):
    sents: list[list[str]]
    entities: list[list[_Mention]]
    labels: list[_Fact] | None = None
    title: str = ""

    def __post_init__(self) -> None:
        if any(each.sent_id >= len(self.sents) for entity in self.entities for each in entity):
            raise ValueError(f"a `sent_id` is outside the {len(self.sents)} sentences")
        if any(max(fact.h, fact.t) >= len(self.entities) for fact in self.labels or ()):
            raise ValueError(f"a label names none of the {len(self.entities)} entities")


class DocRedReader(Reader):
    def recognises(self, source: Source) -> bool:
        return has_keys(source, "vertexSet")

    def read(self, source: Source) -> Iterator[Corpus]:
        for batch in batched(records(source, _Record, "DocRED")):
            skipped = Counter[str]()
            sentences = [
                each
                for number, record in enumerate(batch)
                for each in _sentences(number, *record, source, skipped)
            ]
            yield corpus_of(sentences, skipped)


def _sentences(
    number: int, line: int, record: _Record, source: Source, skipped: Counter[str]
) -> Iterator[Sentence]:
    marked: list[dict[Mention, list[int]]] = [{} for _ in record.sents]
    for entity, mentions in enumerate(record.entities):
        for each in mentions:
            marked[each.sent_id].setdefault(Mention(*each.pos, each.type), []).append(entity)
    facts = [(fact.h, fact.r, fact.t) for fact in record.labels or ()]
    labels, across = label(([*mentions.values()] for mentions in marked), facts, skipped)
    for s, forms in enumerate(record.sents):
        relations = None if record.labels is None else labels[s]
        id = f"{record.title or line}.{s + 1}"
        clusters = [entities[0] for entities in marked[s].values()]
        yield Sentence(
            forms,
            [*marked[s]],
            relations,
            id=id,
            clusters=clusters,
            source=source.name,
            line=line,
            document=number,
            unreachable=None if s else [Relation(h, t, kind) for h, kind, t in across],
        )
