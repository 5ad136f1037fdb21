"""Logistic regression over rules, by AdaGrad with dropout.

A rule adds its weight to the logit z[r] of its relation. If relations exclude each other,
p[r] = exp z[r] / (1 + Σ exp z), where the 1 stands for no relation; else p[r] = σ(z[r]).
Dropout spreads the credit over overlapping patterns; it and the few epochs are the regulariser.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from relsift.core.columns import Floats, Ints, Table, offsets_of
from relsift.plugins.compiled import kernel

Unsigned: TypeAlias = NDArray[np.unsignedinteger[Any]]  # Indexing with it is faster.

EPOCHS = 3
DROPOUT = 0.5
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
    squares: Floats  # the sum of its squared gradients


@dataclass(frozen=True, eq=False)
class Task:
    """Some training candidates."""

    matches: csr_array  # [candidates, patterns]
    targets: Floats  # [candidates, relations]
    votes: Floats  # [candidates]: how much each counts
    exclusive: bool


def descend(
    task: Task, terms: Terms, intercepts: Floats, rate: float, random: np.random.Generator
) -> None:
    """Move `terms` and `intercepts`, in place, to their mean over every epoch but the first."""
    candidates, patterns = task.matches.shape
    offsets, matched = task.matches.indptr.astype(np.uint64), task.matches.indices.astype(np.uint32)
    rule_offsets = offsets_of(np.bincount(terms.pattern, minlength=patterns)).astype(np.uint32)
    weight, intercept = terms.weight.copy(), intercepts.copy()
    rules = rule_offsets, terms.relation.astype(np.uint32), weight, terms.squares
    intercept_squares, active = np.zeros_like(intercept), np.empty(patterns, np.uint32)
    terms.weight[:] = intercepts[:] = 0
    for epoch in range(EPOCHS):
        _epoch(
            random.permutation(candidates),
            offsets,
            matched,
            task.targets,
            task.votes,
            task.exclusive,
            *rules,
            intercept,
            intercept_squares,
            np.float32(rate),
            np.uint64(random.integers(1 << 62)),
            active,
        )
        if epoch:
            terms.weight[:] += weight / (EPOCHS - 1)
            intercepts += intercept / (EPOCHS - 1)


@kernel
def _epoch(
    order: Ints,
    match_offsets: Unsigned,
    matched: Unsigned,
    targets: Floats,
    votes: Floats,
    exclusive: bool,
    rule_offsets: Unsigned,
    relation: Unsigned,
    weight: Floats,
    squares: Floats,
    intercept: Floats,
    intercept_squares: Floats,
    rate: np.float32,
    state: np.uint64,
    active: Unsigned,
) -> None:
    """For each candidate: g = vote × (p - target), then w -= rate × g / √(1 + Σ g²)."""
    one, relations = np.float32(1), len(intercept)
    odds, gradient = np.empty(relations, np.float32), np.empty(relations, np.float32)
    for candidate in order:
        count = 0
        for match in range(match_offsets[candidate], match_offsets[candidate + 1]):
            state = state * _MULTIPLIER + _INCREMENT
            active[count] = matched[match]
            count += 1 if state >= _KEPT_FROM else 0

        for r in range(relations):
            odds[r] = 0
        for index in range(count):
            for rule in range(rule_offsets[active[index]], rule_offsets[active[index] + 1]):
                odds[relation[rule]] += weight[rule]
        total, steepest = one, 0.0
        for r in range(relations):
            odds[r] = np.exp(np.float32(min(intercept[r] + odds[r] / (1 - DROPOUT), 30.0)))
            total += odds[r]
        for r in range(relations):
            chance = odds[r] / (total if exclusive else one + odds[r])
            gradient[r] = slope = votes[candidate] * (chance - targets[candidate, r])
            steepest = max(steepest, abs(slope))
            intercept_squares[r] += slope * slope
            intercept[r] -= rate * slope / np.sqrt(one + intercept_squares[r])
        if steepest < NEGLIGIBLE:
            continue

        for index in range(count):
            for rule in range(rule_offsets[active[index]], rule_offsets[active[index] + 1]):
                slope = gradient[relation[rule]]
                if abs(slope) > NEGLIGIBLE:
                    squares[rule] += slope * slope
                    weight[rule] -= rate * slope / np.sqrt(one + squares[rule])
