"""A sentence and up to 64 of its candidates, as the matcher reads them.

A sentence is a lattice of places: its tokens, the same backwards, and each pair of the arguments'
types. Every region of a candidate is then a run of places, read rightward. An edge from a place
has a symbol that can be read there, and the place that this leads to. A set of candidates is the
bits of an integer.

The arrays of indexes are unsigned, which spares a test for a negative one at every access.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from relsift.core.data.columns import Bools, Ints
from relsift.core.data.corpus import MAX_TOKENS
from relsift.plugins.patterns.segments import AFTER, BEFORE, BETWEEN, HEAD, TAIL, TYPES
from relsift.plugins.patterns.symbols import ANY_ENTITY
from relsift.plugins.patterns.trie import HEAD_FIRST, OUTSIDE, TAIL_FIRST
from relsift.plugins.shared.compiled import Unsigned, kernel

BITS = 64
PLACES = 2 * MAX_TOKENS + 3 * BITS + 2
START, END, SYMBOL, FIRST, LENGTH = range(5)  # of a mention; the last two, of its sentence


class Encoded(NamedTuple):
    """A corpus in a trie's symbols."""

    form: Unsigned  # [tokens]
    symbols: Unsigned  # those that each form has, form after form
    symbol_offsets: Unsigned  # [forms + 1]
    mentions: Unsigned  # [mentions, (start, end, type's symbol, sentence's first token and length)]
    bordering: Unsigned  # [2, tokens]: the outermost mention that starts here, that ends here
    candidates: Unsigned  # [candidates, (head, tail, row of `fits`)]
    fits: Bools  # [pairs of types, groups of patterns]: whether those may match such a pair


class Lattice(NamedTuple):
    """A sentence and some of its candidates."""

    edges: Unsigned  # [edges, (symbol, next place)]
    edge_offsets: Unsigned  # [places + 1]
    signatures: Unsigned  # [places]: a bit for the symbol of each edge, modulo 32
    starts: Ints  # [regions, BITS + 1, (place, the candidates that start there)], ended by none
    ends_from: Ints  # [regions, places]: the candidates whose region ends there or later
    allowed: Ints  # [groups, orders]: the candidates that such a pattern may match

    @classmethod
    def empty(cls, edges_of_a_token: int, groups: int) -> Lattice:
        return cls(
            np.empty((PLACES * (2 + edges_of_a_token), 2), np.uint32),
            np.empty(PLACES, np.uint32),
            np.empty(PLACES, np.uint32),
            np.empty((OUTSIDE, BITS + 1, 2), np.int64),
            np.empty((OUTSIDE + 1, PLACES), np.int64),
            np.empty((groups, 4), np.int64),
        )


@kernel
def lay_out(text: Encoded, start: int, stop: int, lattice: Lattice) -> int:
    """Fill the lattice for some candidates of one sentence, and say how many places it has."""
    form, symbols, symbol_offsets, mentions, bordering, candidates, fits = text
    edges, edge_offsets, signatures, starts, ends_from, allowed = lattice
    first = np.int64(mentions[candidates[start, 0], FIRST])
    length = np.int64(mentions[candidates[start, 0], LENGTH])

    def open_place(place: int) -> None:
        edge_offsets[place + 1], signatures[place] = edge_offsets[place], 0
        for region in range(len(ends_from)):
            ends_from[region, place] = 0

    def add_edge(place: int, symbol: int, onward: int) -> None:
        edge = edge_offsets[place + 1]
        edges[edge, 0], edges[edge, 1], edge_offsets[place + 1] = symbol, onward, edge + 1
        signatures[place] |= 1 << np.int64(symbol % 32)

    def add_region(region: int, begin: int, end: int, bit: int) -> None:
        row = 0
        while starts[region, row, 1] and starts[region, row, 0] != begin:
            row += 1
        if not starts[region, row, 1]:
            starts[region, row + 1, 1] = 0
        starts[region, row, 0] = begin
        starts[region, row, 1] |= bit
        ends_from[region, end] |= bit

    edge_offsets[0] = 0
    for place in range(2 * length):
        leftward = place >= length
        token = first + (2 * length - 1 - place if leftward else place)
        open_place(place)
        for index in range(symbol_offsets[form[token]], symbol_offsets[form[token] + 1]):
            add_edge(place, symbols[index], place + 1)
        mention = bordering[1 if leftward else 0, token]
        if mention < len(mentions):
            onward = place + mentions[mention, END] - mentions[mention, START]
            add_edge(place, ANY_ENTITY, onward)
            add_edge(place, mentions[mention, SYMBOL], onward)

    places = 2 * length
    starts[:, 0, 1], allowed[:] = 0, 0
    for candidate in range(start, stop):
        head, tail, bit = candidates[candidate, 0], candidates[candidate, 1], 1 << candidate - start
        types = 2 * length  # Each pair of them has three places, with two edges from the first two.
        while types < places and (
            edges[edge_offsets[types], 0] != mentions[head, SYMBOL]
            or edges[edge_offsets[types + 1], 0] != mentions[tail, SYMBOL]
        ):
            types += 3
        while places < types + 3:
            open_place(places)
            if places < types + 2:
                add_edge(places, mentions[head if places == types else tail, SYMBOL], places + 1)
                add_edge(places, ANY_ENTITY, places + 1)
            places += 1
        head_first = mentions[head, START] < mentions[tail, START]
        left, right = (head, tail) if head_first else (tail, head)
        add_region(TYPES, types, types + 2, bit)
        add_region(BETWEEN, np.int64(mentions[left, END]), mentions[right, START], bit)
        add_region(BEFORE, 2 * length - mentions[left, START], 2 * length, bit)
        add_region(AFTER, np.int64(mentions[right, END]), length, bit)
        add_region(HEAD, np.int64(mentions[head, START]), mentions[head, END], bit)
        add_region(TAIL, np.int64(mentions[tail, START]), mentions[tail, END], bit)
        ends_from[OUTSIDE, 0] |= bit
        for group in range(len(allowed)):
            fitting = bit if fits[candidates[candidate, 2], group] else 0
            allowed[group, HEAD_FIRST if head_first else TAIL_FIRST] |= fitting
            allowed[group, HEAD_FIRST | TAIL_FIRST] |= fitting

    open_place(places)
    for region in range(len(ends_from)):
        for place in range(places - 1, -1, -1):
            ends_from[region, place] |= ends_from[region, place + 1]
    return places
