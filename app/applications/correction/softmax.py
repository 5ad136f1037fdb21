"""Multinomial logistic regression on hashed features, with the shared linear learner.

A feature is a row of a table of weights, with a column for each choice:

    p(choice | case)  is proportional to  exp sum over features f of sign[f] weights[row[f], choice]
"""

import numpy as np

from relsift.core.data.columns import Floats, Ints
from relsift.plugins.shared.regression import Descent, epoch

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
        order, choices = np.arange(len(features)), self.weights.shape[1]
        offsets = np.arange(0, features.size + 1, len(signs), dtype=np.uint64)
        cases = offsets, (features & (len(self.weights) - 1)).astype(np.uint32).ravel()
        targets = np.eye(choices + 1, choices, dtype=np.float32)[chosen]
        labels = targets, np.repeat(chosen >= 0, choices).reshape(targets.shape).astype(np.float32)
        rows, found = (self.weights.ravel(), self._squares), np.empty_like(targets)
        epoch(order, cases, labels, rows, None, signs, None, Descent(RATE), np.uint64(0), found)
        return found

    def log_probabilities(self, features: Ints, signs: Floats) -> Floats:
        """[cases, choices]"""
        return np.log(np.maximum(self.learn(features, signs, np.full(len(features), -1)), 1e-37))
