"""Surface patterns merged into one trie, as the arrays that the matcher's kernel walks."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from relsift.core import BadPattern
from relsift.core.data.columns import Ints, offsets_of
from relsift.core.data.entity_types import nearest_type, type_key
from relsift.core.data.text import fold
from relsift.core.model.classes import Classes, naming_words
from relsift.plugins.patterns.classes import neighbours
from relsift.plugins.patterns.segments import REGIONS, Reading, Segment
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

OUTSIDE = len(REGIONS)  # The root is in no region.
TAIL_FIRST, HEAD_FIRST = 1, 2  # as bits, of which a pattern with `&&` may have both
ANY_ENTITY, NOTHING = 0, 1  # the symbol of `<*>`, and one that no step reads


class Trie(NamedTuple):
    """Node 0 is the root. A *step* from a node reads a token or a mention that has some symbol.

    A *gap* passes over `least` to `most` tokens. An *exit* does so too, and must then be at the
    end of its region. There it *turns* to the start of others, or *accepts* patterns: for the
    candidates whose types fit a pattern's group, and whose arguments are in its order.
    """

    nodes: Unsigned  # [nodes + 1, (region, first exit, first gap)]
    gaps: Unsigned  # [gaps, (least, most, child)]
    exits: Unsigned  # [exits + 1, (least, most, first turn, first accept)]
    turns: Unsigned  # [turns, (region, child)]
    accepts: Unsigned  # [accepts, (pattern, group, order)]


def unsigned(values: ArrayLike) -> Unsigned:
    """An array of uint32, as the kernels take it."""
    return np.array(values, np.uint32, order="C")


def build_trie(
    patterns: Sequence[str], groups: Ints, classes: Classes, read: Callable[[str], list[Reading]]
) -> tuple[Trie, Unsigned, SymbolTable]:
    """Merge patterns that start alike. Also gives the steps, as (node, symbol, child).

    Raises `BadPattern`.
    """
    symbols: dict[Element, int] = {Entity(None): ANY_ENTITY, END: NOTHING}
    steps: dict[tuple[int, int], int] = {}
    turns: dict[tuple[int, int], int] = {}
    exits: dict[tuple[int, int, int], int] = {}
    gaps: dict[tuple[int, int, int], int] = {}
    regions, accepts = [OUTSIDE], []

    def child(table: dict[Any, int], key: tuple[int, ...], region: int) -> int:
        if (node := table.setdefault(key, len(regions))) == len(regions):
            regions.append(region)
        return node

    def symbol(element: Element, index: int) -> int:
        if type(element) is Entity and element.type is not None:
            element = Entity(type_key(element.type))
        if element not in symbols:
            _check_listed(element, classes, index)
        return symbols.setdefault(element, len(symbols))

    def add(segments: list[Segment], index: int) -> int:
        """The exit that they lead to."""
        exit = exits.setdefault((0, ANY.least, ANY.most), 0)
        for region, elements in segments:
            node, least, most = child(turns, (exit, region), region), 0, 0
            for element in elements:
                if type(element) is Gap:
                    least, most = least + element.least, most + element.most
                    continue
                if most:
                    node, least, most = child(gaps, (node, least, most), region), 0, 0
                node = child(steps, (node, symbol(element, index)), region)
            exit = exits.setdefault((node, least, most), len(exits))
        return exit

    for (index, found), group in zip(enumerate(parse_each(patterns, read)), groups, strict=True):
        if len(found) == 2 and found[0][1] == found[1][1]:
            ordered = [(HEAD_FIRST | TAIL_FIRST, found[0][1])]
        else:
            ordered = [(HEAD_FIRST if first else TAIL_FIRST, own) for first, own in found]
        accepts += [(add(own, index), index, group, order) for order, own in ordered]

    trie = _laid_out(regions, _rows(gaps, 4), _rows(exits, 4), _rows(turns, 3), accepts)
    return trie, _rows(steps, 3), SymbolTable(symbols, classes)


def _rows(table: Mapping[Any, int], width: int) -> Unsigned:
    """Each key of a table, followed by its value."""
    keys = np.fromiter(chain.from_iterable(table), np.uint32).reshape(-1, width - 1)
    return np.column_stack([keys, np.fromiter(table.values(), np.uint32)])


def _laid_out(
    regions: list[int], gaps: Unsigned, exits: Unsigned, turns: Unsigned, accepted: list[Any]
) -> Trie:
    """Sort each table by its first column, which is a row of another, and drop that column."""

    def grouped(rows: Unsigned, owners: int) -> tuple[Unsigned, Ints]:
        firsts = offsets_of(np.bincount(rows[:, 0], minlength=owners))
        return rows[np.argsort(rows[:, 0], kind="stable"), 1:].copy(), firsts

    gaps, first_gap = grouped(gaps, len(regions))
    exits, first_exit = grouped(exits, len(regions))
    accepts, renumbered = unsigned(accepted).reshape(-1, 4), np.argsort(exits[:, 2])
    turns[:, 0], accepts[:, 0] = renumbered[turns[:, 0]], renumbered[accepts[:, 0]]
    turns, first_turn = grouped(turns, len(exits))
    accepts, first_accept = grouped(accepts, len(exits))
    nodes = np.column_stack([[*regions, OUTSIDE], first_exit, first_gap])
    exits = np.column_stack([np.pad(exits[:, :2], ((0, 1), (0, 0))), first_turn, first_accept])
    return Trie(unsigned(nodes), gaps, unsigned(exits), turns, accepts)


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
