"""doccano's export of a sequence labelling project with relations."""

import re
from collections import Counter
from collections.abc import Iterator

import msgspec

from relsift.core import Corpus, Mention, Source
from relsift.plugins.readers.marks import marked_text
from relsift.plugins.readers.records import Offset, has_keys, records
from relsift.plugins.readers.standoff import MarkedText, StandoffReader

UNMARKED = "texts in which nothing is marked (data.format=documents reads all, without their marks)"


class _Entity(msgspec.Struct):
    id: int | str
    label: str
    start_offset: Offset
    end_offset: Offset


class _Relation(msgspec.Struct):
    from_id: int | str
    to_id: int | str
    type: str


class _Example(msgspec.Struct):
    text: str
    id: int | str | None = None
    entities: list[_Entity] = []
    relations: list[_Relation] = []


class DoccanoReader(StandoffReader):
    """The export also has the texts that nobody has opened, so those without marks are left out."""

    priority = 5

    def recognises(self, source: Source) -> bool:
        if has_keys(source, "tokens") or not has_keys(source, "text", "entities"):
            return False
        unmarked = re.search(rb'"entities"\s*:\s*\[\]\s*,\s*"relations"\s*:\s*\[\]', source.head)
        return has_keys(source, "start_offset", "relations") or bool(
            unmarked and has_keys(source, "Comments")
        )

    def read(self, source: Source) -> Iterator[Corpus]:
        skipped = Counter[str]()
        return self.corpora_of(_documents(source, skipped), source, skipped)


def _documents(source: Source, skipped: Counter[str]) -> Iterator[MarkedText]:
    for line, example in records(source, _Example, "doccano's JSONL"):
        if not example.entities:
            skipped[UNMARKED] += 1
            continue
        yield marked_text(
            str(line if example.id is None else example.id),
            example.text,
            {e.id: Mention(e.start_offset, e.end_offset, e.label) for e in example.entities},
            [(link.from_id, link.to_id, link.type) for link in example.relations],
            (source.name, line),
            skipped,
        )
