"""CasRel: a JSON list of sentences, each with triples of names."""

from collections import Counter
from collections.abc import Iterator

import msgspec

from relsift.core import Corpus, Source
from relsift.plugins.readers.by_name import locate
from relsift.plugins.readers.records import has_keys, records
from relsift.plugins.readers.standoff import MarkedText, StandoffReader


class _Record(msgspec.Struct):
    text: str
    triple_list: list[tuple[str, str, str]]


class CasRelReader(StandoffReader):
    def recognises(self, source: Source) -> bool:
        return has_keys(source, "triple_list")

    def read(self, source: Source) -> Iterator[Corpus]:
        skipped = Counter[str]()
        documents = (
            MarkedText(
                str(number), line, each.text, *locate(each.text, {}, each.triple_list, skipped)
            )
            for number, (line, each) in enumerate(records(source, _Record, "CasRel"), 1)
        )
        return self.corpora_of(documents, source, skipped)
