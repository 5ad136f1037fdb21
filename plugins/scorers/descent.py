"""Logistic regression over rules, by AdaGrad with dropout.

A rule adds its weight to the logit z[r] of its relation. If relations exclude each other,
p[r] = exp z[r] / (1 + Σ exp z), where the 1 stands for no relation; else p[r] = σ(z[r]).
Dropout spreads the credit over overlapping patterns; it and the few epochs are the regulariser.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from relsift.core.data.columns import Floats, Ints, Table, offsets_of
from relsift.plugins.shared.compiled import Unsigned, kernel
from relsift.plugins.shared.linear import adagrad, softmax

EPOCHS = 3  # in each round of pruning; the first is left out of the average
DROPOUT = 0.5  # the usual rate, which suits features as redundant as overlapping patterns
NEGLIGIBLE = 0.002  # a gradient too small to be worth its update

# Knuth's linear congruential generator. Only unsigned products may overflow in a kernel.
_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)
_KEPT_FROM = np.uint64(DROPOUT * 2**64)


@dataclass(frozen=True, eq=False)
class Terms(Table):
    """The rules being weighed, in the order of their patterns."""

    pattern: Ints
    relation: Ints
    weight: Floats
    squares: Floats  # one more than the sum of its squared gradients


@dataclass(frozen=True, eq=False)
class Task:
    """Some training candidates."""

    matches: csr_array  # [candidates, patterns]
    targets: Floats  # [candidates, relations]
    votes: Floats  # [candidates, relations]: how much each label counts; 0 if it is unjudged
    exclusive: bool


def descend(
    task: Task, terms: Terms, intercepts: Floats, rate: float, random: np.random.Generator
) -> None:
    """Move `terms` and `intercepts`, in place, to their mean over every epoch but the first."""
    candidates, patterns = task.matches.shape
    matches = task.matches.indptr.astype(np.uint64), task.matches.indices.astype(np.uint32)
    offsets = offsets_of(np.bincount(terms.pattern, minlength=patterns)).astype(np.uint32)
    weight, intercept = terms.weight.copy(), intercepts.copy()
    rules, bias = (
        (offsets, terms.relation.astype(np.uint32), weight, terms.squares),
        (intercept, np.ones_like(intercept)),
    )
    labels = task.targets, task.votes, task.exclusive
    terms.weight[:] = intercepts[:] = 0
    for epoch in range(EPOCHS):
        order, state = random.permutation(candidates), np.uint64(random.integers(1 << 62))
        _epoch(order, matches, labels, rules, bias, rate, state)
        if epoch:
            terms.weight[:] += weight / (EPOCHS - 1)
            intercepts += intercept / (EPOCHS - 1)


@kernel
def _epoch(
    order: Ints,
    matches: tuple[Unsigned, Unsigned],
    labels: tuple[Floats, Floats, bool],
    rules: tuple[Unsigned, Unsigned, Floats, Floats],
    bias: tuple[Floats, Floats],
    rate: float,
    state: np.uint64,
) -> None:
    """For each candidate: g = vote × (p - target), then w -= rate × g / √(1 + Σ g²)."""
    (match_offsets, matched), (targets, votes, exclusive) = matches, labels
    (rule_offsets, relation, weight, squares), (intercept, intercept_squares) = rules, bias
    relations, active = len(intercept), np.empty(len(rule_offsets), np.uint32)
    score, gradient = np.empty(relations, np.float32), np.empty(relations, np.float32)
    for candidate in order:
        count = 0
        for match in range(match_offsets[candidate], match_offsets[candidate + 1]):
            state = state * _MULTIPLIER + _INCREMENT
            active[count] = matched[match]
            count += 1 if state >= _KEPT_FROM else 0

        for r in range(relations):
            score[r] = 0
        for index in range(count):
            for rule in range(rule_offsets[active[index]], rule_offsets[active[index] + 1]):
                score[relation[rule]] += weight[rule]
        for r in range(relations):
            score[r] = intercept[r] + score[r] / (1 - DROPOUT)
            if not exclusive:
                score[r] = 1 / (1 + np.exp(-score[r]))
        if exclusive:
            softmax(score, 0.0)
        steepest = 0.0
        for r in range(relations):
            gradient[r] = slope = votes[candidate, r] * (score[r] - targets[candidate, r])
            steepest = max(steepest, abs(slope))
            intercept_squares[r], step = adagrad(intercept_squares[r], slope * slope, rate)
            intercept[r] -= step * slope
        if steepest < NEGLIGIBLE:
            continue

        for index in range(count):
            for rule in range(rule_offsets[active[index]], rule_offsets[active[index] + 1]):
                slope = gradient[relation[rule]]
                if abs(slope) > NEGLIGIBLE:
                    squares[rule], step = adagrad(squares[rule], slope * slope, rate)
                    weight[rule] -= step * slope
