"""Shortest dependency paths between the arguments of candidates, and their two spellings."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from relsift.core import Corpus
from relsift.core.data.columns import Bools, Ints, offsets_of, ranges
from relsift.core.data.corpus import MAX_TOKENS
from relsift.plugins.patterns.syntax import formula_safe, literal
from relsift.plugins.shared.compiled import inlined, kernel
from relsift.plugins.shared.hashing import scramble

ADJACENT, APART, UP, DOWN = range(4)
ARGUMENTS = ("$1", "$2")


@dataclass(frozen=True, eq=False)
class Chains:
    """Patterns as runs of items, each a word or an argument with its link to the item before."""

    row: Ints  # [chains]: which of the given candidates it joins
    offsets: Ints  # [chains + 1]
    word: Ints  # [items]: 0 for $1, 1 for $2, else 2 + its id in `corpus.words`
    link: Ints  # [items]: ADJACENT or APART in a sentence, UP or DOWN in a tree

    def keys(self) -> Ints:
        """[chains]: a 64-bit hash of each."""
        lengths = np.diff(self.offsets)
        place = ranges(np.zeros_like(lengths), lengths)
        return np.add.reduceat(
            scramble(place << 40 | self.word.astype(np.int64) << 2 | self.link), self.offsets[:-1]
        )

    def only(self, kept: Bools) -> Chains:
        """Surface chains with just these items, `APART` where others were."""
        lengths = np.diff(offsets_of(kept.view(np.int8))[self.offsets])
        offsets = offsets_of(lengths[lengths > 0])
        link = np.where(np.roll(kept, 1), self.link, APART)[kept]
        link[offsets[:-1]] = ADJACENT
        return Chains(self.row[lengths > 0], offsets, self.word[kept], link)

    def write(self, chain: int, words: list[str], gap: str = "*") -> str:
        """One chain as a pattern."""
        links = "", f"{gap} ", "<- ", "-> "
        items = slice(self.offsets[chain], self.offsets[chain + 1])
        pieces = (
            links[link] + (ARGUMENTS[word] if word < 2 else literal(words[word - 2]))
            for link, word in zip(self.link[items].tolist(), self.word[items].tolist(), strict=True)
        )
        return formula_safe(" ".join(pieces))


def graph_chains(corpus: Corpus, heads: Ints, candidates: Ints) -> Chains:
    """Each path from $1 to $2, with the directions of its arcs."""
    row, offsets, token, link = trace_paths(corpus, heads, candidates)
    return Chains(row, offsets, _words(corpus, offsets, token), link)


def surface_chains(corpus: Corpus, heads: Ints, candidates: Ints) -> Chains:
    """Each path's words in sentence order, `APART` where tokens off the path lie between."""
    row, offsets, token, _ = trace_paths(corpus, heads, candidates)
    word = _words(corpus, offsets, token)
    start, end = token, token + 1
    spans = _spans(corpus, candidates[row])
    start[offsets[:-1]], end[offsets[:-1]] = spans[:, 1], spans[:, 2]
    start[offsets[1:] - 1], end[offsets[1:] - 1] = spans[:, 3], spans[:, 4]
    chain = np.repeat(np.arange(len(row)), np.diff(offsets))
    order = np.argsort(chain << 32 | start, kind="stable")
    link = np.where(start[order] > np.roll(end[order], 1), APART, ADJACENT)
    link[offsets[:-1]] = ADJACENT
    return Chains(row, offsets, word[order], link)


def _words(corpus: Corpus, offsets: Ints, token: Ints) -> Ints:
    word = corpus.words.ids[token] + 2
    word[offsets[:-1]], word[offsets[1:] - 1] = 0, 1
    return word


def _spans(corpus: Corpus, candidates: Ints) -> Ints:
    """[candidates, (sentence's first token, head's start and end, tail's start and end)]"""
    mentions, pairs = corpus.mentions, corpus.candidates[candidates]
    first = corpus.offsets[mentions.sentence[pairs.head]]
    bounds = [
        first + bound[rows]
        for rows in (pairs.head, pairs.tail)
        for bound in (mentions.start, mentions.end)
    ]
    return np.column_stack([first, *bounds])


def trace_paths(corpus: Corpus, heads: Ints, candidates: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    spans, heads = _spans(corpus, candidates), np.require(heads, np.int32, ["C", "W"])
    items = np.empty((16 * len(candidates), 3), np.int64)
    while (count := _trace(heads, spans, items)) > len(items):
        items = np.empty((count, 3), np.int64)
    row, token, link = items[:count].T
    starts = np.flatnonzero(link == ADJACENT)
    return row[starts], np.append(starts, count), token.copy(), link.copy()


@inlined
def _climb(heads: Ints, first: int, token: int, trail: Ints) -> int:
    """Write a token and its ancestors to `trail`, and count them."""
    depth = 0
    while token >= first and depth < MAX_TOKENS:
        trail[depth] = token
        token = first + heads[token] - 1
        depth += 1
    return depth


@kernel
def _trace(heads: Ints, spans: Ints, items: Ints) -> int:
    """Write (row of `spans`, token, link) for each token of each path, as far as there is room.

    A path joins two tokens whose heads lie outside their mentions, through their lowest common
    ancestor, and is then cut down to the part between the mentions (Illig, Roth and Klakow 2014).
    """
    path = np.empty(2 * MAX_TOKENS, np.int64)
    descent = np.empty(MAX_TOKENS, np.int64)
    count = 0
    for row in range(len(spans)):
        first, head_start, head_end = spans[row, 0], spans[row, 1], spans[row, 2]
        tail_start, tail_end = spans[row, 3], spans[row, 4]
        for source in range(head_start, head_end):
            if head_start <= first + heads[source] - 1 < head_end:
                continue
            for target in range(tail_start, tail_end):
                if tail_start <= first + heads[target] - 1 < tail_end:
                    continue
                rise = _climb(heads, first, source, path)
                fall = _climb(heads, first, target, descent)
                while rise > 1 and fall > 1 and path[rise - 2] == descent[fall - 2]:
                    rise, fall = rise - 1, fall - 1
                for step in range(fall - 1):
                    path[rise + step] = descent[fall - 2 - step]

                begin = 0
                for step in range(rise + fall - 1):
                    if head_start <= path[step] < head_end:
                        begin = step
                for step in range(begin, rise + fall - 1):
                    if count < len(items):
                        items[count, 0], items[count, 1] = row, path[step]
                        items[count, 2] = ADJACENT if step == begin else UP if step < rise else DOWN
                    count += 1
                    if tail_start <= path[step] < tail_end:
                        break
    return count
