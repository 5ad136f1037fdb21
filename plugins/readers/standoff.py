"""Annotations by character offsets, as mentions of tokens in sentences."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from relsift.core import (
    Corpus,
    Mention,
    Reader,
    Relation,
    Sentence,
    Source,
    Symbols,
    UserError,
    corpus_of,
    installed,
)
from relsift.core.data.text import fold
from relsift.plugins.readers.records import batched
from relsift.plugins.readers.text import passages

ACROSS = "relations whose arguments share no sentence"


@dataclass
class MarkedText:
    """Its mentions count characters. With `candidates`, only those pairs were judged."""

    id: str
    line: int
    text: str
    mentions: list[Mention]
    relations: list[Relation] | None
    candidates: list[tuple[int, int]] | None = None
    unreachable: Sequence[str] = ()  # relations with a name that the text lacks
    is_sentence: bool = True
    breaks: list[int] = field(default_factory=list)  # where a sentence is known to start


class StandoffReader(Reader):
    """A reader of a format that marks characters, which cuts its text with the run's tokenizer."""

    def corpora_of(
        self, documents: Iterable[MarkedText], source: Source, skipped: Counter[str]
    ) -> Iterator[Corpus]:
        """Batches of documents. `skipped` may grow as they are read; each count is given once."""
        for batch in batched(documents):
            yield corpus_of(list(self.sentences_in(batch, source, skipped)), skipped)
            skipped.clear()
        if +skipped:
            yield corpus_of([], skipped)

    def sentences_in(
        self, documents: list[MarkedText], source: Source, skipped: Counter[str]
    ) -> Iterator[Sentence]:
        """The sentences of some documents, with the mentions as spans of their tokens."""
        rows, texts = np.arange(len(documents)), [document.text for document in documents]
        plain = passages(
            texts, [""] * len(rows), Symbols.repeat("", len(rows)), rows, 0 * rows, rows
        )
        cut = self.tokenizer and self.tokenizer(plain)
        if not cut or cut.tokens.start_char is None:
            cut = installed().choose("tokenizer", {"name": "punkt"}).create().annotate(plain)
        spans, first = cut.character_spans, np.searchsorted(cut.sentences.line, [*rows, len(rows)])
        for document, (a, b) in zip(documents, pairwise(first.tolist()), strict=True):
            _check(document, source)
            starts = [] if document.is_sentence else spans[cut.offsets[a:b], 0].tolist()
            tokens = _cut(spans[cut.offsets[a] : cut.offsets[b]].tolist(), document.mentions)
            yield from _sentences(document, tokens, starts + document.breaks, source, skipped)


def check_quotation(found: str, quoted: str, file: str, line: int) -> None:
    """Where a format repeats a mention's text, its offsets must lead there."""
    if _letters(found) != _letters(quoted):
        problem = f"the offsets give '{found[:60]}', not '{quoted[:60]}'"
        remedy = "Offsets count characters from 0. Was the text edited after it was annotated?"
        raise UserError(problem, remedy, file, line)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def _check(document: MarkedText, source: Source) -> None:
    for start, end, *_ in document.mentions:
        if not (0 <= start < end <= len(document.text) and _visible(document.text[start:end])):
            problem = (
                f"the span {start}-{end} is blank or outside the {len(document.text)} characters"
            )
            remedy = "Offsets count characters from 0, and the end is exclusive."
            raise UserError(problem, remedy, source.name, document.line)


def _visible(text: str) -> bool:
    return any(char.isprintable() and char != " " for char in text)


def _cut(spans: Iterable[tuple[int, int]], mentions: list[Mention]) -> list[tuple[int, int]]:
    """The tokens, cut again wherever a mention starts or ends inside one."""
    edges = sorted({edge for mention in mentions for edge in mention[:2]})
    cut: list[tuple[int, int]] = []
    for start, end in spans:
        cut += pairwise([start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end])
    for start, end, *_ in mentions:  # One of "[1]" or "®" has no token, as those are left out.
        if (at := bisect_left(cut, (start,))) == bisect_left(cut, (end,)):
            cut.insert(at, (start, edges[bisect_right(edges, start)]))
    return cut


def _sentences(
    document: MarkedText,
    spans: list[tuple[int, int]],
    starts: list[int],
    source: Source,
    skipped: Counter[str],
) -> Iterator[Sentence]:
    token_at = [start for start, _ in spans]
    mentions = [
        each._replace(start=bisect_left(token_at, each.start), end=bisect_left(token_at, each.end))
        for each in document.mentions
    ]
    inside = {token for each in mentions for token in range(each.start + 1, each.end)}
    bounds = sorted({0, len(spans), *(bisect_left(token_at, start) for start in starts)} - inside)

    marked: list[list[Mention]] = [[] for _ in bounds]
    linked: list[list[Relation]] = [[] for _ in bounds]
    unreachable = list(document.unreachable)
    places = []  # of each mention: its sentence, and its index there
    for each in mentions:
        s = bisect_right(bounds, each.start) - 1
        places.append((s, len(marked[s])))
        marked[s].append(each._replace(start=each.start - bounds[s], end=each.end - bounds[s]))
    for head, tail, kind in document.relations or ():
        if places[head][0] == places[tail][0]:
            linked[places[head][0]].append(Relation(places[head][1], places[tail][1], kind))
        else:
            skipped[ACROSS] += 1
            unreachable.append(kind)

    for s, (first, last) in enumerate(pairwise(bounds)):
        base = spans[first][0]
        yield Sentence(
            [document.text[start:end] for start, end in spans[first:last]],
            marked[s],
            None if document.relations is None else linked[s],
            document.candidates,
            id=document.id if document.is_sentence else f"{document.id}.{s + 1}",
            source=source.name,
            line=document.line,
            text=document.text[base : spans[last - 1][1]],
            start_char=None if document.is_sentence else base,
            document=f"{document.line} {document.id}",
            unreachable=None if s else [Relation(-1, -1, kind) for kind in unreachable],
            spans=[(start - base, end - base) for start, end in spans[first:last]],
        )
