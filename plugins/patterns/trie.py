"""Surface patterns merged into one trie, as the arrays that the matcher's kernel walks."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from relsift.core import BadPattern
from relsift.core.data.columns import offsets_of
from relsift.core.data.entity_types import nearest_type, type_key
from relsift.core.data.text import fold
from relsift.core.model.classes import Classes, naming_words
from relsift.plugins.patterns.classes import neighbours
from relsift.plugins.patterns.segments import REGIONS, Reading
from relsift.plugins.patterns.syntax import (
    ANY,
    ARC,
    END,
    SHAPES,
    Alternatives,
    Element,
    Entity,
    Gap,
    Like,
    Shape,
    Word,
    parse_each,
)
from relsift.plugins.shared.compiled import Unsigned

STAY, ACCEPT = len(REGIONS), len(REGIONS) + 1
ANY_ENTITY, NOTHING = 0, 1  # the symbol of `<*>`, and one that no step reads
_NO_GAP = Gap(0, 0)


class Trie(NamedTuple):
    """Nodes 0 and 1 are the roots, for candidates with $2 first and with $1 first.

    A *step* reads a token or a mention that has some symbol. A *jump* reads nothing: it passes
    over `least` to `most` tokens and then either stays in its region, or must be at the end of
    it and turns to the start of another, or must be at the end and accepts a pattern.
    """

    steps: Unsigned  # [steps, (node, symbol, child)]
    jumps: Unsigned  # [jumps, (least, most, region or STAY or ACCEPT, child or pattern)], by node
    jump_offsets: Unsigned  # [nodes + 1]
    alphabet: SymbolTable


def unsigned(values: ArrayLike) -> Unsigned:
    """An array of uint32, as the kernels take it."""
    return np.array(values, np.uint32, order="C")


def build_trie(
    patterns: Sequence[str], classes: Classes, read: Callable[[str], list[Reading]]
) -> Trie:
    """Merge patterns that start alike. Raises `BadPattern`."""
    symbols: dict[Element, int] = {Entity(None): ANY_ENTITY, END: NOTHING}
    steps: dict[tuple[int, int], int] = {}
    jumps: dict[tuple[int, int, int, int], int] = {}
    accepts = []
    for index, found in enumerate(parse_each(patterns, read)):
        for head_first, segments in found:
            node, rest = int(head_first), ANY
            for region, elements in segments:
                turn = node, rest.least, rest.most, region
                node, rest = jumps.setdefault(turn, 2 + len(steps) + len(jumps)), _NO_GAP
                if elements and type(last := elements[-1]) is Gap:
                    elements, rest = elements[:-1], last
                for element in elements:
                    fresh = 2 + len(steps) + len(jumps)
                    if type(element) is Gap:
                        node = jumps.setdefault((node, element.least, element.most, STAY), fresh)
                    else:
                        if type(element) is Entity and element.type is not None:
                            element = Entity(type_key(element.type))
                        if element not in symbols:
                            _check_listed(element, classes, index)
                            symbols[element] = len(symbols)
                        node = steps.setdefault((node, symbols[element]), fresh)
            accepts.append((node, rest.least, rest.most, ACCEPT, index))

    def rows(table: list[tuple[int, ...]], width: int) -> Unsigned:
        return np.fromiter(chain.from_iterable(table), np.uint32).reshape(-1, width)

    leaps = rows([*((*key, child) for key, child in jumps.items()), *accepts], 5)
    return Trie(
        rows([(*key, child) for key, child in steps.items()], 3),
        leaps[np.argsort(leaps[:, 0], kind="stable"), 1:].copy(),
        unsigned(offsets_of(np.bincount(leaps[:, 0], minlength=2 + len(steps) + len(jumps)))),
        SymbolTable(symbols, classes),
    )


class SymbolTable:
    """The symbols of a trie, each a test that a token or a mention may pass."""

    def __init__(self, symbols: dict[Element, int], classes: Classes) -> None:
        self.entities: dict[str, int] = {}
        self.shapes: dict[str, list[int]] = {}
        self.infixes: dict[str, list[int]] = {}
        by_bounds: dict[tuple[int | None, int | None], dict[str, list[int]]] = defaultdict(dict)
        layers: list[dict[str, list[int]]] = []
        for element, symbol in symbols.items():
            for option in element.options if type(element) is Alternatives else (element,):
                if type(option) is Word and option.open_start and option.open_end:
                    self.infixes.setdefault(option.text, []).append(symbol)
                elif type(option) is Word:
                    by_bounds[_bounds(option)].setdefault(option.text, []).append(symbol)
                elif type(option) is Like:
                    _add_class(layers, classes[option.name], symbol)
                elif type(option) is Shape:
                    self.shapes.setdefault(option.name, []).append(symbol)
                elif type(option) is Entity and option.type is not None:
                    self.entities[option.type] = symbol
        self.parts = [(slice(*bounds), texts) for bounds, texts in by_bounds.items()]
        self.parts += [(slice(None), layer) for layer in layers]
        # Most forms of a batch were in the batches before it.
        self.of_form = lru_cache(maxsize=1 << 18)(self._of_form)

    def of_type(self, name: str) -> int:
        """The symbol of an entity type."""
        return self.entities.get(nearest_type(name, self.entities), NOTHING)

    def _of_form(self, form: str) -> bytes:
        """Its symbols, as a buffer of uint32: those of a whole vocabulary join in one call."""
        word, passed = fold(form), list[int]()
        is_arc = word.startswith(ARC)
        for part, texts in self.parts:
            if (symbols := texts.get(word[part])) and not (is_arc and part.start):
                passed += symbols
        if is_arc:
            return array("I", set(passed)).tobytes()
        for text, symbols in self.infixes.items():
            if text in word:
                passed += symbols
        for name, symbols in self.shapes.items():
            if SHAPES[name](form):
                passed += symbols
        return array("I", set(passed)).tobytes()


def _add_class(layers: list[dict[str, list[int]]], words: Sequence[str], symbol: int) -> None:
    """Classes that share no word share a layer, which is far quicker to fill than a list a word."""
    layer = next((layer for layer in layers if layer.keys().isdisjoint(words)), None)
    if layer is None:
        layers.append(layer := {})
    layer |= dict.fromkeys(words, [symbol])  # noqa: RUF024  The list is never changed.


def _check_listed(element: Element, classes: Classes, index: int) -> None:
    for option in element.options if type(element) is Alternatives else (element,):
        if type(option) is Like and option.name not in classes:
            words = "|".join(neighbours(naming_words(option.name)))
            remedy = (
                "Copy its cell in the column 'classes' from its model, or write words in its "
                f"place, such as: {words}"
            )
            raise BadPattern(index, f"the words of {option.name} are not listed", remedy)


def _bounds(word: Word) -> tuple[int | None, int | None]:
    """The slice of a token that the word's text must equal."""
    if word.open_start:
        return (-len(word.text), None) if word.text else (0, 0)
    return None, len(word.text) if word.open_end else None
