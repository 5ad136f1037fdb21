"""Logistic regression over rules, by AdaGrad with dropout.

A rule adds its weight to the logit z[r] of its relation. If relations exclude each other,
p[r] = exp z[r] / (1 + Σ exp z), where the 1 stands for no relation; else p[r] = σ(z[r]).
Dropout spreads the credit over overlapping patterns, and is the only regulariser but for early
stopping (Wager, Wang and Liang 2013).
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from relsift.core.columns import Floats, Ints, Table, offsets_of
from relsift.plugins.compiled import kernel

DROPOUT = 0.5
NEGLIGIBLE = 0.002  # a gradient too small to be worth its update


@dataclass(frozen=True, eq=False)
class Terms(Table):
    """The rules being weighed, in the order of their patterns."""

    pattern: Ints
    relation: Ints
    weight: Floats
    squares: Floats  # the sum of its squared gradients


@dataclass(frozen=True, eq=False)
class Task:
    matches: csr_array  # [candidates, patterns]
    targets: Floats  # [candidates, relations]
    importance: Floats  # [candidates]
    exclusive: bool


def descend(
    task: Task,
    terms: Terms,
    intercepts: Floats,
    epochs: int,
    rate: float,
    random: np.random.Generator,
) -> None:
    """Update `terms` and `intercepts` in place, to their mean over the later epochs."""
    matches = task.matches
    offsets = offsets_of(np.bincount(terms.pattern, minlength=matches.shape[1])).astype(np.int32)
    weight, intercept = terms.weight.copy(), intercepts.copy()
    intercept_squares = np.zeros_like(intercept)
    terms.weight[:], intercepts[:], averaged = 0, 0, range(epochs // 2, epochs)
    for epoch in range(epochs):
        _epoch(
            random.permutation(matches.shape[0]),
            *(matches.indptr.astype(np.int64), matches.indices.astype(np.int32, copy=False)),
            *(task.targets, task.importance, task.exclusive),
            *(offsets, terms.relation, weight, terms.squares, intercept, intercept_squares),
            *(
                np.float32(rate),
                int(random.integers(1 << 62)),
                np.empty(matches.shape[1], np.int32),
            ),
        )
        if epoch in averaged:
            terms.weight[:] += weight / len(averaged)
            intercepts += intercept / len(averaged)


@kernel
def _epoch(
    order: Ints,
    match_offsets: Ints,
    matched: Ints,
    targets: Floats,
    importance: Floats,
    exclusive: bool,
    rule_offsets: Ints,
    relation: Ints,
    weight: Floats,
    squares: Floats,
    intercept: Floats,
    intercept_squares: Floats,
    rate: np.float32,
    state: int,
    active: Ints,
) -> None:
    """For each candidate: g = importance × (p - target), then w -= rate × g / √(1 + Σ g²)."""
    one, relations = np.float32(1), len(intercept)
    gradient = np.empty(relations, np.float32)
    for candidate in order:
        count = 0
        for match in range(match_offsets[candidate], match_offsets[candidate + 1]):
            state = state * 6364136223846793005 + 1442695040888963407
            active[count] = matched[match]
            count += (state >> 48 & 0xFFFF) >= DROPOUT * 0x10000

        for r in range(relations):
            gradient[r] = 0
        for index in range(count):
            for rule in range(rule_offsets[active[index]], rule_offsets[active[index] + 1]):
                gradient[relation[rule]] += weight[rule]
        total, steepest = 1.0, 0.0
        for r in range(relations):
            gradient[r] = np.exp(min(intercept[r] + gradient[r] / (1 - DROPOUT), 30.0))
            total += gradient[r]
        for r in range(relations):
            chance = gradient[r] / (total if exclusive else 1 + gradient[r])
            gradient[r] = importance[candidate] * (chance - targets[candidate, r])
            steepest = max(steepest, abs(gradient[r]))
            intercept_squares[r] += gradient[r] * gradient[r]
            intercept[r] -= rate * gradient[r] / np.sqrt(one + intercept_squares[r])
        if steepest < NEGLIGIBLE:
            continue

        for index in range(count):
            for rule in range(rule_offsets[active[index]], rule_offsets[active[index] + 1]):
                slope = gradient[relation[rule]]
                if abs(slope) > NEGLIGIBLE:
                    squares[rule] += slope * slope
                    weight[rule] -= rate * slope / np.sqrt(one + squares[rule])
