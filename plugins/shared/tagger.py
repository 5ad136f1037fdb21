"""A greedy left-to-right tagger.

Most features look at one word in a window of three. They are summed once for each entry of the
vocabulary, so that a token costs three such sums and the few features that join neighbours.
"""

from typing import Any

import numpy as np

from relsift.core import Corpus, Symbols
from relsift.core.data.columns import Ints
from relsift.core.run.threads import in_shares
from relsift.plugins.shared.compiled import inlined, kernel
from relsift.plugins.shared.hashing import Hashes, mix
from relsift.plugins.shared.linear import (
    MAX_CLASSES,
    Classifier,
    Learner,
    best,
    drop_out,
    hinge_step,
    limited,
    place,
    score,
)
from relsift.plugins.shared.spelling import SHAPE, WORD

PLACES = 1 << 21
EPOCHS = 10
RATE = 0.1
DROPOUT = 0.2  # of the features in training, so that no word's tag rests on its identity alone
_OWN_TRAITS = 6  # The last traits of a word count only for its own tag.
_JOINT = 8


class Tagger(Classifier):
    """`spelled` describes a corpus's vocabulary, as `spelling.traits` does."""

    @classmethod
    def train(cls, corpus: Corpus, spelled: Hashes, seed: int) -> "Tagger":
        """Learn a corpus's tags."""
        gold, form = corpus.tags, corpus.tokens.form
        tags = limited(sorted(np.array(gold.names, object)[gold.counts() > 0]), "tags")
        answers = gold.encode(tags)
        random, learner, step = np.random.default_rng(seed), Learner.of(PLACES), 0
        for _ in range(EPOCHS):
            order = random.permutation(len(corpus))
            step = _train(
                form.ids, corpus.offsets, spelled, answers, len(tags), order, learner, step
            )
        return cls.averaged(tags, learner, step)

    def tag(self, corpus: Corpus, spelled: Hashes) -> Symbols:
        form, offsets = corpus.tokens.form, corpus.offsets
        sums = np.zeros((len(spelled), 3, len(self.classes)), np.int16)
        in_shares(lambda a, b: _sum_words(spelled[a:b], self.weights, sums[a:b]), len(spelled))
        keys = np.ascontiguousarray(spelled[:, : SHAPE + 1])
        found = np.empty(len(form), np.int32)
        in_shares(
            lambda a, b: _tag(form.ids, offsets[a : b + 1], keys, sums, self.weights, found),
            len(corpus),
        )
        return Symbols(found, self.classes)


@inlined
def _word_feature(spelled: Hashes, word: int, role: int, trait: int, size: int) -> np.uint64:
    """The role is 0, 1 or 2 for the word before the one that is tagged, itself, and the next."""
    return place(mix(spelled[word, trait], 3 * trait + role), size)


@inlined
def _joint_features(
    spelled: Hashes, window: tuple[int, ...], last: int, second_last: int, size: int
) -> tuple[np.uint64, ...]:
    """The features of five words, and of the two tags before the middle one."""
    far_left, left, middle, right, far_right = window
    word = spelled[middle, WORD]
    shapes = mix(spelled[left, SHAPE], spelled[middle, SHAPE]) - spelled[right, SHAPE]
    return (
        place(mix(1, last), size),
        place(mix(mix(2, last), second_last), size),
        place(mix(word, 1000 + last), size),
        place(mix(word, spelled[left, WORD]), size),
        place(mix(~word, spelled[right, WORD]), size),
        place(mix(3, spelled[far_left, WORD]), size),
        place(mix(4, spelled[far_right, WORD]), size),
        place(shapes, size),
    )


@kernel
def _sum_words(spelled: Hashes, weights: Ints, sums: Ints) -> None:
    """sums: [words, roles, tags]."""
    for word in range(len(spelled)):
        for role in range(3):
            for trait in range(spelled.shape[1] - _OWN_TRAITS * (role != 1)):
                start = _word_feature(spelled, word, role, trait, len(weights))
                for tag in range(sums.shape[2]):
                    sums[word, role, tag] += weights[start + np.uint64(tag)]


@kernel
def _tag(words: Ints, offsets: Ints, keys: Hashes, sums: Ints, weights: Ints, found: Ints) -> None:
    edge = len(keys) - 1
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        last = second_last = -1
        for token in range(start, stop):
            window = _window(words, token, start, stop, edge)
            a, b, c, d, e, f, g, h = _joint_features(keys, window, last, second_last, len(weights))
            left, middle, right = np.uint64(window[1]), np.uint64(window[2]), np.uint64(window[3])
            top = np.int32(-(1 << 30))
            for tag in range(np.uint64(sums.shape[2])):
                total = sums[left, 0, tag] + sums[middle, 1, tag] + sums[right, 2, tag]
                total += weights[a + tag] + weights[b + tag] + weights[c + tag] + weights[d + tag]
                total += weights[e + tag] + weights[f + tag] + weights[g + tag] + weights[h + tag]
                # With the tag in its low bits, the maximum is an argmax that can be vectorised.
                top = max(top, np.int32(total * MAX_CLASSES + np.int64(tag)))
            second_last, last = last, int(top % MAX_CLASSES)
            found[token] = last


@inlined
def _window(words: Ints, token: int, start: int, stop: int, edge: int) -> tuple[Any, ...]:
    return (
        words[token - 2] if token - 2 >= start else edge,
        words[token - 1] if token - 1 >= start else edge,
        np.int64(words[token]),
        words[token + 1] if token + 1 < stop else edge,
        words[token + 2] if token + 2 < stop else edge,
    )


@kernel
def _train(
    words: Ints,
    offsets: Ints,
    spelled: Hashes,
    answers: Ints,
    tags: int,
    order: Ints,
    learner: Learner,
    step: int,
) -> int:
    """One pass, in which the tags before a word are the tagger's own guesses."""
    places = np.empty(3 * spelled.shape[1] - 2 * _OWN_TRAITS + _JOINT, np.uint64)
    scores, rivals = np.empty(tags, np.float32), np.ones(tags, np.bool_)
    for sentence in order:
        start, stop = offsets[sentence], offsets[sentence + 1]
        last = second_last = -1
        for token in range(start, stop):
            window = _window(words, token, start, stop, len(spelled) - 1)
            count = 0
            for joint in _joint_features(spelled, window, last, second_last, len(learner.weights)):
                places[count] = joint
                count += 1
            for role in range(3):
                word = window[role + 1]
                for trait in range(spelled.shape[1] - _OWN_TRAITS * (role != 1)):
                    places[count] = _word_feature(spelled, word, role, trait, len(learner.weights))
                    count += 1
            shown = drop_out(places, step, DROPOUT)
            score(learner.weights, shown, scores)
            right = answers[token]
            rivals[right] = False
            wrong = best(scores, rivals)
            rivals[right] = True
            hinge_step(learner, shown, scores, right, wrong, step, RATE)
            mistaken = wrong >= 0 and scores[wrong] > scores[right]
            second_last, last = last, wrong if mistaken else right
            step += 1
    return step
