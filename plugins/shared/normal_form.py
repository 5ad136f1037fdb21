"""Text without what typesetting added to it, and the way back to offsets in the original.

Invisible characters, a terminal's colours and the marks of footnotes go, all hyphens become `-`,
ligatures are spelled out, and a word that a line's end divided is joined.
"""

import re
from typing import NamedTuple

import numpy as np
import regex

from relsift.core.data.columns import Ints
from relsift.core.data.text import MARKUP, NORMAL
from relsift.plugins.shared.english.vocabulary import english_vocabulary

_RAISED = "⁰¹²³⁴-⁹"
_LINE_END = r"[ \t]*(?:\r\n?|\n)[ \t]*"
_TYPESET = re.compile(
    rf"(?P<divided>[-\u2010\u2011\xad]{_LINE_END})"
    rf"|(?P<note>[{_RAISED}†‡]{{1,40}}(?:[,˒–-][{_RAISED}]{{1,9}}){{0,40}}"
    rf"|\[(?:\d{{1,3}}(?:[,–-] ?\d{{1,3}})*|[a-z]|note \d\d?|citation needed)\])"
    rf"|(?P<joiner>[\u200c\u200d])|{MARKUP}+|[{''.join(NORMAL)}®™]|\x1b\[[\d;]*m"
)
_ANY_SIGN = re.compile(  # One class comes first, which is scanned for quickly.
    rf"[-\[\x1b\u200c\u200d{_RAISED}†‡®™{''.join(NORMAL)}](?:(?<!-)|[ \t]*[\r\n])"
)
_BEFORE = regex.compile(r"(?r)[\p{L}\p{M}\d]{1,40}")
_AFTER = regex.compile(r"[\p{L}\p{M}\d]{1,40}")
_CONJUNCTIONS = ("and", "or", "to", "und", "oder", "bis")  # as in "pre- and post-war"
_COMMON = 20_000  # Words of a better rank are unlikely to be mere syllables.


class NormalForm(NamedTuple):
    text: str
    places: Ints  # in `text`, from each of which on the original is further ahead
    shifts: Ints  # [places + 1]: by how much

    def original(self, start: Ints, end: Ints) -> tuple[Ints, Ints]:
        """The spans of the original that some spans of the normal text came from."""
        if not len(self.places):
            return start, end
        first, last = (np.searchsorted(self.places, at, "right") for at in (start, end - 1))
        return start + self.shifts[first], end + self.shifts[last]


def normal_form(text: str, english: bool) -> NormalForm:
    r"""Normalise a text. Where it is English, its words tell a compound from a divided word.

    >>> normal_form("Copen-\nhagen² is heparin\u2011free", english=True).text
    'Copenhagen is heparin-free'
    """
    pieces, places, shifts, done = list[str](), [], [0], 0
    for sign in _ANY_SIGN.finditer(text):
        found = _TYPESET.match(text, sign.start()) if sign.start() >= done else None
        if found and (new := _replacement(found, english)) is not None:
            pieces += text[done : found.start()], new
            places.append(found.start() - shifts[-1] + bool(new))
            shifts.append(shifts[-1] + len(found[0]) - len(new))
            done = found.end()
    return NormalForm("".join([*pieces, text[done:]]), np.array(places), np.array(shifts))


def _replacement(found: re.Match[str], english: bool) -> str | None:
    if not found.lastgroup:
        return NORMAL.get(found[0], "")
    text, (start, end) = found.string, found.span()
    before, after = _BEFORE.match(text, max(start - 40, 0), start), _AFTER.match(text, end)
    left, right = before[0] if before else "", after[0] if after else ""
    if found.lastgroup == "joiner":  # In some scripts it is part of the spelling.
        return "" if (left or right) and (left + right).isascii() else None
    if found.lastgroup == "note":  # Unlike those of m² and 10³, it follows a word or a stop.
        follows = len(left) > 2 if left else text[start - 1 : start] in (*'.,;:!?)]"”’',)
        return "" if follows and not right and (not left.isdigit() or len(left) == 4) else None
    if not (left and right) or right in _CONJUNCTIONS:
        return None
    return "-" if found[0][0] != "\xad" and is_compound(left, right, english) else ""


def is_compound(left: str, right: str, english: bool) -> bool:
    """Whether a word that a line's end divides keeps its hyphen."""
    word = left + right
    if not (word.isupper() or word[1:].islower()) or not word.isalpha():
        return True
    if not english:
        return False
    words = english_vocabulary()
    joined, hyphenated = words.rank(word), words.rank(f"{left}-{right}")
    if joined != hyphenated:
        return hyphenated < joined
    return (
        min(len(left), len(right)) > 2
        and words.rank(left) < len(words)
        and words.rank(right) < _COMMON
    )
