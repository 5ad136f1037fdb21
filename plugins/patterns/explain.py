"""One pattern on one candidate, in plain Python: which tokens it uses, or why it fails."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from relsift.core import Mention, Sentence
from relsift.core.data.entity_types import nearest_type, type_key
from relsift.core.data.text import fold
from relsift.core.model.classes import NO_CLASSES, Classes
from relsift.plugins.patterns.conditions import parts_of, path_readings
from relsift.plugins.patterns.segments import (
    AFTER,
    BEFORE,
    BETWEEN,
    HEAD,
    TAIL,
    TYPES,
    Reading,
    readings,
)
from relsift.plugins.patterns.syntax import (
    ANY,
    ARC,
    SHAPES,
    Alternatives,
    Element,
    Entity,
    Gap,
    Like,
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


def explain(
    pattern: str, sentence: Sentence, head: int, tail: int, classes: Classes = NO_CLASSES
) -> list[int] | str:
    """The tokens that a pattern's words and entities match, or else why it fails.

    `head` and `tail` index the sentence's mentions, and `{path}` needs its `heads`.
    Raises `Malformed` for a bad pattern.

    >>> ada = Sentence("Ada has founded Acme".split(), [Mention(0, 1), Mention(3, 4)])
    >>> explain("$1 * found~ $2", ada, 0, 1)
    [2]
    >>> explain("$1 founded $2", ada, 0, 1)
    "between the arguments, 'founded' is wanted where the sentence has 'has'"
    """
    surface, condition = parts_of(pattern)
    used = (
        _explain(readings(surface), sentence, head, tail, classes)
        if surface or not condition
        else []
    )
    if isinstance(used, str) or not condition:
        return used
    path, tokens = _path(sentence, head, tail)
    found = _explain(path_readings(condition), path, 0, 1, classes)
    if not isinstance(found, str):
        return sorted({*used, *(tokens[place] for place in found)} - {-1})
    if found.startswith(_WHERE[BETWEEN]):
        return f"the path is '{' '.join(form.removeprefix(ARC) for form in path.forms)}'"
    return found


def _path(sentence: Sentence, head: int, tail: int) -> tuple[Sentence, list[int]]:
    """The shortest path as `conditions` writes it out, and the token at each place, or -1."""
    if sentence.heads is None:
        raise ValueError("a condition on the path needs a sentence with heads")
    heads, mentions = sentence.heads, sentence.mentions or ()
    one, other = (range(mentions[n].start, mentions[n].end) for n in (head, tail))

    def ancestry(token: int) -> list[int]:
        return [token, *ancestry(heads[token] - 1)] if token >= 0 else []

    def between(source: int, target: int) -> list[int]:
        up, down = ancestry(source), ancestry(target)
        shared = len({*up} & {*down})
        path = [*up[: len(up) - shared + 1], *reversed(down[: len(down) - shared])]
        path = path[max(place for place, token in enumerate(path) if token in one) :]
        return path[: min(place for place, token in enumerate(path) if token in other) + 1]

    tops = ([token for token in span if heads[token] - 1 not in span] for span in (one, other))
    path = min((between(*ends) for ends in product(*tops)), key=len)
    left, right, step = (one, other, 1) if one.start < other.start else (other, one, -1)
    tokens, forms = [*left], [sentence.forms[token] for token in left]
    for source, target in pairwise(path[::step]):
        arrow, dependent = ("<-", source) if heads[source] - 1 == target else ("->", target)
        words = right if target in right else [target]
        tokens += [-1, *words]
        forms.append(ARC + arrow + (sentence.deprels[dependent] if sentence.deprels else ""))
        forms += (sentence.forms[token] for token in words)
    spans = [(0, len(left)), (len(forms) - len(right), len(forms))][::step]
    marked = [Mention(*span, mentions[n].type) for span, n in zip(spans, (head, tail), strict=True)]
    marked += (
        Mention(place, place + 1, mention.type)
        for mention in _outermost(mentions)
        for place in range(len(left), len(forms) - len(right))
        if mention.start <= tokens[place] < mention.end
    )
    return Sentence(forms, marked), tokens


def _explain(
    found_readings: list[Reading], sentence: Sentence, head: int, tail: int, classes: Classes
) -> list[int] | str:
    mentions = sentence.mentions or ()
    arguments = mentions[head], mentions[tail]
    left, right = sorted(arguments, key=lambda mention: mention.start)
    segments = dict(found_readings).get(left is arguments[0])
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
        found = _cover(elements, regions[region], sentence, classes)
        if isinstance(found, str):
            return f"{_WHERE[region]}, {found}"
        used += found
    return sorted(used)


def _cover(
    elements: Sequence[Element], tokens: range, sentence: Sentence, classes: Classes
) -> list[int] | str:
    def quote(start: int, stop: int) -> str:
        words = " ".join(sentence.forms[token] for token in sorted(tokens[start:stop]))
        return f"'{words}'" if tokens[start:stop] else "nothing more"

    ways: dict[int, list[int]] = {0: []}  # from how many tokens are read, to those that were used
    for element in elements:
        onward: dict[int, list[int]] = {}
        for read, used in ways.items():
            for size in _sizes(element, tokens[read:], sentence, classes):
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


def _sizes(element: Element, tokens: range, sentence: Sentence, classes: Classes) -> Iterator[int]:
    """How many of the next tokens the element can take."""
    if type(element) is Gap:
        yield from range(element.least, min(element.most, len(tokens)) + 1)
    elif type(element) is Entity:
        for mention in _outermost(sentence.mentions or ()):
            span = range(mention.start, mention.end)[:: tokens.step]
            if span == tokens[: len(span)] and _is_of(mention, element):
                yield len(span)
    elif tokens and _fits(element, sentence.forms[tokens[0]], classes):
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


def _fits(element: Element, form: str, classes: Classes) -> bool:
    word = fold(form)
    match element:
        case Word(open_start=True) | Shape() if word.startswith(ARC):
            return False
        case Like(name):
            return word in classes.get(name, ())
        case Word(text, open_start=True, open_end=True):
            return text in word
        case Word(text, open_start=True):
            return word.endswith(text)
        case Word(text, open_end=True):
            return word.startswith(text)
        case Shape(name):
            return bool(SHAPES[name](form))
        case Alternatives(options):
            return any(_fits(option, form, classes) for option in options)
    return element == Word(word)
