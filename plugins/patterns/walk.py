"""The matcher's kernels: a hashed trie, walked along a sentence for many candidates at once.

An *item* says which candidates reach a node at a place, as bits (Baeza-Yates and Gonnet 1992).
The trie is searched level by level, and a node has at most one item for each place. So the work
is polynomial, however many gaps a pattern has.

Whether a step or a jump succeeds cannot be predicted. So the loops do not branch on that: they
write each result to the end of a list, and lengthen the list by 0 or 1.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from relsift.core.data.columns import Ints
from relsift.plugins.patterns.lattice import BITS, FIRST, PLACES, Encoded, Lattice, lay_out
from relsift.plugins.patterns.trie import OUTSIDE, Trie
from relsift.plugins.shared.compiled import Unsigned, inlined, kernel, subroutine
from relsift.plugins.shared.hashing import pair_hash

u64: Any = np.uint64
ONE = u64(1)  # With a plain 1, a sum would be signed.


class Steps(NamedTuple):
    """A trie's steps, as `hash_steps` lays them out."""

    table: Unsigned  # [slots, (node, symbol, child)], open-addressed; child 0 marks a free slot
    bloom: Unsigned  # [slots]: small enough for the cache, and turns away nearly all failures
    signatures: Unsigned  # [nodes]: as those of places, with which most have no bit in common

    @classmethod
    def empty(cls, steps: int, nodes: int) -> Steps:
        slots = 1 << (2 * steps + 1).bit_length()
        return cls(*(np.zeros(shape, np.uint32) for shape in ((slots, 3), slots, nodes)))


class Scratch(NamedTuple):
    """A thread's working memory. Those arrays that start as zeros are left so."""

    items: Unsigned  # [items, (node, place)]
    bits: Ints  # [items]
    chosen: Unsigned  # [items, (an item that may make a step, a node with gaps)]
    before: Unsigned  # [items]: the one before it at the same node
    last_item: Unsigned  # [nodes]
    reached: Ints  # [places]
    passed: Ints  # [exits]: the candidates that take each
    taken: Unsigned  # the exits that some have taken
    matched: Unsigned  # [2 * patterns], as one has up to two readings
    matched_bits: Ints

    @classmethod
    def empty(cls, trie: Trie, patterns: int, items: int) -> Scratch:
        return cls(
            np.empty((items, 2), np.uint32),
            np.empty(items, np.int64),
            np.empty((items, 2), np.uint32),
            np.empty(items, np.uint32),
            np.zeros(len(trie.nodes), np.uint32),
            np.zeros(PLACES, np.int64),
            np.zeros(len(trie.exits), np.int64),
            np.empty(len(trie.exits) + 1, np.uint32),
            np.empty(2 * patterns + 1, np.uint32),
            np.empty(2 * patterns + 1, np.int64),
        )


@inlined
def _hash(node: int, symbol: int, slots: int) -> tuple[np.uint64, np.uint64]:
    """A slot, and a bit of the Bloom filter there."""
    key = pair_hash(node, symbol)
    return key >> u64(5) & u64(slots - 1), key & u64(31)


@kernel
def hash_steps(rows: Unsigned, steps: Steps) -> None:
    """Enter some rows of (node, symbol, child)."""
    table, bloom, signatures = steps
    for row in range(len(rows)):
        node, symbol = rows[row, 0], rows[row, 1]
        slot, bit = _hash(node, symbol, len(table))
        bloom[slot] |= ONE << bit
        signatures[node] |= 1 << np.int64(symbol % 32)
        while table[slot, 2]:
            slot = slot + ONE & u64(len(table) - 1)
        for column in range(3):
            table[slot, column] = rows[row, column]


@kernel
def walk(
    trie: Trie,
    steps: Steps,
    text: Encoded,
    lattice: Lattice,
    scratch: Scratch,
    start: int,
    stop: int,
    found: Unsigned,
    counts: Unsigned,
) -> tuple[int, int]:
    """Match candidates until `scratch` or `found` is full; say how far, and how many matches."""
    mentions, candidates = text.mentions, text.candidates
    matched, matched_bits, total = scratch.matched, scratch.matched_bits, 0
    while start < stop:
        first, end = mentions[candidates[start, 0], FIRST], start + 1
        while end < min(stop, start + BITS) and mentions[candidates[end, 0], FIRST] == first:
            end += 1
        hits = _search(trie, steps, lattice, lay_out(text, start, end, lattice), scratch)
        if hits < 0 or total + hits * (end - start) >= len(found):
            break
        for bit in range(end - start):
            before = total
            for hit in range(hits):
                found[u64(total)] = matched[hit]
                total += matched_bits[hit] >> bit & 1
            counts[start + bit] = total - before
        start = end
    return start, total


