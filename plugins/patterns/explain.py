"""One pattern on one candidate, in plain Python: which tokens it uses, or why it fails."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from relsift.core import Mention, Sentence
from relsift.core.data.entity_types import nearest_type, type_key
from relsift.core.data.text import fold
from relsift.plugins.patterns.segments import AFTER, BEFORE, BETWEEN, HEAD, TAIL, TYPES, readings
from relsift.plugins.patterns.syntax import (
    ANY,
    SHAPES,
    Alternatives,
    Element,
    Entity,
    Gap,
    Shape,
    Word,
)
from relsift.plugins.patterns.syntax import write as written

_WHERE = {
    BETWEEN: "between the arguments",
    BEFORE: "before the arguments, reading leftward",
    AFTER: "after the arguments",
    HEAD: "in $1",
    TAIL: "in $2",
}


def explain(pattern: str, sentence: Sentence, head: int, tail: int) -> list[int] | str:
    """The tokens that a surface pattern's words and entities match, or else why it fails.

    `head` and `tail` index the sentence's mentions. Raises `Malformed` for a bad pattern.

    >>> ada = Sentence("Ada has founded Acme".split(), [Mention(0, 1), Mention(3, 4)])
    >>> explain("$1 * found~ $2", ada, 0, 1)
    [2]
    >>> explain("$1 founded $2", ada, 0, 1)
    "between the arguments, 'founded' is wanted where the sentence has 'has'"
    """
    mentions = sentence.mentions or ()
    arguments = mentions[head], mentions[tail]
    left, right = sorted(arguments, key=lambda mention: mention.start)
    segments = dict(readings(pattern)).get(left is arguments[0])
    if segments is None:
        first, second = ("$1", "$2") if left is arguments[0] else ("$2", "$1")
        return f"the pattern has {second} first, but in the sentence {first} comes first"
    regions = {
        BETWEEN: range(left.end, right.start),
        BEFORE: range(left.start)[::-1],
        AFTER: range(right.end, len(sentence)),
        HEAD: range(arguments[0].start, arguments[0].end),
        TAIL: range(arguments[1].start, arguments[1].end),
    }
    used: list[int] = []
    for region, elements in segments:
        if region == TYPES:
            for number, (wanted, mention) in enumerate(zip(elements, arguments, strict=True), 1):
                if type(wanted) is Entity and not _is_of(mention, wanted):
                    return f"${number} is of type {mention.type}, not {wanted.type}"
            continue
        found = _cover(elements, regions[region], sentence)
        if isinstance(found, str):
            return f"{_WHERE[region]}, {found}"
        used += found
    return sorted(used)


def _cover(elements: Sequence[Element], tokens: range, sentence: Sentence) -> list[int] | str:
    def quote(start: int, stop: int) -> str:
        words = " ".join(sentence.forms[token] for token in sorted(tokens[start:stop]))
        return f"'{words}'" if tokens[start:stop] else "nothing more"

    ways: dict[int, list[int]] = {0: []}  # from how many tokens are read, to those that were used
    for element in elements:
        onward: dict[int, list[int]] = {}
        for read, used in ways.items():
            for size in _sizes(element, tokens[read:], sentence):
                taken = [] if type(element) is Gap else tokens[read : read + size]
                onward.setdefault(read + size, [*used, *taken])
        if not onward:
            there = quote(min(ways), len(tokens) if type(element) is Gap else max(ways) + 1)
            return f"'{written(element)}' is wanted where the sentence has {there}"
        ways = onward
    if len(tokens) in ways:
        return ways[len(tokens)]
    rest = quote(max(ways), len(tokens))
    if not elements:
        return f"the pattern has nothing where the sentence has {rest}"
    hint = f" ('{written(ANY)}' takes any number of tokens)" if type(elements[-1]) is Gap else ""
    return f"{rest} is left over beyond '{written(elements[-1])}'{hint}"


def _sizes(element: Element, tokens: range, sentence: Sentence) -> Iterator[int]:
    """How many of the next tokens the element can take."""
    if type(element) is Gap:
        yield from range(element.least, min(element.most, len(tokens)) + 1)
    elif type(element) is Entity:
        for mention in _outermost(sentence.mentions or ()):
            span = range(mention.start, mention.end)[:: tokens.step]
            if span == tokens[: len(span)] and _is_of(mention, element):
                yield len(span)
    elif tokens and _fits(element, sentence.forms[tokens[0]]):
        yield 1


def _is_of(mention: Mention, wanted: Entity) -> bool:
    key = wanted.type and type_key(wanted.type)
    return key is None or nearest_type(mention.type, [key]) == key


def _outermost(mentions: Sequence[Mention]) -> Iterator[Mention]:
    end = 0
    for mention in sorted(mentions, key=lambda each: (each.start, -each.end)):
        if mention.end > end:
            end = mention.end
            yield mention


def _fits(element: Element, form: str) -> bool:
    word = fold(form)
    match element:
        case Word(text, open_start=True, open_end=True):
            return text in word
        case Word(text, open_start=True):
            return word.endswith(text)
        case Word(text, open_end=True):
            return word.startswith(text)
        case Shape(name):
            return bool(SHAPES[name](form))
        case Alternatives(options):
            return any(_fits(option, form) for option in options)
    return element == Word(word)
