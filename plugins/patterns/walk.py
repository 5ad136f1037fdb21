"""The matcher's kernels: a hashed trie, walked along a sentence for each candidate.

A sentence of n tokens is a lattice of 2n + 2 places: its tokens, the same backwards, and
the two arguments' types. Every region of a candidate is then a run of places, read rightward.
An edge from a place has a symbol that can be read there, and the place that this leads to.

The arrays are unsigned, which spares a test for a negative index at every access.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from relsift.core.data.corpus import MAX_TOKENS
from relsift.plugins.patterns.segments import AFTER, BEFORE, BETWEEN, HEAD, TAIL, TYPES
from relsift.plugins.patterns.trie import ACCEPT, ANY_ENTITY, STAY
from relsift.plugins.shared.compiled import Unsigned, inlined, kernel
from relsift.plugins.shared.hashing import bucket

PLACES = 2 * MAX_TOKENS + 3
START, END, SYMBOL, FIRST, LENGTH = range(5)  # of a mention; the last two, of its sentence


class Encoded(NamedTuple):
    """A corpus in a trie's symbols."""

    form: Unsigned  # [tokens]
    symbols: Unsigned  # those that each form has, form after form
    symbol_offsets: Unsigned  # [forms + 1]
    mentions: Unsigned  # [mentions, (start, end, type's symbol, sentence's first token and length)]
    bordering: Unsigned  # [2, tokens]: the outermost mention that starts here, that ends here


class HashedTrie(NamedTuple):
    """A `Trie` whose steps are in the tables that `hash_steps` fills."""

    table: Unsigned
    bloom: Unsigned
    step_counts: Unsigned  # [nodes]
    jumps: Unsigned
    jump_offsets: Unsigned


class Scratch(NamedTuple):
    """A thread's working memory for `walk`."""

    reached: Unsigned  # [nodes + patterns], zero at first
    queue: Unsigned  # [states, (node, low, high, end)]
    edges: Unsigned  # [edges, (symbol, next place)]


@inlined
def _hash(node: int, symbol: int) -> np.int64:
    return np.int64(bucket(np.uint64(node) << np.uint64(24) ^ np.uint64(symbol), 1 << 32))


@inlined
def _put(rows: Unsigned, row: int, a: Any, b: Any, c: Any, d: Any) -> None:
    rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3] = a, b, c, d


@kernel
def hash_steps(steps: Unsigned, table: Unsigned, bloom: Unsigned) -> None:
    """Fill an open-addressed table of (node, symbol, child), in which child 0 marks a free slot.

    Each step also sets a bit of a Bloom filter, which is small enough to stay in the cache
    and turns away nearly every look-up that would fail.
    """
    for step in range(len(steps)):
        key = _hash(steps[step, 0], steps[step, 1])
        slot = key >> 5 & len(table) - 1
        bloom[slot] |= 1 << (key & 31)
        while table[slot, 2]:
            slot = slot + 1 & len(table) - 1
        for column in range(3):
            table[slot, column] = steps[step, column]


@kernel
def _lay_out(
    text: Encoded, first: np.int64, length: np.int64, edges: Unsigned, edge_offsets: Unsigned
) -> None:
    form, symbols, symbol_offsets, mentions, bordering = text
    count = 0
    for place in range(2 * length):
        leftward = place >= length
        token = first + (2 * length - 1 - place if leftward else place)
        edge_offsets[place] = count
        for index in range(symbol_offsets[form[token]], symbol_offsets[form[token] + 1]):
            edges[count, 0], edges[count, 1] = symbols[index], place + 1
            count += 1
        mention = bordering[1 if leftward else 0, token]
        if mention < len(mentions):
            onward = place + mentions[mention, END] - mentions[mention, START]
            edges[count, 0], edges[count, 1] = ANY_ENTITY, onward
            edges[count + 1, 0], edges[count + 1, 1] = mentions[mention, SYMBOL], onward
            count += 2
    for side in range(3):
        edge_offsets[2 * length + side] = count + 2 * side
    for index in range(4):
        edges[count + index, 0] = ANY_ENTITY
        edges[count + index, 1] = 2 * length + 1 + index // 2


