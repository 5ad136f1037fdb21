"""One relation's rules while it is being taught: a logistic regression with a Gaussian prior.

Its features are patterns, so its weights are the model. The prior's mean is what was known before
any answer. That keeps a few answers from doing harm, and lets many overrule it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, vstack
from scipy.special import expit

from relsift.core.data.columns import Floats, Ints

INTERCEPT_SPREAD = 0.5
STEPS = 30  # of L-BFGS, after which the ranking no longer changes


class Examples(NamedTuple):
    matches: csr_array  # [examples, patterns]
    target: Floats  # the probability of yes
    weight: Floats

    @classmethod
    def concat(cls, parts: Sequence[Examples]) -> Examples:
        """One set after another."""
        matches, target, weight = zip(*parts, strict=True)
        return cls(vstack(matches, "csr"), np.concatenate(target), np.concatenate(weight))


@dataclass(frozen=True, eq=False)
class Student:
    matches: csr_array  # [candidates, patterns]: of the candidates whose types fit
    weight: Floats  # [patterns]
    intercept: float
    spread: Floats  # [patterns]: how far each weight is likely to move; 0 for not at all

    @cached_property
    def logits(self) -> Floats:
        """[candidates]"""
        logits: Floats = self.matches @ self.weight + self.intercept
        return logits

    def examples(self, rows: Ints, target: Floats | float, weight: Floats | float) -> Examples:
        """Some of its candidates, with labels."""
        every = np.ones(len(rows))
        return Examples(self.matches[rows], every * target, every * weight)

    def taught(self, *parts: Examples) -> Student:
        """The likeliest weights given some examples, with its own as the prior's mean."""
        matches, target, weight = Examples.concat(parts)
        if not len(target):
            return self
        before = matches @ self.weight + self.intercept
        # The unknowns are the changes of the weights that can change, in units of their spread.
        used = np.flatnonzero(
            np.bincount(matches.indices, minlength=len(self.spread)) * self.spread
        )
        scaled = matches[:, used].astype(float)
        scaled.data *= self.spread[used][scaled.indices]
        turned = scaled.T

        def loss_and_gradient(change: Floats) -> tuple[float, Floats]:
            logits = before + scaled @ change[1:] + INTERCEPT_SPREAD * change[0]
            error = weight * (expit(logits) - target)
            loss = (weight * (np.logaddexp(0, logits) - target * logits)).sum()
            gradient = np.append(INTERCEPT_SPREAD * error.sum(), turned @ error)
            return loss + np.square(change).sum() / 2, gradient + change

        options = {"maxiter": STEPS, "ftol": 1e-4}
        start = np.zeros(1 + len(used))
        change = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options).x
        moved = self.weight.copy()
        moved[used] += change[1:] * self.spread[used]
        return replace(self, weight=moved, intercept=self.intercept + INTERCEPT_SPREAD * change[0])
