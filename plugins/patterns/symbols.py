"""The symbols of a trie, each a test that a token or a mention may pass.

Words, prefixes and suffixes are found by 64-bit hashes, for a whole vocabulary in one call.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from relsift.core import Symbols
from relsift.core.data.columns import Bools, Ints
from relsift.core.data.entity_types import nearest_type
from relsift.core.model.classes import Classes
from relsift.plugins.patterns.syntax import (
    ARC,
    SHAPES,
    Alternatives,
    Element,
    Entity,
    Like,
    Shape,
    Word,
)
from relsift.plugins.shared.compiled import Unsigned, kernel, unsigned
from relsift.plugins.shared.hashing import Hashes, bucket, code_points, mix

ANY_ENTITY, NOTHING = 0, 1  # the symbol of `<*>`, and one that no step reads
WHOLE, PREFIX, SUFFIX = range(3)
_ARC = ord(ARC)


class Parts(NamedTuple):
    """A chained hash table of the words and affixes that are asked for. Entries count from 1."""

    first: Unsigned  # [slots]
    following: Unsigned  # [entries + 1]
    hashes: Hashes
    symbols: Unsigned
    longest: Ints  # [kinds]


class SymbolTable:
    def __init__(self, symbols: Mapping[Element, int], classes: Classes) -> None:
        self.count, self.entities = len(symbols), dict[str, int]()
        self.others: list[tuple[Word | Shape, int]] = []  # shapes and infixes
        listed: list[tuple[int, int, Sequence[str]]] = []  # symbol, kind and texts
        for element, symbol in symbols.items():
            for option in element.options if type(element) is Alternatives else (element,):
                if type(option) is Word and not (option.open_start and option.open_end):
                    kind = SUFFIX if option.open_start else PREFIX if option.open_end else WHOLE
                    listed.append((symbol, kind, [option.text]))
                elif type(option) is Word or type(option) is Shape:
                    self.others.append((option, symbol))
                elif type(option) is Like:
                    listed.append((symbol, WHOLE, classes[option.name]))
                elif type(option) is Entity and option.type is not None:
                    self.entities[option.type] = symbol
        counts = [len(texts) for _, _, texts in listed]
        symbol_of, kinds = unsigned([row[:2] for row in listed]).reshape(-1, 2).T.repeat(counts, 1)
        self.parts = Parts(
            np.zeros(2 * len(kinds) + 1, np.uint32),
            np.zeros(len(kinds) + 1, np.uint32),
            np.zeros(len(kinds) + 1, np.uint64),
            unsigned(np.append(0, symbol_of)),
            np.zeros(3, np.int64),
        )
        texts = list(chain.from_iterable(row[2] for row in listed))
        _enter(*code_points(texts), unsigned(kinds), self.parts)

    def of_type(self, name: str) -> int:
        """The symbol of an entity type."""
        return self.entities.get(nearest_type(name, self.entities), NOTHING)

    def of_forms(self, forms: Symbols) -> tuple[Unsigned, Unsigned]:
        """The symbols of each name of some forms, name after name; and the names' offsets."""
        forms = forms.distinct()
        words, shape = forms.folded(), (len(self.others), len(forms))
        passed = np.array(list(self._others(forms, words)), bool).reshape(shape)
        others = unsigned([symbol for _, symbol in self.others])
        offsets, room = np.zeros(len(forms) + 1, np.uint32), 8 * len(forms)
        text = *code_points(words.names), words.ids
        while True:
            found, seen = np.empty(room, np.uint32), np.full(self.count, -1)
            room = _look_up(*text, self.parts, passed, others, seen, found, offsets)
            if room <= len(found):
                return found, offsets

    def _others(self, forms: Symbols, words: Symbols) -> Iterator[Bools]:
        shapes: dict[str, Bools] = {}
        for option, _ in self.others:
            if isinstance(option, Word):
                yield words.test(lambda word, text=option.text: text in word)  # type: ignore[misc]
            elif option.name in shapes:
                yield shapes[option.name]
            else:
                yield shapes.setdefault(option.name, having_shape(forms, option.name))


def having_shape(forms: Symbols, name: str) -> Bools:
    """Whether each form has one of the `SHAPES`."""
    if name != "year":
        return forms.test_shape(SHAPES[name])
    found = forms.test_shape(str.isdigit)
    found[found] = forms[found].compact().test(SHAPES[name])
    return found


@kernel
def _enter(letters: Ints, bounds: Ints, kinds: Unsigned, parts: Parts) -> None:
    for text in range(len(kinds)):
        start, stop, key = bounds[text], bounds[text + 1], mix(kinds[text], 0)
        for at in range(stop - start):
            key = mix(key, letters[stop - 1 - at if kinds[text] == SUFFIX else start + at])
        slot, entry = bucket(key, len(parts.first)), text + 1
        parts.hashes[entry], parts.following[entry] = key, parts.first[slot]
        parts.first[slot] = entry
        parts.longest[kinds[text]] = max(parts.longest[kinds[text]], stop - start)


@kernel
def _look_up(
    letters: Ints,
    bounds: Ints,
    words: Ints,
    parts: Parts,
    passed: Bools,
    others: Unsigned,
    seen: Ints,
    found: Unsigned,
    offsets: Unsigned,
) -> int:
    """Count the forms' symbols, and write those that fit. `passed` is [others, forms]."""
    first, following, hashes, symbols, longest = parts

    def add(form: int, symbol: int) -> None:
        if seen[symbol] != form:
            if offsets[form + 1] < len(found):
                found[offsets[form + 1]] = symbol
            seen[symbol], offsets[form + 1] = form, offsets[form + 1] + 1

    for form in range(len(words)):
        start, stop, offsets[form + 1] = bounds[words[form]], bounds[words[form] + 1], offsets[form]
        is_arc = stop > start and letters[start] == _ARC  # It has no suffix, infix or shape.
        for kind in range(SUFFIX if is_arc else SUFFIX + 1):
            key = mix(kind, 0)
            for size in range(min(stop - start, longest[kind]) + 1):
                if size:
                    key = mix(key, letters[stop - size if kind == SUFFIX else start + size - 1])
                if kind == WHOLE and size < stop - start:
                    continue
                entry = first[bucket(key, len(first))]
                while entry:
                    if hashes[entry] == key:
                        add(form, symbols[entry])
                    entry = following[entry]
        for other in range(0 if is_arc else len(others)):
            if passed[other, form]:
                add(form, others[other])
    return int(offsets[len(words)])
