"""The one matcher of surface patterns: a walk of their trie for each candidate."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from relsift.core import Corpus, Trees
from relsift.core.columns import Ints, offsets_of
from relsift.plugins.compiled import in_threads, inlined, kernel
from relsift.plugins.patterns.legs import AFTER, BEFORE, BETWEEN, HEAD, TAIL, TYPES, outermost
from relsift.plugins.patterns.trie import ACCEPT, STAY, Alphabet, build_trie

PLACES = 1 << 10  # more than any stretch has tokens
EMPTY = -1


class Text(NamedTuple):
    """A corpus in a trie's symbols. Tokens are numbered through the whole corpus."""

    form: Ints  # [tokens]
    symbols: Ints  # those that each form has, form after form
    symbol_offsets: Ints  # [forms + 1]
    mentions: Ints  # [mentions, (start, end, its type's symbol, sentence's start, sentence's end)]
    bordering: Ints  # [2, tokens]: the outermost mention that starts here, that ends here; or -1


class TrieMatcher:
    def __init__(self, patterns: Sequence[str]) -> None:
        self.patterns = len(patterns)
        self.trie = build_trie(patterns)
        steps, nodes = self.trie.steps, len(self.trie.jump_offsets) - 1
        self.table = np.full((1 << (2 * len(steps) + 1).bit_length(), 3), EMPTY, np.int32)
        self.filters = np.zeros(nodes, np.int64)
        _fill_table(steps, self.table, self.filters)

    def __call__(self, corpus: Corpus, trees: Trees | None = None) -> csr_array:
        text = _encode(corpus, self.trie.alphabet)
        head = corpus.candidates.head.astype(np.int32)
        tail = corpus.candidates.tail.astype(np.int32)
        counts = np.zeros(len(head), np.int32)

        def match(start: int, stop: int) -> list[Ints]:
            parts, room = [np.empty(0, np.int32)], 1 << 14
            while start < stop:
                found = np.empty(self.patterns + min(256 * (stop - start), 1 << 22), np.int32)
                done, total = _walk(
                    *(self.table, self.filters, self.trie.jumps, self.trie.jump_offsets),
                    *text,
                    *(head[start:stop], tail[start:stop]),
                    np.full(len(self.filters) + self.patterns, -1, np.int64),
                    np.empty((room, 4), np.int32),
                    found,
                    counts[start:stop],
                )
                parts.append(found[:total].copy())
                start, room = start + done, room if done else 4 * room
            return parts

        found = np.concatenate([*chain.from_iterable(in_threads(match, len(head), least=4096))])
        offsets = offsets_of(counts).astype(np.int32 if len(found) < 1 << 31 else np.int64)
        return csr_array((np.ones(len(found), bool), found, offsets), (len(head), self.patterns))


def _encode(corpus: Corpus, alphabet: Alphabet) -> Text:
    forms, mentions = corpus.tokens.form, corpus.mentions
    symbols = list(map(alphabet.of_form, forms.names))
    types = np.array([alphabet.of_type(name) for name in mentions.type.names], np.int64)
    first, last = corpus.offsets[mentions.sentence], corpus.offsets[mentions.sentence + 1]
    start, end = first + mentions.start, first + mentions.end
    bordering = np.full((2, len(forms)), -1, np.int32)
    rows = outermost(mentions)
    bordering[0, start[rows]] = bordering[1, end[rows] - 1] = rows
    return Text(
        forms.ids.astype(np.int32),
        np.fromiter(chain.from_iterable(symbols), np.int32),
        offsets_of(np.fromiter(map(len, symbols), np.int64)),
        np.column_stack([start, end, types[mentions.type.ids], first, last]),
        bordering,
    )


@inlined
def _slot(table: Ints, node: int, symbol: int) -> int:
    """Where a step is in the open-addressed table, or else the free slot where it would go."""
    mask = len(table) - 1
    slot = ((node * 0x9E3779B1 + symbol * 0x7FEB352D) >> 12) & mask
    while table[slot, 0] != EMPTY and (table[slot, 0] != node or table[slot, 1] != symbol):
        slot = (slot + 1) & mask
    return slot


@kernel
def _fill_table(steps: Ints, table: Ints, filters: Ints) -> None:
    """A node's filter has bit `symbol % 64` set for each of its steps, to spare most look-ups."""
    for step in range(len(steps)):
        node, symbol = steps[step, 0], steps[step, 1]
        slot = _slot(table, node, symbol)
        table[slot, 0], table[slot, 1], table[slot, 2] = node, symbol, steps[step, 2]
        filters[node] |= 1 << (symbol & 63)