@kernel
def walk(
    trie: HashedTrie,
    text: Encoded,
    heads: Unsigned,
    tails: Unsigned,
    scratch: Scratch,
    found: Unsigned,
    counts: Unsigned,
) -> tuple[int, int]:
    """Match candidates until `queue` or `found` is full; say how many, and how many matches.

    A state (node, low, high, end) means that the node is reached at every place from `low` to
    `high` of a region that stops at `end`. States are taken first in, first out, so each node
    meets its places in rising order, and `reached`, the furthest so far, is enough never to try
    one twice. Hence at most nodes × places of work a candidate, however many gaps there are.
    """
    table, bloom, step_counts, jumps, jump_offsets = trie
    (reached, queue, edges), mentions = scratch, text.mentions
    begins, ends = np.empty(6, np.uint32), np.empty(6, np.uint32)
    edge_offsets = np.empty(PLACES, np.uint32)
    accepted, mask = reached[len(step_counts) :], len(table) - 1
    total, laid = 0, np.int64(-1)
    for candidate in range(len(heads)):
        head, tail = heads[candidate], tails[candidate]
        first, length = np.int64(mentions[head, FIRST]), np.int64(mentions[head, LENGTH])
        if first != laid:
            laid = first
            _lay_out(text, first, length, edges, edge_offsets)
        edges[edge_offsets[2 * length] + 1, 0] = mentions[head, SYMBOL]
        edges[edge_offsets[2 * length] + 3, 0] = mentions[tail, SYMBOL]
        head_first = mentions[head, START] < mentions[tail, START]
        left, right = (head, tail) if head_first else (tail, head)
        begins[TYPES], ends[TYPES] = 2 * length, 2 * length + 2
        begins[BETWEEN], ends[BETWEEN] = mentions[left, END], mentions[right, START]
        begins[BEFORE], ends[BEFORE] = 2 * length - mentions[left, START], 2 * length
        begins[AFTER], ends[AFTER] = mentions[right, END], length
        begins[HEAD], ends[HEAD] = mentions[head, START], mentions[head, END]
        begins[TAIL], ends[TAIL] = mentions[tail, START], mentions[tail, END]

        # Places in `reached` count on from this, so that it never needs clearing.
        origin, earlier = (candidate + 1) * PLACES, total
        _put(queue, 0, 1 if head_first else 0, 0, 0, 0)
        taken, queued = 0, 1
        while taken < queued:
            node, low = queue[taken, 0], queue[taken, 1]
            high, end = queue[taken, 2], queue[taken, 3]
            taken += 1
            for jump in range(jump_offsets[node], jump_offsets[node + 1]):
                nearest = np.int64(low + jumps[jump, 0])
                furthest = np.int64(min(high + jumps[jump, 1], end))
                goal, child = jumps[jump, 2], jumps[jump, 3]
                if nearest > end or (goal != STAY and furthest < end):
                    continue
                if queued == len(queue) or total == len(found):
                    return candidate, earlier
                if goal == ACCEPT:
                    found[total] = child
                    total += accepted[child] < origin
                    accepted[child] = origin
                elif goal == STAY:
                    nearest = max(nearest, reached[child] - origin + 1)
                    if nearest <= furthest:
                        reached[child] = origin + furthest
                        _put(queue, queued, child, nearest, furthest, end)
                        queued += 1
                elif reached[child] < origin:
                    reached[child] = origin
                    _put(queue, queued, child, begins[goal], begins[goal], ends[goal])
                    queued += 1

            if not step_counts[node]:
                continue
            for edge in range(edge_offsets[low], edge_offsets[min(high + 1, end)]):
                symbol, onward = edges[edge, 0], edges[edge, 1]
                key = _hash(node, symbol)
                slot = key >> 5 & mask
                if not bloom[slot] >> (key & 31) & 1 or onward > end:
                    continue
                while table[slot, 2] and (table[slot, 0] != node or table[slot, 1] != symbol):
                    slot = slot + 1 & mask
                if table[slot, 2]:
                    if queued == len(queue):
                        return candidate, earlier
                    _put(queue, queued, table[slot, 2], onward, onward, end)
                    queued += 1
        counts[candidate] = total - earlier
    return len(heads), total
