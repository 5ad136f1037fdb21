"""Multinomial logistic regression on hashed features, with the shared linear learner.

A feature is a row of a table of weights, with a column for each choice:

    p(choice | case)  is proportional to  exp sum over features f of sign[f] weights[row[f], choice]
"""

import numpy as np

from relsift.core.data.columns import Floats, Ints
from relsift.plugins.shared.compiled import kernel
from relsift.plugins.shared.linear import adagrad, softmax

RATE = 0.2
DAMPING = 0.1  # AdaGrad's first steps would otherwise be as long for a tiny gradient as for any.


def batches(cases: Ints) -> list[Ints]:
    """Few enough cases at a time for their features to stay in the processor's cache."""
    return np.array_split(cases, len(cases) // 10_000 + 1)


class Softmax:
    """Cases come as [cases, features] of any hashes, with a sign for each column."""

    def __init__(self, choices: int, bits: int) -> None:
        self.weights = np.zeros((1 << bits, choices), np.float32)
        self._squares = np.full(1 << bits, DAMPING, np.float32)  # of each row's gradients so far

    def learn(self, features: Ints, signs: Floats, chosen: Ints) -> Floats:
        """One pass, which gives [cases, choices] probabilities. A choice of -1 teaches nothing."""
        rows = np.ascontiguousarray(features & (len(self.weights) - 1), np.int32)
        found = np.zeros((len(rows), self.weights.shape[1]), np.float32)
        _pass(self.weights, self._squares, rows, signs, chosen.astype(np.int64), found)
        return found

    def log_probabilities(self, features: Ints, signs: Floats) -> Floats:
        """[cases, choices]"""
        return np.log(np.maximum(self.learn(features, signs, np.full(len(features), -1)), 1e-37))


@kernel
def _pass(
    weights: Floats, squares: Floats, rows: Ints, signs: Floats, chosen: Ints, found: Floats
) -> None:
    gradient = np.empty(weights.shape[1], np.float32)
    for case in range(len(rows)):
        for f in range(len(signs)):
            for c in range(len(gradient)):
                found[case, c] += signs[f] * weights[rows[case, f], c]
        softmax(found[case], -np.inf)
        norm = 0.0
        for c in range(len(gradient)):
            gradient[c] = found[case, c] - (c == chosen[case])
            norm += gradient[c] ** 2
        for f in range(len(signs) if chosen[case] >= 0 else 0):
            row = rows[case, f]
            squares[row], step = adagrad(squares[row], norm, signs[f] * RATE)
            for c in range(len(gradient)):
                weights[row, c] -= np.float32(step) * gradient[c]
