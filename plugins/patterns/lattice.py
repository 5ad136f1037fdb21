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
from relsift.plugins.patterns.symbols import ANY_ENTITY
from relsift.plugins.patterns.trie import EITHER, HEAD_FIRST, OUTSIDE, TAIL_FIRST
from relsift.plugins.shared.compiled import Unsigned, subroutine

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
            np.zeros(PLACES, np.uint32),
            np.empty((OUTSIDE + 1, BITS + 1, 2), np.int64),
            np.empty((OUTSIDE + 1, PLACES), np.int64),
            np.empty((groups, 3), np.int64),
        )


@subroutine
def lay_out(text: Encoded, start: int, stop: int, lattice: Lattice) -> int:
    """Fill the lattice for some candidates of one sentence, and say how many places it has."""
    form, symbols, symbol_offsets, mentions, bordering, candidates, fits = text
    edges, edge_offsets, signatures, starts, ends_from, allowed = lattice
    first = np.int64(mentions[candidates[start, 0], FIRST])
    length = int(np.int64(mentions[candidates[start, 0], LENGTH]))

    def add_entity(edge: int, mention: int, onward: int) -> int:
        edges[edge, 0], edges[edge, 1] = mentions[mention, SYMBOL], onward
        edges[edge + 1, 0], edges[edge + 1, 1] = ANY_ENTITY, onward
        return edge + 2

    edge = edge_offsets[0] = 0
    for place in range(2 * length):
        leftward = place >= length
        token = first + (2 * length - 1 - place if leftward else place)
        for index in range(symbol_offsets[form[token]], symbol_offsets[form[token] + 1]):
            edges[edge, 0], edges[edge, 1], edge = symbols[index], place + 1, edge + 1
        mention = bordering[1 if leftward else 0, token]
        if mention < len(mentions):
            onward = place + mentions[mention, END] - mentions[mention, START]
            edge = add_entity(edge, mention, onward)
        edge_offsets[place + 1] = edge

    places = 2 * length
    for region in range(OUTSIDE + 1):
        starts[region, 0, 1] = 0
        for place in range(places + 3 * (stop - start) + 1):
            ends_from[region, place] = 0
    for group in range(len(allowed)):
        allowed[group, TAIL_FIRST] = allowed[group, HEAD_FIRST] = allowed[group, EITHER] = 0

    for candidate in range(start, stop):
        head, tail, bit = candidates[candidate, 0], candidates[candidate, 1], 1 << candidate - start
        types = 2 * length  # Each pair of them has three places: before, between and after.
        while types < places and (
            edges[edge_offsets[types], 0] != mentions[head, SYMBOL]
            or edges[edge_offsets[types + 1], 0] != mentions[tail, SYMBOL]
        ):
            types += 3
        for place in range(places, types + 3):
            if place < types + 2:
                edge = add_entity(edge, head if place == types else tail, place + 1)
            edge_offsets[place + 1], places = edge, place + 1

        one = np.int64(mentions[head, START]), np.int64(mentions[head, END])
        other = np.int64(mentions[tail, START]), np.int64(mentions[tail, END])
        left, right = (one, other) if one[0] < other[0] else (other, one)
        between, after = (left[1], right[0]), (right[1], length)
        before = 2 * length - left[0], 2 * length
        spans = (types, types + 2), between, before, after, one, other, (0, 0)  # by region
        for region in range(OUTSIDE + 1):
            row, (begin, end) = 0, spans[region]
            while starts[region, row, 1] and starts[region, row, 0] != begin:
                row += 1
            if not starts[region, row, 1]:
                starts[region, row, 0], starts[region, row + 1, 1] = begin, 0
            starts[region, row, 1] |= bit
            ends_from[region, end] |= bit
        for group in range(len(allowed)):
            fitting = bit if fits[candidates[candidate, 2], group] else 0
            allowed[group, HEAD_FIRST if one[0] < other[0] else TAIL_FIRST] |= fitting
            allowed[group, EITHER] |= fitting

    for place in range(places - 1, -1, -1):
        signatures[place] = 0
        for edge in range(np.int64(edge_offsets[place]), edge_offsets[place + 1]):
            signatures[place] |= 1 << np.int64(edges[edge, 0] & 31)
        for region in range(OUTSIDE):
            ends_from[region, place] |= ends_from[region, place + 1]
    return places
