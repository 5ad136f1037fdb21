"""What a surface pattern asks of each region of a candidate's sentence.

The two arguments cut a sentence into regions. A *segment* is a region with the elements that must
cover it, and a pattern matches when all its segments do. The words before the arguments are read
leftward, so that every segment starts at an argument.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from relsift.core.data.columns import Ints
from relsift.core.data.tables import Mentions
from relsift.plugins.patterns.syntax import (
    ANY,
    DOWN,
    EITHER_ORDER,
    END,
    START,
    UP,
    Alternatives,
    Element,
    Entity,
    Gap,
    Like,
    Malformed,
    Shape,
    Sign,
    Variable,
    Word,
    parse,
)

TYPES, BETWEEN, BEFORE, AFTER, HEAD, TAIL = REGIONS = range(6)

Elements: TypeAlias = tuple[Element, ...]
Segment: TypeAlias = tuple[int, Elements]
Reading: TypeAlias = tuple[
    bool, list[Segment]
]  # whether $1 comes first, and the segments if it does

_FREE = (ANY,)
_IN_BRACKETS = {Word, Shape, Like, Alternatives, Gap}


def readings(pattern: str) -> list[Reading]:
    """One reading of a surface pattern or, if it has `&&`, one for each order of the arguments."""
    elements = parse(pattern)
    if Sign not in map(type, elements):
        return [_reading(elements)]
    if UP in elements or DOWN in elements:
        raise Malformed(
            f"'{pattern}' is a graph pattern, which matches on a parse",
            r"Use it in a model learned with pattern=graph, or write \<- and \-> for the tokens.",
        )
    if EITHER_ORDER not in elements:
        return [_reading(elements)]
    middle = elements.index(EITHER_ORDER)
    one, other = elements[:middle], elements[middle + 1 :]
    if Sign in map(type, one + other) or [*map(type, one)].count(Variable) != 1:
        raise Malformed(
            f"'{pattern}' cannot be read in either order",
            "Write && once, with an argument on each side and neither {start} nor {end}.",
        )
    return [_reading((*one, ANY, *other)), _reading((*other, ANY, *one))]


def _reading(elements: Elements) -> Reading:
    elements = _covering(elements)
    (left, first), (right, second) = [
        (place, each) for place, each in enumerate(elements) if type(each) is Variable
    ]
    head, tail = (first, second) if first.number == 1 else (second, first)
    segments = [
        (BETWEEN, elements[left + 1 : right]),
        (BEFORE, elements[:left][::-1]),
        (AFTER, elements[right + 1 :]),
    ]
    segments = [segment for segment in segments if segment[1] != _FREE]
    if head.type is not None or tail.type is not None:
        segments.insert(0, (TYPES, (Entity(head.type), Entity(tail.type))))
    if head.words or tail.words:
        segments.extend(_conditions(head, tail))
    return first is head, segments


def _conditions(head: Variable, tail: Variable) -> Iterator[Segment]:
    for region, argument in ((HEAD, head), (TAIL, tail)):
        if argument.words:
            words = _covering(argument.words)
            if not _IN_BRACKETS.issuperset(map(type, words)):
                raise Malformed(
                    f"the brackets of ${argument.number} hold an argument or an entity",
                    "Put only words, classes and gaps in them.",
                )
            yield region, words


def _covering(elements: Elements) -> Elements:
    """Elements that may match anywhere, as elements that must match the whole."""
    elements = elements[1:] if elements[0] == START else (ANY, *elements)
    elements = elements[:-1] if elements[-1:] == (END,) else (*elements, ANY)
    if Sign in map(type, elements):
        sign = next(each.text for each in elements if type(each) is Sign)
        raise Malformed(
            f"'{sign}' is out of place",
            "{start} comes first and {end} last, in a pattern or in an argument's brackets.",
        )
    return elements


def outermost(mentions: Mentions) -> Ints:
    """The rows of the mentions that lie inside no other: those that `<TYPE>` can stand for."""
    order = np.lexsort((-mentions.end, mentions.start, mentions.sentence))
    end = (mentions.sentence[order].astype(np.int64) << 32) + mentions.end[order]
    return order[np.diff(np.maximum.accumulate(end), prepend=-1) > 0]
