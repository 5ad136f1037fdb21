"""Surface patterns merged into one trie, as the arrays that the matcher's kernel walks."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from relsift.core import BadPattern
from relsift.core.data.columns import Ints, offsets_of
from relsift.core.data.entity_types import type_key
from relsift.core.model.classes import Classes, naming_words
from relsift.plugins.patterns.classes import NAMING_WORDS, neighbours
from relsift.plugins.patterns.segments import REGIONS, Reading, Segment
from relsift.plugins.patterns.symbols import ANY_ENTITY, NOTHING, SymbolTable
from relsift.plugins.patterns.syntax import (
    ANY,
    END,
    Alternatives,
    Element,
    Entity,
    Gap,
    Like,
    parse_each,
)
from relsift.plugins.shared.compiled import Unsigned, unsigned

OUTSIDE = len(REGIONS)  # The root is in no region.
TAIL_FIRST, HEAD_FIRST, EITHER = range(3)  # the orders of the arguments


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
            ordered = [(EITHER, found[0][1])]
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


def _check_listed(element: Element, classes: Classes, index: int) -> None:
    for option in element.options if type(element) is Alternatives else (element,):
        if type(option) is Like and option.name not in classes:
            words = "|".join(neighbours(naming_words(option.name)[:NAMING_WORDS]))
            remedy = (
                "Copy its cell in the column 'classes' from its model, or write words in its "
                f"place, such as: {words}"
            )
            raise BadPattern(index, f"the words of {option.name} are not listed", remedy)
