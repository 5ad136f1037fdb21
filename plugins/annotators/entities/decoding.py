"""The recogniser's kernels: the best tags of a sentence, and max-margin training on them.

Tag 0 is outside any name. Type t has the tags 1 + 4 t + (BEGIN, INSIDE, LAST, UNIT), of which only
those sequences are possible that spell whole names (Ratinov and Roth 2009). A sequence's score is
the sum of its tags' scores, so Viterbi takes time in proportion to the tags, not to their square.
"""

from typing import NamedTuple

import numpy as np

from relsift.core.data.columns import Bools, Floats, Ints
from relsift.plugins.annotators.entities.features import (
    NEAR,
    TEMPLATES,
    WINDOW,
    lay_out,
    locate,
    put_word,
)
from relsift.plugins.shared.compiled import kernel, subroutine
from relsift.plugins.shared.hashing import Hashes
from relsift.plugins.shared.linear import MARGIN, Learner, drop_out, score, score_exactly, update

BEGIN, INSIDE, LAST, UNIT = range(4)
DROPOUT = 0.3  # of the features in training, so that no name rests on its identity alone
BARRED = np.float32(-1e9)


class Weights(NamedTuple):
    """The shipped weights and a recogniser's own, interleaved so that one look-up finds both."""

    table: Ints
    models: int  # 1 or 2
    scales: Floats  # of the shipped and of the own; 0 for what is not there
    compared: int  # the shipped tags among which the best is sought, if it is needed
    source: Ints  # [tags]: each one's shipped tag, or -1 for the best of them
    cost: Floats  # [tags]: by how much each starts behind that


@subroutine
def _sum(weights: Ints, models: int, places: Hashes, count: int, sums: Ints) -> None:
    for feature in range(count):
        places[feature] *= np.uint64(models)
    score_exactly(weights, places, count, sums)


@kernel
def weigh_words(traits: Hashes, templates: tuple[Ints, ...], weights: Weights, sums: Ints) -> None:
    """Fill `sums` [words, distances, lanes] with what each word gives a token at each distance."""
    places, window = np.empty(len(TEMPLATES), np.uint64), np.empty(WINDOW, np.uint64)
    window[0] = 0  # What a template with fewer than four traits reads instead.
    table, models = weights.table, weights.models
    for at, some in enumerate(templates):
        for word in range(len(traits)):
            put_word(window, at - NEAR, traits, word)
            locate(window, 0, some, len(table) // models, places)
            _sum(table, models, places, len(some), sums[word, at])


@kernel
def score_tags(
    words: Ints,
    offsets: Ints,
    traits: Hashes,
    of_words: Ints,
    templates: Ints,
    weights: Weights,
    scores: Floats,
) -> None:
    """Fill `scores` [tokens, tags] from the sums of `weigh_words`, and from further templates."""
    table, models, scales, compared, source, cost = weights
    places, sums = np.empty(len(templates), np.uint64), np.empty(of_words.shape[2], np.int16)
    size = len(table) // models
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        laid = lay_out(traits, words[start:stop])
        for token in range(start, stop):
            locate(laid, token - start, templates, size, places)
            _sum(table, models, places, len(places), sums)
            for at in range(2 * NEAR + 1):
                other = token + at - NEAR
                word = np.uint64(words[other] if start <= other < stop else len(traits) - 1)
                for lane in range(len(sums)):
                    sums[lane] += of_words[word, at, lane]
            best = sums[0]
            for tag in range(compared):
                best = max(best, sums[np.uint64(models * tag)])
            for tag in range(len(source)):
                shipped = best if source[tag] < 0 else sums[np.uint64(models * source[tag])]
                own = scales[1] * sums[np.uint64(models * (tag + 1) - 1)]
                scores[np.uint64(token), tag] = np.float32(scales[0] * shipped) - cost[tag] + own


@kernel
def best_tags(scores: Floats, offsets: Ints, tags: Ints) -> None:
    """Viterbi, for each sentence."""
    width = scores.shape[1]
    before, now = np.empty(width, np.float32), np.empty(width, np.float32)
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        back = np.empty((stop - start, width), np.int16)
        before[:], before[0], closed = BARRED, 0, 0  # closed: the best tag that ends no name short
        for token in range(start, stop):
            now[0], back[token - start, 0] = before[closed] + scores[token, 0], closed
            top = 0
            for first in range(1, width, 4):
                opened = first + (before[first + INSIDE] > before[first + BEGIN])
                for tag in range(first, first + 4):
                    source = opened if tag - first in (INSIDE, LAST) else closed
                    now[tag], back[token - start, tag] = before[source] + scores[token, tag], source
                    if tag - first >= LAST and now[tag] > now[top]:
                        top = tag
            before, now, closed = now, before, top
        for token in range(stop - 1, start - 1, -1):
            tags[token], closed = closed, back[token - start, closed]


@kernel
def train_pass(
    words: Ints,
    offsets: Ints,
    traits: Hashes,
    templates: Ints,
    prior: Floats,
    allowed: Bools,
    order: Ints,
    learner: Learner,
    step: int,
    rate: float,
    missed: float,
) -> int:
    """Move the weights from the best tags that break the margin to the best that are `allowed`.

    Where several are allowed, as in text that is only partly marked, the model chooses among them.
    `missed` is the margin against leaving a name out.
    """
    width = allowed.shape[1]
    for sentence in order:
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        laid = lay_out(traits, words[start : start + length])
        places, shown = np.empty((length, len(templates)), np.uint64), np.empty(length, np.int64)
        scores = np.empty((2 * length, width), np.float32)  # with margins, and then constrained
        for token in range(length):
            locate(laid, token, templates, len(learner.weights), places[token])
            shown[token] = len(drop_out(places[token], step * 512 + token, DROPOUT))
            score(learner.weights, places[token, : shown[token]], scores[token])
            for tag in range(width):
                total = scores[token, tag] / (1 - DROPOUT) + prior[start + token, tag]
                fits = allowed[start + token, tag]
                scores[token, tag] = total + (0 if fits else MARGIN if tag else missed)
                scores[length + token, tag] = total + (0 if fits else BARRED / 1000)
        tags = np.empty(2 * length, np.int32)
        best_tags(scores, np.arange(3) * length, tags)
        for token in range(length):
            if tags[token] != tags[length + token]:
                features = places[token, : shown[token]]
                update(learner, features, tags[length + token], tags[token], step, rate)
        step += 1
    return step