@subroutine
def _search(trie: Trie, steps: Steps, lattice: Lattice, places: int, scratch: Scratch) -> int:
    """List the patterns that match and their candidates. Say how many, or -1 if items run out."""
    (nodes, gaps, exits, turns, accepts), (table, bloom, node_signatures) = trie, steps
    edges, edge_offsets, signatures, starts, ends_from, allowed = lattice
    items, bits, chosen, before, last_item, reached, passed, taken, matched, matched_bits = scratch
    items[1, 0], items[1, 1], bits[1] = 0, 0, ends_from[OUTSIDE, 0]
    low, used, hits, room, last = u64(1), u64(2), u64(0), len(items) - len(edges), u64(places)
    while low < used:
        # What each item of this level may do: take exits, start gaps, make steps.
        exiting = stepping = gapping = u64(0)
        for item in range(low, used):
            node, place, some = items[item, 0], items[item, 1], bits[item]
            region = nodes[node, 0]
            for exit in range(nodes[node, 1], nodes[node + ONE, 1]):
                ending = some & ends_from[region, min(place + exits[exit, 0], last)]
                ending &= ~ends_from[region, min(place + exits[exit, 1] + ONE, last)]
                taken[exiting] = exit
                exiting += u64((passed[exit] == 0) & (ending != 0))
                passed[exit] |= ending
            if nodes[node, 2] < nodes[node + ONE, 2]:
                chosen[gapping, 1] = node
                gapping += u64(last_item[node] == 0)
                before[item], last_item[node] = last_item[node], item
            goes_on = some & ends_from[region, place + ONE] != 0
            chosen[stepping, 0] = item
            stepping += u64(goes_on & (node_signatures[node] & signatures[place] != 0))

        # The items beyond a gap are merged by place. Only steps follow, so they join this level.
        for row in range(gapping):
            node = chosen[row, 1]
            region, newest, last_item[node] = nodes[node, 0], last_item[node], 0
            for gap in range(nodes[node, 2], nodes[node + ONE, 2]):
                child, nearest, furthest, each = gaps[gap, 2], last, u64(0), newest
                while each:
                    spot, limit = items[each, 1] + gaps[gap, 0], items[each, 1] + gaps[gap, 1]
                    nearest, limit = min(nearest, spot), min(limit + ONE, last)
                    while spot < limit and bits[each] & ends_from[region, spot + ONE]:
                        reached[spot] |= bits[each]
                        spot += ONE
                    furthest, each = max(furthest, spot), before[each]
                if used > room:
                    return -1
                for spot in range(nearest, min(furthest, last)):
                    items[used, 0], items[used, 1], bits[used] = child, spot, reached[spot]
                    kept = (reached[spot] != 0) & (node_signatures[child] & signatures[spot] != 0)
                    chosen[stepping, 0], reached[spot] = used, 0
                    used, stepping = used + u64(kept), stepping + u64(kept)

        low = used
        for row in range(exiting):
            exit = taken[row]
            some, passed[exit] = passed[exit], 0
            for accept in range(exits[exit, 3], exits[exit + ONE, 3]):
                fitting = some & allowed[accepts[accept, 1], accepts[accept, 2]]
                matched[hits], matched_bits[hits] = accepts[accept, 0], fitting
                hits += u64(fitting != 0)
            for turn in range(exits[exit, 2], exits[exit + ONE, 2]):
                if used > room:
                    return -1
                region, start = turns[turn, 0], u64(0)
                while starts[region, start, 1]:
                    items[used, 0], items[used, 1] = turns[turn, 1], starts[region, start, 0]
                    bits[used] = some & starts[region, start, 1]
                    used, start = used + u64(bits[used] != 0), start + ONE

        # Steps: the Bloom filter picks the edges, which wait where their items will be.
        tried = used
        for row in range(stepping):
            if tried > room:
                return -1
            item = chosen[row, 0]
            node, place = items[item, 0], items[item, 1]
            for edge in range(edge_offsets[place], edge_offsets[place + ONE]):
                slot, bit = _hash(node, edges[edge, 0], len(table))
                items[tried, 0], items[tried, 1] = item, edge
                tried += bloom[slot] >> bit & ONE
        for trial in range(used, tried):
            item, edge = items[trial, 0], items[trial, 1]
            node, symbol, onward = items[item, 0], edges[edge, 0], edges[edge, 1]
            slot, _ = _hash(node, symbol, len(table))
            while table[slot, 2] and (table[slot, 0] != node or table[slot, 1] != symbol):
                slot = slot + ONE & u64(len(table) - 1)
            items[used, 0], items[used, 1] = table[slot, 2], onward
            bits[used] = bits[item] & ends_from[nodes[node, 0], onward]
            used += u64((bits[used] != 0) & (table[slot, 2] != 0))
    return int(np.int64(hits))
