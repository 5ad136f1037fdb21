"""PubMed's exports: of each article, the title and the abstract under its PMID."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from relsift.core import Corpus, Reader, Source
from relsift.plugins.readers import layout
from relsift.plugins.readers.documents import Record, corpora_of
from relsift.plugins.readers.xml import elements

_PMID = re.compile(r"^PMID: (\d+)\b.*$", re.MULTILINE)
_CITATION = re.compile(r"\s*(\d+\. )?[^.]{1,200}\. (1[89]|20)\d\d\b.*", re.DOTALL)
_NO_ABSTRACT = re.compile(
    r"Author information:|Collaborators:|(Comment (in|on)|Erratum (in|for)|Update (in|of))\n"
    r"|(Retraction|Republished|Expression of concern) (in|of|from|for)\n"
    r"|(Copyright|©|\(c\)|Published by|Conflict of interest statement|DOI:|PMCID:)"
)


class _Articles(Reader):
    of_documents = True

    def read(self, source: Source) -> Iterator[Corpus]:
        records = (
            Record(row, id, "\n\n".join(filter(None, (" ".join(p.split()) for p in parts))))
            for row, (id, parts) in enumerate(self.articles(source), 1)
        )
        return corpora_of(records, source.name)

    def articles(self, source: Source) -> Iterator[tuple[str, list[str]]]:
        """Each one's PMID, and its title and paragraphs."""
        raise NotImplementedError


class XmlReader(_Articles):
    def recognises(self, source: Source) -> bool:
        start = source.head[:2000]
        return start.lstrip().startswith(b"<") and bool(re.search(rb"<Pubmed(Book)?Article", start))

    def articles(self, source: Source) -> Iterator[tuple[str, list[str]]]:
        for article in elements(source.binary(), source, "PubmedArticle", "PubmedBookArticle"):
            titles = article.findall(".//ArticleTitle") or article.findall(".//BookTitle")
            parts = [*titles[:1], *article.findall(".//Abstract/AbstractText")]
            yield article.findtext(".//PMID", "").strip(), list(map(_inner_text, parts))
            article.clear()


class MedlineReader(_Articles):
    def recognises(self, source: Source) -> bool:
        return bool(re.match(r"\s*PMID[-–]\s\d", source.head[:100].decode(errors="ignore")))

    def articles(self, source: Source) -> Iterator[tuple[str, list[str]]]:
        fields, tag = defaultdict[str, list[str]](list), ""
        for line in _lines(source):
            if line.startswith("PMID") and fields:
                yield _article(fields)
                fields.clear()
            if found := re.match(r"([A-Z]{2,4})\s{0,2}[-–]\s", line):
                tag, line = found[1], line[found.end() :]
            if tag in ("PMID", "TI", "BTI", "AB"):
                fields[tag].append(line)
        yield _article(fields)


class AbstractReader(_Articles):
    """An article is its citation, title, authors, abstract and PMID, with blank lines between."""

    def recognises(self, source: Source) -> bool:
        head = source.head.decode(errors="ignore").replace("\r\n", "\n").replace("\r", "\n")
        first = _PMID.search(head)
        blocks = head[: first.start()].strip().split("\n\n") if first else []
        return len(blocks) >= 3 and bool(_CITATION.match(blocks[0]))

    def articles(self, source: Source) -> Iterator[tuple[str, list[str]]]:
        lines, blocks = _lines(source), list[str]()
        for filled, group in groupby(lines, lambda line: bool(line.strip())):
            block = "\n".join(map(str.rstrip, group))
            if not filled or block.startswith("Conflict of interest statement"):
                continue
            if found := _PMID.search(block):
                yield found[1], _title_and_abstract(blocks)
                blocks = []
            else:
                blocks.append(block)
        if blocks:
            yield "", _title_and_abstract(blocks)


def _lines(source: Source) -> Iterator[str]:
    return (part for _, line in source.lines() for part in line.split("\r"))


def _inner_text(element: Any) -> str:
    pieces = [element.text or ""]
    for child in element:
        inner = _inner_text(child) if isinstance(child.tag, str) else ""  # An entity has no name.
        pieces += layout.raised(inner) if child.tag == "sup" else inner, child.tail or ""
    return "".join(pieces)


def _article(lines: dict[str, list[str]]) -> tuple[str, list[str]]:
    fields = {tag: " ".join(own) for tag, own in lines.items()}
    title = fields.get("TI") or fields.get("BTI", "")
    return fields.get("PMID", "").strip(), [title, fields.get("AB", "")]


def _title_and_abstract(blocks: list[str]) -> list[str]:
    kept = [b for b in blocks[1:] if not (_NO_ABSTRACT.match(b) or b.startswith("[Article in"))]
    has_authors = len(kept) > 1 and re.match(r"\[No authors|[^.]{1,60} \w{1,4}[(,.;]", kept[1])
    if has_authors and not re.search(r" [a-z]+ [a-z]+ [a-z]+ ", kept[1][:80]):
        del kept[1]
    return [re.sub(r"(?<=\w-)\n(?!and |or )", "", block) for block in kept]
