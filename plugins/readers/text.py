"""Plain text, as passages that no sentence crosses. The tokenizer does the rest."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from relsift.core import Corpus, Reader, Source, Symbols
from relsift.core.data.columns import Ints, offsets_of, strings
from relsift.core.data.tables import Sentences

_NOT_PROSE = re.compile(
    r"\.(ann|bib|cfg|conf|conll.?|css|csv|html?|ini|ipynb|js|jsonl?|log|ndjson|pdf|py|rtf|sh|svg"
    r"|tab|toml|tsv|xml|ya?ml)"
)
_MARKUP = re.compile(r"\s*(<\?|<!doctype|<html|%PDF|\{\\rtf)", re.IGNORECASE)
# An object's first key, a list's first two values, or nothing but brackets and numbers.
_JSON = re.compile(
    r"""[\s\[]*+\{\s*["'][^"'\n]*["']\s*:"""
    r"""|\s*\[[\s\[]*+("[^"\n]*"|-?[\d.]+)\]*\s*,\s*["\[]|\s*[\[{][\s\[\]{}\d.,]*+\Z"""
)
_UNREADABLE = re.compile(r"[\x00-\x08\x0e-\x19\ufffd]")
_FINISHED = re.compile(r"""[.!?…。！？।؟۔][\s"'”’»)」]*$""")
_ITEM = re.compile(r"\s*([-*•#>]+|\d{1,2}\))\s")
_NARROWEST, _WIDEST = 40, 160  # columns at which text is wrapped
_INNER_STOP = re.compile(r"""[^\W\d_A-Z]{3}[.!?]["”’)]? +["“‘(]?[A-ZÀ-Þ]|[。！？].""")
MAX_DOCUMENT = 100_000  # characters, past which a file is cut at its next paragraph
_MAX_HELD = 1 << 20  # characters that are held back for a document to end


class TextReader(Reader):
    """Tells by the first lines whether the text is hard-wrapped."""

    priority = -20

    def recognises(self, source: Source) -> bool:
        return not self.objection(source)

    def objection(self, source: Source) -> str:
        head = source.head.decode(errors="replace").rstrip("\0")
        lines = [line for line in map(str.strip, head.splitlines()) if line]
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
        width = self.width(source)
        alone = width is None and _has_a_sentence_a_line(source)
        held, line, start = "", 1, 0
        for first_line, block in chain(source.blocks(), [(0, b"")]):
            text = held + source.decode(block, first_line)
            lines = _lines(text)
            breaks = np.arange(len(lines) + 1) if width is None else _paragraphs(lines, width)
            bounds = offsets_of(np.fromiter(map(len, lines), np.int64) + 1)[breaks]
            texts = [text[a:b] for a, b in pairwise(bounds.tolist())]
            document = np.arange(len(texts)) if alone else _documents(texts)
            # The last document may go on in the next block.
            whole = len(texts) if not block else int(np.searchsorted(document, document[-1]))
            whole = whole if len(text) - bounds[whole] < _MAX_HELD else len(texts)
            held = text[bounds[whole] :]
            yield from _batch(source, texts[:whole], line + breaks, start + bounds, document)
            line, start = (
                line + int(breaks[whole]) - (whole == len(texts)),
                start + len(text) - len(held),
            )

    def width(self, source: Source) -> int | None:
        """The column at which lines were wrapped, or None if each line stands alone."""
        lines = [line.rstrip() for line in _lines(source.head.decode(errors="ignore"))]
        widths = sorted(_columns(line) for line in lines if line) or [0]
        width = widths[len(widths) * 3 // 4]
        inner = [(line, after) for line, after in pairwise(lines) if line and after]
        unfinished = [(line, after) for line, after in inner if not _FINISHED.search(line[-20:])]
        cased = any(line[:1].isupper() for line in lines)
        wrappable = _NARROWEST <= width <= _WIDEST
        running_on = sum(
            (cased and after.lstrip()[0].islower())
            or (wrappable and _columns(line) <= 1.1 * width and _reach(line, after) > 0.9 * width)
            for line, after in unfinished
        )
        return width if running_on > max(len(unfinished) / 2, len(inner) / 5) else None


class LineReader(TextReader):
    """For `data.format=lines`: no sentence goes on over a line's end."""

    def recognises(self, source: Source) -> bool:
        return False

    def width(self, source: Source) -> int | None:
        return None


class ParagraphReader(LineReader):
    """For `data.format=paragraphs`: only a blank line or an item of a list ends a passage."""

    def width(self, source: Source) -> int | None:
        return 0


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


def _batch(
    source: Source, texts: list[str], lines: Ints, starts: Ints, documents: Ints
) -> Iterator[Corpus]:
    kept = [row for row, text in enumerate(texts) if text and not text.isspace()]
    if kept:
        name = Path(source.name).name
        ids = [f"{name}:{line}" for line in lines[kept].tolist()]
        sources = Symbols.repeat(source.name, len(kept))
        yield passages(
            [texts[row] for row in kept], ids, sources, lines[kept], starts[kept], documents[kept]
        )


def _has_a_sentence_a_line(source: Source) -> bool:
    lines = _lines(source.head.decode(errors="ignore").strip())
    unlike = sum(not line.strip() or bool(_INNER_STOP.search(line)) for line in lines)
    return 4 * unlike < len(lines)


def _documents(texts: list[str]) -> Ints:
    """Each passage's document. A long one is cut at a heading if there is one, else anywhere."""
    document, size, numbers = 0, 0, []
    for text in texts:
        heading = (
            size > MAX_DOCUMENT // 2 and 0 < len(text.strip()) < 80 and not _FINISHED.search(text)
        )
        if heading or size > MAX_DOCUMENT:
            document, size = document + 1, 0
        numbers.append(document)
        size += len(text)
    return np.array(numbers)


def _lines(text: str) -> list[str]:
    return re.split("\n|\r(?!\n)", text) if "\r" in text else text.split("\n")


def _paragraphs(lines: list[str], width: int) -> Ints:
    """The first line of each passage, and then the number of lines. A heading stands alone."""

    def ends(line: str, after: str) -> bool:
        if not line or line.isspace() or _ITEM.match(after):
            return True
        short = len(line) < 0.6 * width and after and _reach(line, after) < 0.6 * width
        return bool(short) and not after.lstrip()[:1].islower()

    inner = [row for row, pair in enumerate(pairwise(lines), 1) if ends(*pair)]
    return np.array([0, *inner, len(lines)])


def _reach(line: str, after: str) -> int:
    """How wide the line would be with the next line's first word."""
    return _columns(line) + 1 + len(after.lstrip()[:20].partition(" ")[0])


def _columns(line: str) -> int:
    return len(line) if line.isascii() else len(line) + sum(char >= "\u2e80" for char in line)
