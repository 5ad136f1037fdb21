"""RelationFactory's pattern files (Roth et al. 2014): `per:title $ARG1 , the $ARG2` a line."""

import re
from collections.abc import Iterator
from itertools import product

import numpy as np

from relsift.core import Rules, Source, Symbols, UserError
from relsift.core.data.columns import strings
from relsift.core.io.sources import AnyPath
from relsift.plugins.annotators.english import ABBREVIATIONS
from relsift.plugins.annotators.tokens.words import split
from relsift.plugins.patterns.syntax import formula_safe, literal

_ARGUMENT = re.compile(r"(\$ARG[012])")


def recognises(path: AnyPath) -> bool:
    """Whether a file has patterns in RelationFactory's spelling."""
    source = Source(path)
    try:
        return bool(re.search(rb"(?m)^[^#\s]\S*[ \t].*\$ARG[012]", source.head))
    finally:
        source.close()


def read_relationfactory(path: AnyPath) -> tuple[Rules, list[int]]:
    """The rules, which always fire, and the line of each. A line may give several rules."""
    rows: dict[tuple[str, str], int] = {}
    for line, text in Source(path).lines():
        if not text.strip() or text.lstrip().startswith("#"):
            continue
        # The authors' own file lacks a dollar sign in one place.
        relation, *chunks = re.sub(r"(?<= )(?=ARG[012]\b)", "$", text).split()
        elements = [element for chunk in chunks for element in _elements(chunk)]
        arguments = sorted(filter(_ARGUMENT.fullmatch, elements))
        if arguments not in (["$ARG1", "$ARG2"], ["$ARG0", "$ARG0"]):
            problem = "a pattern needs $ARG1 and $ARG2 once each, or $ARG0 twice"
            raise UserError(problem, "Write, for one: per:title $ARG1 , the $ARG2", path, line)
        for pattern in _spellings(elements):
            rows.setdefault((relation, pattern), line)
    if not rows:
        raise UserError("the file holds no patterns", "Add one.", path)
    unknown, blank = np.full(len(rows), np.nan), strings([""] * len(rows))
    rules = Rules(
        relation=Symbols.of(relation for relation, _ in rows),
        pattern=strings(pattern for _, pattern in rows),
        types=blank,
        weight=unknown,
        support=np.zeros(len(rows), np.int64),
        precision=unknown,
        example=blank,
    )
    return rules, list(rows.values())


def _elements(chunk: str) -> Iterator[str]:
    """Cut as text is cut, since the files have such chunks as `$ARG1's` and `$ARG2-born`."""
    for piece in _ARGUMENT.split(chunk):
        if piece == "*" or _ARGUMENT.fullmatch(piece):
            yield piece
        else:
            yield from map(literal, split(piece.replace("\\*", "*"), ABBREVIATIONS))


def _spellings(elements: list[str]) -> Iterator[str]:
    """`the` may precede an argument, and a symmetric relation holds both ways."""
    places = [at for at, element in enumerate(elements) if _ARGUMENT.fullmatch(element)]
    numbers = "".join(elements[at][-1] for at in places)
    articles = [("", "the ") if at and elements[at - 1] != "the" else ("",) for at in places]
    for order, *before in product(["12", "21"] if numbers == "00" else [numbers], *articles):
        spelled = list(elements)
        for at, number, article in zip(places, order, before, strict=True):
            spelled[at] = f"{article}${number}"
        yield formula_safe(" ".join(spelled))
