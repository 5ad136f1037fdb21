"""Multinomial logistic regression on hashed features, learned online with AdaGrad.

A feature is a row of a table of weights, with a column for each choice:

    p(choice | case)  is proportional to  exp sum over features f of sign[f] weights[row[f], choice]
"""

from collections.abc import Iterable

import numpy as np

from relsift.core.columns import Floats, Ints
from relsift.plugins.compiled import inlined, kernel

RATE = 0.2
DAMPING = 0.1  # AdaGrad's first steps would otherwise be as long for a tiny gradient as for any.
_ODD = np.int64(0x1E3779B97F4A7C15)


def hashed(template: int, columns: Iterable[Ints]) -> Ints:
    """One feature for each case, from the number of a template and the values that fill it."""
    key = np.array([template], np.int64)
    for column in columns:
        key = (key + column) * _ODD
        key ^= key >> 29
    return key.astype(np.int32)


def batches(cases: Ints) -> list[Ints]:
    """Few enough cases at a time for their features to stay in the processor's cache."""
    return np.array_split(cases, len(cases) // 10_000 + 1)


class Softmax:
    def __init__(self, choices: int, bits: int) -> None:
        self.weights = np.zeros((1 << bits, choices), np.float32)
        self._squares = np.full(1 << bits, DAMPING, np.float32)  # of each row's gradients so far

    def learn(self, features: Ints, signs: Floats, chosen: Ints) -> None:
        """One pass over cases: `features` is [cases, features] of any hashes."""
        _learn(self.weights, self._squares, self._rows(features), signs, chosen.astype(np.int64))

    def log_probabilities(self, features: Ints, signs: Floats) -> Floats:
        """[cases, choices]"""
        found = np.empty((len(features), self.weights.shape[1]), np.float32)
        _predict(self.weights, self._rows(features), signs, found)
        return found

    def _rows(self, features: Ints) -> Ints:
        return np.ascontiguousarray(features & (len(self.weights) - 1), np.int32)


@inlined
def _log_softmax(weights: Floats, rows: Ints, signs: Floats, scores: Floats) -> None:
    for c in range(len(scores)):
        scores[c] = 0
    for f in range(len(rows)):
        for c in range(len(scores)):
            scores[c] += signs[f] * weights[rows[f], c]
    top, total = scores[0], 0.0
    for c in range(len(scores)):
        top = max(top, scores[c])
    for c in range(len(scores)):
        total += np.exp(scores[c] - top)
    normaliser = top + np.log(total)
    for c in range(len(scores)):
        scores[c] -= normaliser


@kernel
def _predict(weights: Floats, rows: Ints, signs: Floats, found: Floats) -> None:
    for case in range(len(rows)):
        _log_softmax(weights, rows[case], signs, found[case])


@kernel
def _learn(weights: Floats, squares: Floats, rows: Ints, signs: Floats, chosen: Ints) -> None:
    gradient = np.empty(weights.shape[1], np.float32)
    for case in range(len(rows)):
        _log_softmax(weights, rows[case], signs, gradient)
        norm = 0.0
        for c in range(len(gradient)):
            gradient[c] = np.exp(gradient[c]) - (c == chosen[case])
            norm += gradient[c] ** 2
        for f in range(len(signs)):
            row = rows[case, f]
            squares[row] += norm
            step = np.float32(signs[f] * RATE / np.sqrt(squares[row]))
            for c in range(len(gradient)):
                weights[row, c] -= step * gradient[c]
