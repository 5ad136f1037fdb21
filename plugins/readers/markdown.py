"""Markdown as its readers see it. Offsets stay those of the file."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from html import unescape
from itertools import accumulate
from typing import Any

from relsift.core import Corpus, Reader, Source, Unreadable
from relsift.core.data.text import MARKUP
from relsift.plugins.readers import layout
from relsift.plugins.readers.text import paragraphs

LEFT_OUT = "blocks of code and front matter in Markdown"
MAX_DEPTH = 100  # of lists and quotations
_FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+)[ \t]*\r?\n(?=[\w-]+ ?[:=]).*?\n(\1|\.\.\.)\s*?$", re.S | re.M
)
_FOOTNOTE = re.compile(r"\[\^[^\]\s]{1,40}\]:?")
_DESTINATION = re.compile(r"[*_~`\s]*+\](\((?:[^()\\]|\\.|\([^()]*+\))*+\)|\[[^\]]*+\])?")
_TAG = re.compile(r"<!--.*?(-->|\Z)|<(script|style|pre)\b.*?(</\2>|\Z)|<[^<>]*>", re.I | re.S)
_STOP = re.compile(r"[.!?。！？।؟](?!\w)|[。！？]")
_BREAK = "\v"  # of a line, which ends a passage unless a small letter follows
_PASSAGE = re.compile(rf"[^\s{MARKUP}](?:[^{_BREAK}]+|{_BREAK}(?=[ \n{MARKUP}]*[a-z]))*+")
_Piece = tuple[str, str]  # as it is written, and as it is shown


class MarkdownReader(Reader):
    """CommonMark with tables, footnotes and front matter. Code and images are not read."""

    priority = -15
    of_documents = True

    def recognises(self, source: Source) -> bool:
        return source.suffix in (".md", ".markdown", ".mdx", ".rmd", ".qmd")

    def read(self, source: Source) -> Iterator[Corpus]:
        text, left_out = _FRONT_MATTER.subn(_emptied, source.text())
        text = _FOOTNOTE.sub(_hidden, text)
        starts = [0, *accumulate(map(len, re.findall(r"[^\r\n]*(?:\r\n?|\n|\Z)", text)))]
        texts, places, done, lines = [], [], 0, [0, 0]
        for block in _parser().parse(text):
            lines = block.map or lines
            if block.level >= MAX_DEPTH - 1:
                problem = f"its lists or quotations are nested over {MAX_DEPTH} deep"
                raise Unreadable(problem, "Save it as plain text.", source.name, lines[0] + 1)
            left_out += block.type in ("fence", "code_block")
            if block.type not in ("inline", "html_block"):
                continue
            first, last = max(done, starts[lines[0]]), starts[lines[1]]
            if block.type == "inline":
                shown = _aligned(text[first:last], _pieces(block.children))
            else:
                shown = _without_tags(text[first:last])
                left_out += sum(bool(tag[2]) for tag in _TAG.finditer(text, first, last))
            done = first + len(shown)
            for start, passage in _passages(shown):
                texts.append(passage)
                places.append((lines[0] + 1, first + start))
        return paragraphs(source, texts, {LEFT_OUT: left_out}, places=places)


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH})
    return parser.enable(["table", "strikethrough"]).disable("text_join")


def _pieces(tokens: Sequence[Any]) -> Iterator[_Piece | None]:
    """The parts of a paragraph that can be found in its source. None is the end of a link."""
    struck = False
    for token in tokens:
        struck = {"s_open": True, "s_close": False}.get(token.type, struck)
        if token.type in ("text", "code_inline"):
            yield from ((word, "" if struck else word) for word in re.split("( )", token.content))
        elif token.type == "text_special":
            yield token.markup, token.content
        elif token.type == "html_inline":
            yield token.content, _BREAK if token.content.lower().startswith("<br") else ""
        elif token.type in ("softbreak", "hardbreak"):
            yield "\n", "\n" if token.type == "softbreak" else _BREAK
        elif token.type == "image":
            yield f"![{token.content}", ""
        if token.type == "image" or (token.type == "link_close" and token.markup != "autolink"):
            yield None


def _aligned(written: str, pieces: Iterator[_Piece | None]) -> str:
    """The source up to the last piece, with `MARKUP` for all that is not shown."""
    parts, done = [], 0
    if "\n" not in written:
        written = written.replace("\r", "\n")
    for piece in pieces:
        if piece is None:
            end = found.end() if (found := _DESTINATION.match(written, done)) else done
            parts.append(MARKUP * (end - done))
            done = end
        elif (start := written.find(piece[0], done)) >= 0:
            parts += MARKUP * (start - done), piece[1].ljust(len(piece[0]), MARKUP)
            done = start + len(piece[0])
        else:  # The parser has changed it, as it does a line's end in code.
            parts.append(piece[1])
            done += len(piece[1])
    return "".join(parts)


def _without_tags(html: str) -> str:
    def blank(found: re.Match[str]) -> str:
        ends = re.match(r"</?(p|div|t[dh]|li|h\d|br|summary)\b", found[0], re.IGNORECASE)
        return (2 * _BREAK if ends else "").ljust(len(found[0]), MARKUP)

    html = _TAG.sub(blank, html)
    return re.sub(r"&#?\w+;", lambda found: unescape(found[0]).ljust(len(found[0]), MARKUP), html)


def _passages(shown: str) -> Iterator[tuple[int, str]]:
    """Each with its offset. A paragraph goes on over its line ends, if it has sentences at all."""
    if "\n" in shown and not _STOP.search(shown):
        lines = shown.split("\n")
        goes_on = layout.runs_on([line.replace(MARKUP, "") for line in lines])
        shown = "".join(map(str.__add__, lines, ("\n" if on else _BREAK for on in goes_on)))
    for found in _PASSAGE.finditer(shown):
        yield found.start(), found[0].replace(_BREAK, "\n").rstrip(f" \r\n{MARKUP}")


def _hidden(found: re.Match[str]) -> str:
    return MARKUP * len(found[0])


def _emptied(found: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", " ", found[0])