@inlined
def _put(rows: Ints, row: int, a: int, b: int, c: int, d: int) -> None:
    rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3] = a, b, c, d


@kernel
def _walk(
    table: Ints,
    filters: Ints,
    jumps: Ints,
    jump_offsets: Ints,
    form: Ints,
    symbols: Ints,
    symbol_offsets: Ints,
    mentions: Ints,
    bordering: Ints,
    heads: Ints,
    tails: Ints,
    reached: Ints,
    queue: Ints,
    found: Ints,
    counts: Ints,
) -> tuple[int, int]:
    """Match candidates until `queue` or `found` is full; say how many, and how many matches.

    A state (node, stretch, low, high) means that the node is reached after any number of tokens
    from `low` to `high` of the stretch. States are taken first in, first out, so each node meets
    its places in rising order, and `reached`, the furthest place so far, is enough never to try
    one twice. Hence at most nodes × tokens of work a candidate, however many gaps there are.
    """
    stretches = np.empty((6, 4), np.int64)  # first token, direction, length, side of `bordering`
    accepted = reached[len(filters) :]
    total = 0
    for candidate in range(len(heads)):
        head, tail = heads[candidate], tails[candidate]
        head_first = mentions[head, 0] < mentions[tail, 0]
        left, right = (head, tail) if head_first else (tail, head)
        before, after = mentions[left, 0], mentions[right, 1]
        _put(stretches, TYPES, 0, 0, 2, 0)
        _put(stretches, BETWEEN, mentions[left, 1], 1, mentions[right, 0] - mentions[left, 1], 0)
        _put(stretches, BEFORE, before - 1, -1, before - mentions[left, 3], 1)
        _put(stretches, AFTER, after, 1, mentions[right, 4] - after, 0)
        _put(stretches, HEAD, mentions[head, 0], 1, mentions[head, 1] - mentions[head, 0], 0)
        _put(stretches, TAIL, mentions[tail, 0], 1, mentions[tail, 1] - mentions[tail, 0], 0)

        stamp, earlier = candidate * PLACES, total
        _put(queue, 0, 1 if head_first else 0, TYPES, 0, 0)
        taken, queued = 0, 1
        while taken < queued:
            node, stretch = queue[taken, 0], queue[taken, 1]
            low, high = queue[taken, 2], queue[taken, 3]
            taken += 1
            length = stretches[stretch, 2]

            for jump in range(jump_offsets[node], jump_offsets[node + 1]):
                nearest, furthest = low + jumps[jump, 0], min(high + jumps[jump, 1], length)
                goal, child = jumps[jump, 2], jumps[jump, 3]
                if nearest > length or (goal != STAY and furthest < length):
                    continue
                if queued == len(queue) or total == len(found):
                    return candidate, earlier
                if goal == ACCEPT:
                    if accepted[child] < stamp:
                        accepted[child], found[total] = stamp, child
                        total += 1
                elif goal == STAY:
                    nearest = max(nearest, reached[child] - stamp + 1)
                    if nearest <= furthest:
                        reached[child] = stamp + furthest
                        _put(queue, queued, child, stretch, nearest, furthest)
                        queued += 1
                elif reached[child] < stamp:
                    reached[child] = stamp
                    _put(queue, queued, child, goal, 0, 0)
                    queued += 1

            wanted = filters[node]
            if wanted == 0:
                continue
            for place in range(low, min(high + 1, length)):
                # A place offers its token's symbols, and then <*> and <TYPE> of a mention.
                if stretch == TYPES:
                    mention, size, first, last = head if place == 0 else tail, 1, 0, 0
                else:
                    token = stretches[stretch, 0] + place * stretches[stretch, 1]
                    first, last = symbol_offsets[form[token]], symbol_offsets[form[token] + 1]
                    mention = bordering[stretches[stretch, 3], token]
                    size = mentions[mention, 1] - mentions[mention, 0] if mention >= 0 else 0
                for offer in range(first, last + (2 if 0 < size <= length - place else 0)):
                    if offer < last:
                        symbol, onward = symbols[offer], place + 1
                    else:
                        symbol, onward = 0 if offer == last else mentions[mention, 2], place + size
                    if wanted >> (symbol & 63) & 1:
                        child = table[_slot(table, node, symbol), 2]
                        if child != EMPTY:
                            if queued == len(queue):
                                return candidate, earlier
                            _put(queue, queued, child, stretch, onward, onward)
                            queued += 1
        counts[candidate] = total - earlier
    return len(heads), total
