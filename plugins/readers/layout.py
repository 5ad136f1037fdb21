"""Which ends of lines a sentence runs on over, judged by the lines around each in its paragraph."""

import re
from collections.abc import Callable, Iterable

import numpy as np

from relsift.core.data.columns import Bools, Ints

FINISHED = re.compile(r"""[.!?…。！？।؟۔][\s"'”’»)」⁰¹²³⁴-⁹]*(\[\d+\])*$""")
_ITEM = re.compile(r"([-*•#>]+|\d{1,2}\))\s")
_STOP = re.compile(r"[.!?。！？।؟۔](?!\w)|[。！？]")
_DANGLING = re.compile(
    r"(,|\w[-‐‑\xad]|(^|\s)(an?|the|of|in|at|by|to|for|from|with|and|or|is|was|de|der|die|und|la))$"
)
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_NEIGHBOURS = 4  # lines on each side
_WIDE, _WIDEST = 60, 160  # columns


def runs_on(lines: list[str]) -> Bools:
    """[lines]: whether each one's passage goes on in the next line.

    Text is taken to be wrapped where sentences plainly run on. There, a line goes on if it is too
    full to have held the next word; so a heading, or a list of short lines, stands alone.
    """
    lines = [line.strip() for line in lines]
    after = [*lines[1:], ""]
    paragraph = np.cumsum([not line for line in lines])

    def flags(test: Callable[[str], object], texts: Iterable[str]) -> Bools:
        return np.fromiter(map(bool, map(test, texts)), bool, len(lines))

    def around(values: Ints | Bools) -> Ints:
        """[neighbours, lines], with 0 for a line of another paragraph."""
        rows = np.arange(len(lines)) + np.arange(-_NEIGHBOURS, _NEIGHBOURS + 1)[:, None]
        inside = (
            (rows >= 0) & (rows < len(lines)) & (paragraph.take(rows, mode="clip") == paragraph)
        )
        near: Ints = values.take(rows, mode="clip") * inside
        return near

    ends = [line[-20:] for line in lines]
    inner = flags(bool, lines) & flags(bool, after) & ~flags(_ITEM.match, after)
    unfinished = inner & ~flags(FINISHED.search, ends)
    if not unfinished.any():
        return unfinished
    size = np.array([_columns(line) for line in lines])
    reach = size + 1 + [len(line[:20].partition(" ")[0]) for line in after]
    widths = np.sort(around(size), axis=0)
    width = np.where(widths[-4] > 0, widths[-2], widths[-1])  # One long address does not count.
    full = inner & (reach > 0.75 * width) & (width <= _WIDEST)
    cased = around(flags(lambda line: line != line.lower(), lines)).any(axis=0)
    punctuated = np.bincount(paragraph, flags(_STOP.search, lines))[paragraph] > 0
    small = flags(lambda line: line[:20].partition(" ")[0].islower(), after) & cased
    plain = unfinished & (flags(_DANGLING.search, ends) | (small & (punctuated | (reach > width))))
    open_ends, shown = around(unfinished).sum(axis=0), around(plain).sum(axis=0)
    all_full = around(unfinished & (reach <= 0.9 * width)).sum(axis=0) == 0
    likely = all_full & punctuated & ((open_ends <= 2) | (width >= _WIDE) | ~cased)
    wrapped = (open_ends > 0) & ((4 * shown >= open_ends) | likely)
    joined: Bools = plain | (wrapped & full)
    return joined


def unwrapped(text: str) -> list[str]:
    """The passages of a paragraph that has line breaks, each with single spaces."""
    lines = [" ".join(line.split()) for line in text.split("\n")]
    if len(lines) > 1:
        ends = np.where(runs_on(lines), " ", "\n").tolist()
        lines = "".join(map(str.__add__, lines, ends)).split("\n")
    return list(filter(None, lines))


def raised(text: str) -> str:
    """A superscript as plain text has it, so that a footnote's mark does not join a name.

    >>> raised("12,13"), raised("th")
    ('¹²,¹³', 'th')
    """
    return text.translate(_RAISED) if re.fullmatch(r"[\d,–\s-]+", text) else text


def is_item(line: str) -> bool:
    """Whether a line starts with the mark of a list's item."""
    return bool(_ITEM.match(line.lstrip()))


def _columns(line: str) -> int:
    return len(line) if line.isascii() else len(line) + sum(char >= "\u2e80" for char in line)
