"""PubTator: titles and abstracts, mentions of concepts, and facts between those."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from relsift.core import Corpus, Mention, Relation, Sentence, Source, UserError, corpus_of
from relsift.plugins.readers.by_entity import label
from relsift.plugins.readers.records import batched
from relsift.plugins.readers.standoff import MarkedText, StandoffReader, check_quotation

_TEXT = re.compile(r"[^\t|]+\|[ta]\|([^\r]*)")
_MENTION = re.compile(r"[^\t]+\t(\d{1,9})\t(\d{1,9})\t([^\t]*)\t([^\t]+)(?:\t([^\t]*).*)?")
_FACT = re.compile(r"[^\t]+\t([^\t\d][^\t]*)\t([^\t]+)\t([^\t]+)(?:\t.*)?")
_NO_CONCEPT = ("", "-", "-1")
_Fact = tuple[str, str, str]


class PubTatorReader(StandoffReader):
    def recognises(self, source: Source) -> bool:
        return bool(re.match(rb"\s*[^\s|]+\|t\|", source.head))

    def read(self, source: Source) -> Iterator[Corpus]:
        lines = (line for line in source.lines() if line[1].strip())
        articles = groupby(lines, lambda line: re.split(r"[\t|]", line[1], maxsplit=1)[0])
        for batch in batched(_parsed(id, list(group), source) for id, group in articles):
            skipped = Counter[str]()
            found = self.sentences_in([document for document, _ in batch], source, skipped)
            facts = {document.line: listed for document, listed in batch}
            sentences = [
                labelled
                for line, group in groupby(found, lambda sentence: sentence.line)
                for labelled in _labelled(list(group), facts[line], skipped)
            ]
            yield corpus_of(sentences, skipped)


def _parsed(
    id: str, lines: list[tuple[int, str]], source: Source
) -> tuple[MarkedText, list[_Fact]]:
    """A mention's name is its concept, or several with bars or commas between."""
    document, facts = MarkedText(id, lines[0][0], "", [], [], is_sentence=False), []
    for line, text in lines:
        if found := _TEXT.fullmatch(text):
            document.breaks.append(len(document.text))
            document.text += found[1] + " "
        elif found := _MENTION.fullmatch(text):
            start, end, concept = int(found[1]), int(found[2]), (found[5] or "").strip()
            check_quotation(document.text[start:end], found[3], source.name, line)
            document.mentions.append(Mention(start, end, found[4], concept))
        elif found := _FACT.fullmatch(text.rstrip()):
            facts.append((found[2], found[1], found[3]))
        else:
            remedy = "A line is ID|t|TITLE, ID|a|ABSTRACT, a mention or a relation."
            raise UserError("not a line of PubTator", remedy, source.name, line)
    return document, facts


def _concepts(ids: str) -> list[str]:
    """Those of a mention. Bars part CDR's ids, but belong to BioRED's variants.

    >>> _concepts("D1|D2"), _concepts("c|DEL|1314_1328|,rs7")
    (['D1|D2', 'D1', 'D2'], ['c|DEL|1314_1328|,rs7', 'c|DEL|1314_1328|', 'rs7'])
    """
    found = [ids]
    for id in map(str.strip, re.split("[,;]", ids)):
        pieces = id.split("|")
        found += pieces if all(re.search(r"\d", piece) for piece in pieces) else [id]
    return list(dict.fromkeys(found))


def _labelled(
    sentences: list[Sentence], facts: list[_Fact], skipped: Counter[str]
) -> Iterator[Sentence]:
    marked = [sentence.mentions or () for sentence in sentences]
    concepts = [[_concepts(each.name or "") for each in mentions] for mentions in marked]
    named = dict.fromkeys(each.name for mentions in marked for each in mentions)
    cluster = {name: number for number, name in enumerate(named) if name not in _NO_CONCEPT}
    labels, across = label(concepts, facts, skipped)
    lost = [Relation(cluster.get(h, -1), cluster.get(t, -1), kind) for h, kind, t in across]
    for sentence, mentions, relations in zip(sentences, marked, labels, strict=True):
        unnamed = [each._replace(name=None) for each in mentions]
        clusters = [cluster.get(each.name, -1) for each in mentions]
        yield replace(
            sentence, mentions=unnamed, relations=relations, clusters=clusters, unreachable=lost
        )
        lost = []
