"""Plain text, as passages that no sentence crosses. The tokenizer does the rest."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from relsift.core import Corpus, Reader, Source, Symbols, UserError
from relsift.core.data.columns import Bools, Ints, offsets_of, strings
from relsift.core.data.tables import Sentences
from relsift.plugins.readers import layout

_NOT_PROSE = re.compile(
    r"\.(ann|bib|cfg|conf|conll.?|css|csv|html?|ini|ipynb|js|jsonl?|log|ndjson|pdf|py|rtf|sh|svg"
    r"|tab|toml|tsv|ttl|xml|ya?ml)"
)
_SAVE_AS = dict.fromkeys([".doc", ".odt", ".rtf", ".pages"], ".docx")
_SAVE_AS |= dict.fromkeys([".xls", ".ods", ".numbers"], ".xlsx")
_MARKUP = re.compile(r"\s*(<\?|<!doctype|<html|%PDF|\{\\rtf)", re.IGNORECASE)
# An object's first key, a list's first two values, or nothing but brackets and numbers.
_JSON = re.compile(
    r"""[\s\[]*+\{\s*["'][^"'\n]*["']\s*:"""
    r"""|\s*\[[\s\[]*+("[^"\n]*"|-?[\d.]+)\]*\s*,\s*["\[]|\s*[\[{][\s\[\]{}\d.,]*+\Z"""
)
_UNREADABLE = re.compile(r"[\x00-\x08\x0e-\x19\ufffd]")
_INNER_STOP = re.compile(r"""[^\W\d_A-Z]{3}[.!?]["”’)]? +["“‘(]?[A-ZÀ-Þ]|[。！？].""")
MAX_DOCUMENT = 100_000  # characters, past which a file is cut at its next paragraph
_AT_ONCE = 64  # documents of one file in a batch
_MAX_HELD = 1 << 20  # characters that are held back for a document to end


class TextReader(Reader):
    """Tells for each paragraph whether it is hard-wrapped."""

    priority = -20
    of_documents = True

    def recognises(self, source: Source) -> bool:
        return not self.objection(source)

    def objection(self, source: Source) -> str:
        head = source.head.decode(errors="replace").rstrip("\0")
        lines = [line for line in map(str.strip, head.splitlines()) if line]
        if source.suffix in _SAVE_AS:
            return f"a {source.suffix} file must be saved as {_SAVE_AS[source.suffix]}"
        if _NOT_PROSE.fullmatch(source.suffix):
            return f"a {source.suffix} file is not plain text"
        if _MARKUP.match(head) or _JSON.match(head):
            return "it starts as markup or JSON does"
        if len(_UNREADABLE.findall(head)) > max(2, len(head) // 20):
            return "it is binary, or in an encoding that must be named"
        if 2 * sum("\t" in line for line in lines) > len(lines):
            return "it has tabs in most lines, as a table has"
        return ""

    def read(self, source: Source) -> Iterator[Corpus]:
        alone = self._has_a_sentence_a_line(source)
        held, line, start = "", 1, 0
        for first_line, block in chain(source.blocks(), [(0, b"")]):
            text = held + source.decode(block, first_line)
            lines = _lines(text)
            breaks = np.append(0, np.flatnonzero(~self.runs_on(lines)) + 1)
            bounds = offsets_of(np.fromiter(map(len, lines), np.int64) + 1)[breaks]
            texts = [text[a:b] for a, b in pairwise(bounds.tolist())]
            document = np.arange(len(texts)) if alone else _documents(texts)
            # The last line is empty or cut short, and the document before it may go on.
            whole = (
                int(np.searchsorted(document, document[max(-2, -len(texts))]))
                if block
                else len(texts)
            )
            whole = whole if len(text) - bounds[whole] < _MAX_HELD else len(texts)
            held = text[bounds[whole] :]
            yield from _batch(source, texts[:whole], line + breaks, start + bounds, document)
            line, start = (
                line + int(breaks[whole]) - (whole == len(texts)),
                start + len(text) - len(held),
            )

    def runs_on(self, lines: list[str]) -> Bools:
        """[lines]: whether each one's passage goes on in the next line."""
        return layout.runs_on(lines)

    def _has_a_sentence_a_line(self, source: Source) -> bool:
        lines = _lines(source.head.decode(errors="ignore").strip())
        unlike = np.array([not line.strip() or bool(_INNER_STOP.search(line)) for line in lines])
        return bool(4 * (unlike | self.runs_on(lines)).sum() < len(lines))


class LineReader(TextReader):
    """For `data.format=lines`: no sentence goes on over a line's end."""

    def recognises(self, source: Source) -> bool:
        return False

    def runs_on(self, lines: list[str]) -> Bools:
        return np.zeros(len(lines), bool)


class ParagraphReader(LineReader):
    """For `data.format=paragraphs`: only a blank line or an item of a list ends a passage."""

    def runs_on(self, lines: list[str]) -> Bools:
        pairs = pairwise([*map(str.strip, lines), ""])
        return np.array(
            [bool(line and after) and not layout.is_item(after) for line, after in pairs]
        )


def passages(
    texts: Sequence[str],
    ids: Sequence[str],
    sources: Symbols,
    lines: Ints,
    starts: Ints,
    documents: Ints,
) -> Corpus:
    """Text that is not yet tokenised. `starts` places each passage in its source."""
    lengths, labelled = np.zeros(len(texts), np.int64), np.zeros(len(texts), bool)
    return Corpus(
        Sentences(
            strings(ids), lengths, documents, sources, lines, labelled, strings(texts), starts
        )
    )


def paragraphs(
    source: Source,
    texts: Sequence[str],
    left_out: Mapping[str, int],
    pages: Sequence[int] | None = None,
    places: Sequence[tuple[int, int]] | None = None,
) -> Iterator[Corpus]:
    """The paragraphs of a document that had markup or layout, in batches.

    `places` are their lines and offsets in the file. Without them, the paragraphs are numbered, and
    offsets count as if a blank line followed each.
    """
    if not texts:
        raise UserError("it has no text", "Give a document with some.", source.name, topic="prose")
    lines = np.arange(len(texts)) + 1
    starts = offsets_of(np.array([len(text) + 2 for text in texts]))[:-1]
    if places:
        lines, starts = np.array(places).T
    document = _documents(texts)
    for corpus in _batch(source, texts, lines, starts, document):
        if pages:
            corpus = replace(corpus, sentences=replace(corpus.sentences, page=np.array(pages)))
        bounds = [*corpus.document_offsets[:-1:_AT_ONCE].tolist(), len(corpus)]
        parts = (corpus.take(slice(*run)) for run in pairwise(bounds))
        yield replace(next(parts), skipped=+Counter(left_out))
        yield from parts


def _batch(
    source: Source, texts: Sequence[str], lines: Ints, starts: Ints, documents: Ints
) -> Iterator[Corpus]:
    kept = [row for row, text in enumerate(texts) if text and not text.isspace()]
    if kept:
        name = Path(source.name).name
        ids = [f"{name}:{line}" for line in lines[kept].tolist()]
        sources = Symbols.repeat(source.name, len(kept))
        yield passages(
            [texts[row] for row in kept], ids, sources, lines[kept], starts[kept], documents[kept]
        )


def _documents(texts: Sequence[str]) -> Ints:
    """Each passage's document. A long one is cut at a heading if there is one, else anywhere."""
    document, size, numbers = 0, 0, []
    for text in texts:
        heading = (
            size > MAX_DOCUMENT // 2
            and 0 < len(text.strip()) < 80
            and not layout.FINISHED.search(text)
        )
        if heading or size > MAX_DOCUMENT:
            document, size = document + 1, 0
        numbers.append(document)
        size += len(text)
    return np.array(numbers)


def _lines(text: str) -> list[str]:
    return re.split("\n|\r(?!\n)", text) if "\r" in text else text.split("\n")
