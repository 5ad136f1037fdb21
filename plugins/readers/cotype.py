"""CoType: a sentence a line, with names. Its `start` is a mention's index, not an offset."""

from collections import Counter
from collections.abc import Iterator
from itertools import starmap

import msgspec

from relsift.core import Corpus, Source
from relsift.core.data.tables import UNTYPED
from relsift.plugins.readers.by_name import locate
from relsift.plugins.readers.records import has_keys, records
from relsift.plugins.readers.standoff import MarkedText, StandoffReader


class _Entity(msgspec.Struct):
    text: str
    label: str = UNTYPED


class _Relation(msgspec.Struct, rename={"head": "em1Text", "tail": "em2Text"}):
    head: str
    tail: str
    label: str


class _Record(msgspec.Struct, rename="camel"):
    sent_text: str
    relation_mentions: list[_Relation]
    entity_mentions: list[_Entity] = []


class CoTypeReader(StandoffReader):
    def recognises(self, source: Source) -> bool:
        return has_keys(source, "relationMentions")

    def read(self, source: Source) -> Iterator[Corpus]:
        skipped = Counter[str]()

        def document(line: int, record: _Record) -> MarkedText:
            types = {entity.text: entity.label for entity in record.entity_mentions}
            triples = [(each.head, each.label, each.tail) for each in record.relation_mentions]
            found = locate(record.sent_text, types, triples, skipped)
            return MarkedText(str(line), line, record.sent_text, *found)

        return self.corpora_of(
            starmap(document, records(source, _Record, "CoType")), source, skipped
        )
