"""OpenNRE: a pair a line. `pos` counts tokens beside `token`, and characters beside `text`."""

import re
from collections import Counter
from collections.abc import Iterator
from unicodedata import normalize

import msgspec

from relsift.core import Corpus, Mention, Sentence, Source, corpus_of
from relsift.core.data.tables import UNTYPED
from relsift.plugins.readers.pairs import judged_by, relations_of
from relsift.plugins.readers.records import Offset, batched, has_keys, records
from relsift.plugins.readers.standoff import MarkedText, StandoffReader

_BRACKET = re.compile(r"-[LR][RSC]B-", re.IGNORECASE)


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
        for each in (self.h, self.t):
            span, name = slice(*each.pos), _letters([each.name])
            found = [self.text[span]] if self.token is None else self.token[span]
            if not name or _letters(found) == name:
                continue
            if self.token is None and _letters(self.text.split()[span]) == name:
                raise ValueError("beside `text`, `pos` must count characters, not tokens")
            # A name may be the entity's full one, of which the sentence has only a part.
            whole_words = {_letters([word]) for word in " ".join(found).split()} - {""}
            partial = whole_words and whole_words <= {_letters([w]) for w in each.name.split()}
            if not partial or name in _letters(self.token or [self.text]):
                raise ValueError(f"`pos` gives '{' '.join(found)[:60]}', not '{each.name[:60]}'")


def _letters(words: list[str]) -> str:
    """What is left whatever the tokenizer did to spaces, brackets and accents."""
    text = normalize("NFKD", _BRACKET.sub("", " ".join(words)).casefold())
    return "".join(filter(str.isalnum, text))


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
