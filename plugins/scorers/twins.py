"""The one rule that gains most: a pattern, with some of its twins as alternatives."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from relsift.core import Proposals, Symbols
from relsift.core.data.columns import Floats, Ints, offsets_of, ranges
from relsift.plugins.shared.compiled import inlined, kernel

MOST_WORDS = 12  # among a rule's alternatives, where a class counts for the words of its name
SHORTLIST = 800  # patterns that a relation's rules are made of

# All chosen on dev. A pattern must gain this much, and more with each point of oddness.
COST, ODD_COST = 1.2, 0.7
KEPT = 0.99  # the share of its gain that a pattern keeps, for each point of oddness
# A further word costs less if its mean cosine with the rule's words is this, and else more.
ALIKE, ALIKE_COST, UNLIKE_COST = 0.2, 0.4, 4.0


class Rule(NamedTuple):
    twins: Ints  # the columns of the patterns that it merges, the one that gains most first
    rows: Ints  # the candidates that it matches
    gain: float  # less its costs


class Frames(NamedTuple):
    """An entry for each pattern of each frame."""

    offsets: Ints  # [frames + 1]
    pattern: Ints  # [entries]: its place in the shortlist
    word: Ints  # [entries]: the one that it has in the frame
    size: Ints  # [words]: how many words it shows
    cosine: Floats  # [words, words]


class Shortlist:
    """The patterns with the most promise, grouped into twins."""

    def __init__(self, proposals: Proposals, matches: csc_array, promise: Floats) -> None:
        wording, best = proposals.wording, np.flatnonzero(promise > 0)
        self.columns = best[np.argsort(-promise[best], kind="stable")[:SHORTLIST]]
        patterns = [proposals.patterns[column] for column in self.columns.tolist()]
        self.oddness = np.array(list(map(wording.oddness, patterns)), float)
        self.matches = matches[:, self.columns]
        frames: dict[Hashable, list[tuple[int, str]]] = {}
        for place, pattern in enumerate(patterns):
            for frame, word in wording.frames(pattern) or [(place, "")]:
                frames.setdefault(frame, []).append((place, word))
        entries = [entry for twins in frames.values() for entry in twins]
        words = Symbols.of(word for _, word in entries)
        vectors = wording.vectors(words.names).astype(np.float32)
        self.frames = Frames(
            offsets_of(np.array([len(twins) for twins in frames.values()], np.int64)),
            np.array([place for place, _ in entries], np.int64),
            words.ids,
            np.array(list(map(wording.size, words.names)), np.int64),
            vectors @ vectors.T,
        )

    def best(self, value: Floats, strictness: float) -> Rule:
        """The rule that gains most of the candidates' `value`, at costs times `strictness`."""
        value, kept = value.astype(np.float32), KEPT**self.oddness
        offsets = self.matches.indptr.astype(np.int64)
        rows = self.matches.indices.astype(np.int32, copy=False)
        worth = (value @ self.matches) * kept, kept, strictness * (COST + ODD_COST * self.oddness)
        chosen = np.empty(MOST_WORDS, np.int64)
        count, gain = _best_twins((offsets, rows), self.frames, value, worth, chosen)
        twins = chosen[:count]
        matched = rows[ranges(offsets[twins], offsets[twins + 1] - offsets[twins])]
        return Rule(self.columns[twins], np.unique(matched), gain)


@inlined
def _factor(cosine: float) -> float:
    """Of a further word's cost. A cosine of just 0 means that nothing is known."""
    return ALIKE_COST if cosine > ALIKE else UNLIKE_COST if cosine != 0 else 1.0


@kernel
def _best_twins(
    matches: tuple[Ints, Ints],
    frames: Frames,
    value: Floats,
    worth: tuple[Floats, Floats, Floats],
    chosen: Ints,
) -> tuple[int, float]:
    """In each frame, try the twins from the best down, and take each that adds more than it costs.

    `worth` has each pattern's gain by itself, the share of a gain that it keeps, and its cost.
    """
    (offsets, rows), (alone, kept, costs) = matches, worth
    taken_by, cosines = np.full(len(value), -1), np.zeros(len(frames.pattern))
    tried, taken = np.zeros(len(frames.pattern), np.bool_), np.empty_like(chosen)
    best_count, best = 0, -np.inf
    for frame in range(len(frames.offsets) - 1):
        first, last = frames.offsets[frame], frames.offsets[frame + 1]
        if last == first + 1 and alone[frames.pattern[first]] <= best:
            continue
        count, total, room = 0, 0.0, len(chosen)
        while True:
            entry, top, cost = -1, 0.0 if count else -np.inf, 0.0
            for other in range(first, last):
                pattern = frames.pattern[other]
                price = costs[pattern] * (_factor(cosines[other] / count) if count else 1.0)
                is_open = not tried[other] and frames.size[frames.word[other]] <= room
                if is_open and alone[pattern] > 0 and alone[pattern] - price > top:
                    entry, top, cost = other, alone[pattern] - price, price
            if entry < 0:
                break
            tried[entry], pattern, word = True, frames.pattern[entry], frames.word[entry]
            gain = 0.0
            for match in range(offsets[pattern], offsets[pattern + 1]):
                gain += value[rows[match]] * (taken_by[rows[match]] != frame)
            gain = gain * kept[pattern] - cost
            if count and gain <= 0:
                continue
            taken[count] = pattern
            count, total, room = count + 1, total + gain, room - frames.size[word]
            for match in range(offsets[pattern], offsets[pattern + 1]):
                taken_by[rows[match]] = frame
            for other in range(first, last):
                cosines[other] += frames.cosine[word, frames.word[other]]
        if count and total > best:
            best, best_count = total, count
            for index in range(count):
                chosen[index] = taken[index]
    return best_count, best
