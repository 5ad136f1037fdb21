"""OpenNRE: a pair a line. `pos` counts tokens beside `token`, and characters beside `text`."""

from collections import Counter
from collections.abc import Iterator

import msgspec

from relsift.core import Corpus, Mention, Sentence, Source, corpus_of
from relsift.core.data.tables import UNTYPED
from relsift.plugins.readers.pairs import judged_by, relations_of
from relsift.plugins.readers.records import Offset, batched, has_keys, records
from relsift.plugins.readers.standoff import MarkedText, StandoffReader
from relsift.plugins.shared.names import name_key


class _Argument(msgspec.Struct):
    pos: tuple[Offset, Offset]
    name: str = ""
    type: str = UNTYPED


class _Record(msgspec.Struct):
    h: _Argument
    t: _Argument
    relation: str
    token: list[str] | None = None
    text: str = ""

    def __post_init__(self) -> None:
        if self.token is None and not self.text:
            raise ValueError("a record needs `token` or `text`")
        words = self.text.split()
        for each in (self.h, self.t) if self.token is None else ():
            span, name = slice(*each.pos), name_key(each.name)
            if name and name_key(self.text[span]) != name == name_key("".join(words[span])):
                raise ValueError("beside `text`, `pos` must count characters, not tokens")


class OpenNreReader(StandoffReader):
    def recognises(self, source: Source) -> bool:
        return has_keys(source, "h", "t", "pos", "relation")

    def read(self, source: Source) -> Iterator[Corpus]:
        for batch in batched(records(source, _Record, "OpenNRE")):
            sentences, documents = list[Sentence](), list[MarkedText]()
            for line, record in batch:
                mentions = [Mention(*each.pos, each.type) for each in (record.h, record.t)]
                labels = relations_of(record.relation), judged_by(record.relation)
                if record.token is None:
                    documents.append(MarkedText(str(line), line, record.text, mentions, *labels))
                else:
                    sentences.append(
                        Sentence(record.token, mentions, *labels, source=source.name, line=line)
                    )
            sentences += self.sentences_in(documents, source, Counter())
            yield corpus_of(sorted(sentences, key=lambda sentence: sentence.line))
