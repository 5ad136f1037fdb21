"""How patterns read: which are twins that can be written as one, and which a person would write."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np

from relsift.core import Corpus
from relsift.core.data.columns import Floats
from relsift.core.model.classes import NO_CLASSES, Classes, naming_words
from relsift.core.model.rules import Wording
from relsift.plugins.patterns.classes import english_vectors
from relsift.plugins.patterns.syntax import (
    ANY,
    EITHER_ORDER,
    Gap,
    formula_safe,
    literal,
    parse,
    split,
)
from relsift.plugins.shared.languages import is_english

_ARGUMENT = re.compile(r"(\$[12](?::(?:\\.|[^\s\\\[])+)?\[)(.*)\]", re.DOTALL)
_PLAIN_STEM = re.compile(r"\w[^\\]*~")
_KINDS = re.compile(
    r"(?P<arc>(<-|->).*)|(?P<like>\{like:.*)|(?P<edge>\{(start|end)\})|(?P<path>\{path\})"
    r"|(?P<shape>\{.+\})|(?P<suffix>~.+)|(?P<stem>.*[^\\]~)|(?P<gap>\*\*?)|(?P<count>\*.*)"
    r"|(?P<either>&&)|(?P<entity><.+>)|(?P<argument>\$[12].*)|(?P<closing>\])"
    r"|(?P<word>.*\w.*)|(?P<sign>.*)",
    re.DOTALL,
)
# The kinds of element that may be alternatives of each other.
_TWINS = {"word": "word", "stem": "word", "sign": "word", "like": "like", "arc": "arc"}
_ODDNESS = {"suffix": 8, "shape": 4, "like": 1, "stem": 2, "count": 0.5, "either": 1, "path": 1}
_ODDNESS |= {"arc": 0.5, "edge": 0.2, "gap": 0.2, "entity": 0.2}
_IN_ARGUMENT = {"word": 1, "sign": 3, "stem": 9, "suffix": 6}  # further points
_OUTSIDE = 3  # for a word that need not lie between the arguments
_NAME = 8  # for a word that mostly has a capital
_SHORT_STEM = 2  # for one of four letters
_NEAR = 12  # tokens. A pattern with no word has a point for each more that its gaps may take.
_SMALL_CLASS = 64  # words; each doubling of that is a point


class SurfaceWording(Wording):
    """For surface patterns, and conditions on the path, that were proposed from a corpus."""

    def __init__(self, corpus: Corpus, language: str = "", classes: Classes = NO_CLASSES) -> None:
        self.corpus, self.language, self.classes = corpus, language, classes
        self._oddness: dict[str, float] = {}

    def frames(self, pattern: str) -> list[tuple[tuple[str, ...], str]]:
        return _frames(pattern)

    def merge(self, twins: Sequence[str]) -> str:
        places = zip(*map(_pieces, twins), strict=True)
        pieces = ["|".join(self._plainly([*dict.fromkeys(options)])) for options in places]
        merged = ""
        for before, piece in zip(["", *pieces], pieces, strict=False):
            is_joined = not before or piece == "]" or _opens(before)
            merged += piece if is_joined else " " + piece
        return formula_safe(merged)

    def oddness(self, pattern: str) -> float:
        if pattern not in self._oddness:
            self._oddness[pattern] = self._points(pattern)
        return self._oddness[pattern]

    def _plainly(self, options: list[str]) -> Iterator[str]:
        """Without the words that a stem covers, and with each stem as long as the corpus allows."""
        stems = [each[:-1] for each in options if _PLAIN_STEM.fullmatch(each)]
        for option in options:
            covering = [stem for stem in stems if option.startswith(stem)]
            if not covering:
                yield option
            elif covering == [option[:-1]] and option.endswith("~"):
                words = [word for word in self.corpus.words.names if word.startswith(option[:-1])]
                longest = os.path.commonprefix(words)  # noqa: RUF071  These are words, not paths.
                yield f"{literal(longest)}~" if words else option

    def _points(self, pattern: str) -> float:
        oddness, arguments, inside, worded, reach = 0.0, 0, False, False, 0
        for piece in (pieces := _pieces(pattern)):
            kind = _kind(piece)
            oddness += _ODDNESS.get(kind, 0) + inside * _IN_ARGUMENT.get(kind, 0)
            if kind in _TWINS:
                oddness += _OUTSIDE * (not inside and (arguments != 1 or "&&" in pieces))
                oddness += _NAME * (self._word(piece) in self._names)
                worded |= kind != "sign"
            if kind in ("gap", "count", "either") and not inside:
                reach += _longest(piece)
            oddness += _SHORT_STEM * (kind == "stem" and len(piece) < 6)
            if kind == "like":
                oddness += max(0, math.log2(len(self.classes[piece]) / _SMALL_CLASS))
            arguments += kind == "argument"
            inside = _opens(piece) or (inside and kind != "closing")
        return oddness + (0 if worded else 1 + max(0, min(reach, 40) - _NEAR))

    def size(self, word: str) -> int:
        return len(naming_words(word)) if _kind(word) == "like" else 1

    def vectors(self, words: Sequence[str]) -> Floats:
        if not is_english(self.language):
            return super().vectors(words)
        return english_vectors([self._word(piece) for piece in words])

    def _word(self, piece: str) -> str:
        """The commonest word of a stem or a class."""
        if _kind(piece) == "like":
            return naming_words(piece)[0]
        return self._completions.get(piece, piece)

    @cached_property
    def _completions(self) -> dict[str, str]:
        rarest_first = reversed(self.corpus.words.counter().most_common())
        return {f"{word[:letters]}~": word for word, _ in rarest_first for letters in (4, 5)}

    @cached_property
    def _names(self) -> set[str]:
        words, capital = self.corpus.words, self.corpus.tokens.form.test(lambda f: f[:1].isupper())
        mostly = words[capital].counts() > 0.9 * words.counts()
        return {words.names[row] for row in np.flatnonzero(mostly).tolist()}


@lru_cache(maxsize=1 << 14)
def _frames(pattern: str) -> list[tuple[tuple[str, ...], str]]:
    pieces = _pieces(pattern)
    return [  # No piece has a space in it, so none can pass for the blank.
        ((*pieces[:place], " " + _TWINS[kind], *pieces[place + 1 :]), piece)
        for place, piece in enumerate(pieces)
        if (kind := _kind(piece)) in _TWINS
    ]


@lru_cache(maxsize=1 << 14)
def _pieces(pattern: str) -> tuple[str, ...]:
    """The text of each element, with an argument's brackets taken apart."""

    def taken_apart(piece: str) -> Iterator[str]:
        if found := _ARGUMENT.fullmatch(piece):
            yield from (found[1], *split(found[2]), "]")
        else:
            yield r"\]" if piece == "]" else piece

    return tuple(part for piece in split(pattern) for part in taken_apart(piece))


@lru_cache(maxsize=1 << 16)
def _kind(piece: str) -> str:
    found = _KINDS.fullmatch(piece)
    assert found and found.lastgroup
    return found.lastgroup


@lru_cache(maxsize=256)
def _longest(gap: str) -> int:
    """The most tokens that a gap takes."""
    element = ANY if gap == EITHER_ORDER.text else parse(f"$1 {gap} $2")[1]
    return element.most if type(element) is Gap else 0


def _opens(piece: str) -> bool:
    return piece.endswith("[") and _kind(piece) == "argument"
