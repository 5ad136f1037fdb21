"""Logistic regression over rules, by AdaGrad with dropout.

A rule adds its weight to the logit z[r] of its relation. If relations exclude each other,
p[r] = exp z[r] / (1 + Σ exp z), where the 1 stands for no relation; else p[r] = σ(z[r]).
Dropout spreads the credit over overlapping patterns; it and the few epochs are the regulariser.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from relsift.core.data.columns import Floats, Ints, Table, offsets_of
from relsift.plugins.shared.regression import Descent, epoch

EPOCHS = 3  # in each round of pruning; the first is left out of the average
DROPOUT = 0.5  # the usual rate, which suits features as redundant as overlapping patterns
NEGLIGIBLE = 0.002  # a gradient too small to be worth its update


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
    indices = task.matches.indices.astype(np.int32, copy=False)
    matches = task.matches.indptr.astype(np.uint64), indices.view(np.uint32)
    offsets = offsets_of(np.bincount(terms.pattern, minlength=patterns)).astype(np.uint32)
    weight, intercept = terms.weight.copy(), intercepts.copy()
    rows, rules = (weight, terms.squares), (offsets, terms.relation.astype(np.uint32))
    labels, bias = (task.targets, task.votes), (intercept, np.ones_like(intercept))
    descent = Descent(rate, task.exclusive, 0.0, DROPOUT, NEGLIGIBLE)
    terms.weight[:] = intercepts[:] = 0
    for done in range(EPOCHS):
        order, state = random.permutation(candidates), np.uint64(random.integers(1 << 62))
        epoch(order, matches, labels, rows, rules, None, bias, descent, state, None)
        if done:
            terms.weight[:] += weight / (EPOCHS - 1)
            intercepts += intercept / (EPOCHS - 1)
