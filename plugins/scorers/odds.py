"""From the rules that fired to probabilities, and the calibration of those on held-out data."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from relsift.core import Corpus, Weights
from relsift.core.columns import Bools, Floats, Ints
from relsift.plugins.compiled import kernel

FLOOR = 0.01  # a smaller probability is not reported
CALIBRATION_SAMPLE = 100_000
PRIOR = 10.0  # the pull of calibration towards no change, so that a tiny dev set can do no harm


def probabilities(fired: csr_array, weights: Weights) -> csr_array:
    """[candidates, relations]. A relation needs a rule in its favour: an intercept is no reason."""
    logits, favoured = _logits(fired, weights)
    chances = _chances(logits, weights.exclusive)
    return csr_array(chances * (favoured & (chances >= FLOOR)))


def calibration(fired: csr_array, weights: Weights, corpus: Corpus) -> tuple[float, float]:
    """The scale and shift of all logits under which the labels are likeliest (Platt 1999)."""
    rows = slice(None, None, 1 + fired.shape[0] // CALIBRATION_SAMPLE)
    logits, _ = _logits(fired[rows], weights)
    labels = corpus.labels[rows].toarray().astype(float)
    names = corpus.relations.type.names
    targets = np.zeros_like(logits)
    for column, name in enumerate(weights.rules.relation.names):
        if name in names:
            targets[:, column] = labels[:, names.index(name)]
    if weights.exclusive:
        targets /= targets.sum(axis=1, keepdims=True).clip(1)
    else:
        logits, targets = logits.reshape(-1, 1), targets.reshape(-1, 1)

    def loss(point: Floats) -> float:
        moved = point[0] * logits + point[1]
        total = np.log1p(np.exp(moved.clip(max=LIMIT)).sum(axis=1)).sum()
        return float(total - (targets * moved).sum() + PRIOR / 2 * ((point - neutral) ** 2).sum())

    point = neutral = np.array([1.0, 0.0])
    least = loss(point)
    for _ in range(10):  # Newton's method
        chances = _chances(point[0] * logits + point[1], exclusive=True)
        weighted, error = chances * logits, chances - targets
        means = np.stack([weighted.sum(axis=1), chances.sum(axis=1)])
        moments = [[(weighted * logits).sum(), weighted.sum()], [weighted.sum(), chances.sum()]]
        hessian = moments - np.einsum("in,jn->ij", means, means) + PRIOR * np.eye(2)
        gradient = [(error * logits).sum(), error.sum()] + PRIOR * (point - neutral)
        step = np.linalg.solve(hessian, gradient)
        while np.abs(step).max() > 1e-3 and (new := loss(point - step)) > least:
            step /= 2
        if np.abs(step).max() <= 1e-3:
            break
        point, least = point - step, new
    return max(float(point[0]), 0.1), float(point[1])


LIMIT = 600.0


def _chances(logits: Floats, exclusive: bool) -> Floats:
    top = logits.max(axis=1, keepdims=True, initial=0) if exclusive else logits.clip(0)
    odds = np.exp(logits - top)
    chances: Floats = odds / (
        np.exp(-top) + (odds.sum(axis=1, keepdims=True) if exclusive else odds)
    )
    return chances


def _logits(fired: csr_array, weights: Weights) -> tuple[Floats, Bools]:
    rules = weights.rules
    intercepts = [weights.intercepts.get(name, 0.0) for name in rules.relation.names]
    logits = np.tile(np.array(intercepts, float), (fired.shape[0], 1))
    favoured = np.zeros(logits.shape, bool)
    _add(
        *(fired.indptr.astype(np.int64), fired.indices.astype(np.int32, copy=False)),
        *(rules.relation.ids.astype(np.int32), rules.weight.astype(float), logits, favoured),
    )
    return logits, favoured


@kernel
def _add(
    offsets: Ints, fired: Ints, relation: Ints, weight: Floats, logits: Floats, favoured: Bools
) -> None:
    for candidate in range(len(logits)):
        for entry in range(offsets[candidate], offsets[candidate + 1]):
            rule = fired[entry]
            logits[candidate, relation[rule]] += weight[rule]
            favoured[candidate, relation[rule]] |= weight[rule] > 0
