"""The pattern language: from text to typed elements, and from any token to its literal.

`docs/patterns.md` is its manual.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import TypeAlias, TypeVar
from unicodedata import category

from msgspec import Struct

from relsift.core import BadPattern
from relsift.core.data.corpus import MAX_TOKENS
from relsift.core.data.text import fold
from relsift.core.model.classes import CLASS_NAME, Classes, classes_in

Parsed = TypeVar("Parsed")

# The narrower come first.
SHAPES: dict[str, Callable[[str], object]] = {
    "year": re.compile(r"1\d\d\d|20\d\d").fullmatch,
    "number": re.compile(r"[-+.]?\d[\d.,:/-]*").fullmatch,
    "uppercase": lambda form: len(form) > 1 and form.isupper(),
    "capitalised": lambda form: form[:1].isupper(),
    "lowercase": str.islower,
    "punctuation": lambda form: not form.isalnum() and {category(c)[0] for c in form} == {"P"},
}


class Word(Struct, frozen=True):
    """`founded`; with an open end `found~`, with an open start `~ing`. The text is folded."""

    text: str
    open_start: bool = False
    open_end: bool = False


class Shape(Struct, frozen=True):
    """`{number}`: a token of one of the `SHAPES`."""

    name: str


class Like(Struct, frozen=True):
    """`{like:city,town}`: a word of the class that the model lists under this name."""

    name: str


class Alternatives(Struct, frozen=True):
    """`in|at`"""

    options: tuple[Word | Shape | Like, ...]


class Gap(Struct, frozen=True):
    """`*`, `**` or `*{2,5}`"""

    least: int
    most: int


class Entity(Struct, frozen=True):
    """`<PER>`, or `<*>` for a mention of any type."""

    type: str | None


class Variable(Struct, frozen=True):
    """`$1`, `$2:ORG` or `$2:ORG[university of]`"""

    number: int
    type: str | None = None
    words: tuple[Element, ...] = ()


class Sign(Struct, frozen=True):
    """An element that stands for no token."""

    text: str


Element: TypeAlias = Word | Shape | Like | Alternatives | Gap | Entity | Variable | Sign

STAR, ANY = Gap(1, 4), Gap(0, MAX_TOKENS)
START, END, EITHER_ORDER = Sign("{start}"), Sign("{end}"), Sign("&&")
UP, DOWN = Sign("<-"), Sign("->")
PATH = "{path}"  # What follows it describes the tree; see `conditions.py`.
ARC = "\0"  # starts the token that stands for an arc of a path, which is no word

_FIXED: dict[str, Element] = {"*": STAR, "**": ANY, "<*>": Entity(None)}
_FIXED |= {sign.text: sign for sign in (START, END, EITHER_ORDER, UP, DOWN)}
# The search for a closing bracket ends at the next argument, or it would take quadratic time.
_ARGUMENT = r"\$([12])(?::((?:\\.|[^\s\\\[])+))?(?:\[((?:\\.|(?!\s\$[12])[^\\\]])*)\])?"
_ONE_ARGUMENT = re.compile(_ARGUMENT, re.DOTALL)
_TYPED = re.compile(r"(?<!\S)(?:\$[12]:((?:\\.|[^\s\\\[])+)|<(?!-)(\S+)>(?!\S))")
_AFFIXED = re.compile(r"(~?)((?:\\.|[^\\])+?)(~?)", re.DOTALL)
_PIECE = re.compile(rf"({_ARGUMENT}(?!\S)|(?:\\.|\S)+)", re.DOTALL)
_RESERVED = re.compile(r"\*.*|\$(\d|(?i:arg)).*|<.+>|\{.+\}|<-|->|&&", re.DOTALL)
_LETTERS = {"s": " ", "t": "\t", "n": "\n", "r": "\r", "e": ""}
_ESCAPES = {char: "\\" + letter for letter, char in _LETTERS.items()}
_UNSAFE = re.compile(r"[\\|~\]\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")


class Malformed(ValueError):
    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(problem, remedy)
        self.problem, self.remedy = problem, remedy


def literal(token: str) -> str:
    r"""The element that matches this token, whatever is in it.

    >>> print(*map(literal, ["of", "$", "*", "$1", "New York", ""]))
    of $ \* \$1 New\sYork \e
    """
    if token.isalnum():
        return token
    escaped = _UNSAFE.sub(_escape, token) or _ESCAPES[""]
    is_syntax = _RESERVED.fullmatch(escaped) or escaped.startswith((UP.text, DOWN.text))
    return "\\" + escaped if is_syntax else escaped


def type_name(name: str) -> str:
    """An entity type as it is written in `$1:TYPE` and `<TYPE>`."""
    return literal(name).replace("[", "\\[")


def formula_safe(pattern: str) -> str:
    """The same pattern, with no first character that a spreadsheet would act on."""
    return "\\" + pattern if pattern[0] in "=+-@'\"" else pattern


def split(pattern: str) -> list[str]:
    """The text of each element."""
    if "\\" not in pattern and "[" not in pattern:
        return pattern.split()
    return [found[0] for found in _PIECE.findall(pattern)]


def is_graph(pattern: str) -> bool:
    """Whether it is written as a graph pattern: with arrows, and without `{path}`."""
    pieces = split(pattern)
    return PATH not in pieces and (UP.text in pieces or DOWN.text in pieces)


def parse(pattern: str) -> tuple[Element, ...]:
    """The elements of a surface or graph pattern. Raises `Malformed`.

    >>> parse("$1:PER * found~ $2")[:2]
    (Variable(number=1, type='per', words=()), Gap(least=1, most=4))
    """
    if PATH in (pieces := split(pattern)):
        raise Malformed(
            f"'{pattern}' has a condition on the tree, and needs a parse",
            rf"Use it in a model learned with pattern=mixed, or write \{PATH} for the token.",
        )
    elements = tuple(map(_element, pieces))
    if [each.number for each in elements if type(each) is Variable] not in ([1, 2], [2, 1]):
        raise Malformed(
            f"the pattern '{pattern}' does not have $1 and $2 once each",
            "Write both arguments, as in '$1 founded $2'; in a shell, use single quotes.",
        )
    return elements


def types_in(patterns: Sequence[str]) -> set[str]:
    """The entity types that some patterns name, folded."""
    found = set(_TYPED.findall(" ".join(patterns)))
    return {_unescape(after or within) for after, within in found} - {"*"}


def spelled_out(pattern: str, classes: Classes) -> str:
    """The same pattern with these classes as alternatives, so that it needs no list of words.

    >>> spelled_out("$1 {like:buy} $2", {"{like:buy}": ["bought", "got"]})
    '$1 bought|got $2'
    """
    for name in classes_in([pattern], classes):
        pattern = formula_safe(pattern.replace(name, "|".join(map(literal, classes[name]))))
    return pattern


def write(*elements: Element) -> str:
    """The inverse of `parse`, but for case."""
    return formula_safe(" ".join(map(_text, elements)))


def parse_each(patterns: Sequence[str], read: Callable[[str], Parsed]) -> Iterator[Parsed]:
    """`read` of every pattern, for a `compile` method: a failure says which one it was."""
    for index, pattern in enumerate(patterns):
        try:
            yield read(pattern)
        except Malformed as error:
            raise BadPattern(index, error.problem, error.remedy) from None


@lru_cache(maxsize=1 << 17)
def _element(piece: str) -> Element:
    if piece in _FIXED:
        return _FIXED[piece]
    if piece[0] == "$" and (found := _ONE_ARGUMENT.fullmatch(piece)):
        number, kind, inside = found.groups()
        words = tuple(map(_element, split(inside or "")))
        if inside is not None and not words:
            raise Malformed(f"'{piece}' has empty brackets", "Put a word in them, or drop them.")
        return Variable(int(number), kind and _unescape(kind), words)
    if piece[0] == "*" and (found := re.fullmatch(r"\*\{(\d{1,3})(,(\d{1,3})?)?\}", piece)):
        gap = Gap(int(found[1]), int(found[3] or (ANY.most if found[2] else found[1])))
        if gap.least > gap.most:
            remedy = f"Put the smaller number first; a sentence has at most {MAX_TOKENS} tokens."
            raise Malformed(f"no gap fits '{piece}'", remedy)
        return gap
    if piece[0] == "<" and (found := re.fullmatch(r"<((?:\\.|[^\\|])+)>", piece, re.DOTALL)):
        return Entity(_unescape(found[1]))
    options = re.findall(r"(?:\\.?|[^\\|])+", piece, re.DOTALL) if "|" in piece else []
    if options and "|".join(options) != piece:
        raise Malformed(f"'{piece}' has an empty alternative", r"Write 'in|at', or '\|' for a bar.")
    return Alternatives(tuple(map(_token, options))) if len(options) > 1 else _token(piece)


def _token(piece: str) -> Word | Shape | Like:
    if piece.isalnum():
        return Word(fold(piece))
    if piece[0] + piece[-1] == "{}" and piece[1:-1] in SHAPES:
        return Shape(piece[1:-1])
    if CLASS_NAME.fullmatch(piece):
        return Like(piece)
    if _RESERVED.fullmatch(piece):
        known = {
            "$": "The arguments are $1 and $2, as in '$1:PER[dr.] , $2', with spaces around them",
            "*": "The gaps are *, ** and *{2,5}",
            "{": "The classes are " + ", ".join(f"{{{name}}}" for name in [*SHAPES, "like:WORD"]),
        }.get(piece[0], "Only words and classes can be alternatives")
        raise Malformed(f"'{piece}' means nothing here", f"{known}. For the token, write \\{piece}")
    if not piece.strip("~"):
        return Word(piece)
    found = _AFFIXED.fullmatch(piece)
    if not found:
        raise Malformed(f"'{piece}' ends in a backslash", r"Write \\ for a backslash.")
    return Word(_unescape(found[2]), bool(found[1]), bool(found[3]))


def _text(element: Element) -> str:
    match element:
        case Word(text, open_start, open_end):
            return "~" * open_start + literal(text) + "~" * open_end
        case Shape(name):
            return f"{{{name}}}"
        case Like(name):
            return name
        case Alternatives(options):
            return "|".join(map(_text, options))
        case Gap(least, most):
            bounds = least if least == most else f"{least},{'' if most == ANY.most else most}"
            return "*" if element == STAR else "**" if element == ANY else f"*{{{bounds}}}"
        case Entity(kind):
            return f"<{'*' if kind is None else type_name(kind)}>"
        case Variable(number, kind, words):
            typed = "" if kind is None else ":" + type_name(kind)
            return f"${number}{typed}" + (f"[{' '.join(map(_text, words))}]" if words else "")
        case Sign(text):
            return text


def _escape(found: re.Match[str]) -> str:
    char = found[0]
    return _ESCAPES.get(char) or ("\\" + char if char in "\\|~]" else f"\\u{ord(char):04x}")


def _unescape(text: str) -> str:
    def meant(found: re.Match[str]) -> str:
        return chr(int(found[1], 16)) if found[1] else _LETTERS.get(found[2], found[2])

    if "\\" in text:
        text = re.sub(r"\\(?:u([0-9a-fA-F]{4})|(.))", meant, text, flags=re.DOTALL)
    return fold(text)
