"""From the rules that fired to probabilities, and the calibration of those on held-out data."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from relsift.core import Corpus, Symbols, Weights
from relsift.core.data.columns import Bools, Floats, Ints, offsets_of
from relsift.plugins.scorers.intercepts import log_of_rest
from relsift.plugins.shared.compiled import Unsigned, kernel

CERTAIN = 600.0  # A greater logit, as from an edited weight, would overflow.
FLOOR = 0.01  # A smaller probability is not reported, which keeps the matrix of scores sparse.
CALIBRATION_SAMPLE = 50_000  # candidates, which is ample for two parameters
PRIOR = 10.0  # the pull of calibration towards no change, so that a tiny dev set can do no harm


def probabilities(fired: csr_array, weights: Weights) -> csr_array:
    """[candidates, relations]. A relation needs a rule in its favour: an intercept is no reason."""
    rows = np.flatnonzero(np.diff(fired.indptr))
    logits, favoured = _logits(fired.indices, np.append(fired.indptr[rows], fired.nnz), weights)
    chances = _chances(logits, weights.exclusive)
    cells = np.flatnonzero(favoured & (chances >= FLOOR))
    row, relation = np.divmod(cells, max(chances.shape[1], 1))
    offsets = offsets_of(np.bincount(rows[row], minlength=fired.shape[0]))
    return csr_array((chances.take(cells), relation, offsets), (fired.shape[0], chances.shape[1]))


def calibration(fired: csr_array, weights: Weights, corpus: Corpus) -> tuple[float, float]:
    """The scale and shift of all logits under which the labels are likeliest (Platt 1999)."""
    from scipy.optimize import minimize  # Extraction need not wait for it.

    rows = slice(None, None, 1 + fired.shape[0] // CALIBRATION_SAMPLE)
    sample = fired[rows]
    logits, _ = _logits(sample.indices, sample.indptr, weights)
    names = weights.rules.relation.names
    column = Symbols(np.arange(len(names)), names).encode(corpus.relations.type.names)
    targets = corpus.labels[rows].toarray()[:, column] * (column >= 0).astype(float)
    votes = corpus.label_weights(rows, names)
    if weights.exclusive:
        targets /= targets.sum(axis=1, keepdims=True).clip(1)
        votes = votes.min(axis=1, keepdims=True)
    else:  # Each relation is then a contest of its own.
        logits, targets, votes = (column.reshape(-1, 1) for column in (logits, targets, votes))

    def loss_and_gradient(point: Floats) -> tuple[float, Floats]:
        scaled, change = (point[0] * logits + point[1]).clip(max=CERTAIN), point - (1, 0)
        total = 1 + (odds := np.exp(scaled)).sum(axis=1, keepdims=True)
        loss = (votes * np.log(total)).sum() - (votes * targets * scaled).sum()
        error = votes * (odds / total - targets)
        gradient = np.array([(error * logits).sum(), error.sum()])
        return loss + PRIOR / 2 * change @ change, gradient + PRIOR * change

    bounds = (0.01, None), (None, None)  # A scale of 0 or less would turn the ranking round.
    scale, shift = minimize(loss_and_gradient, (1, 0), jac=True, bounds=bounds, tol=1e-6).x
    return float(scale), float(shift)


def _chances(logits: Floats, exclusive: bool) -> Floats:
    odds = np.exp(logits.clip(max=CERTAIN))
    chances: Floats = odds / (1 + (np.einsum("cr->c", odds)[:, None] if exclusive else odds))
    return chances


def _logits(fired: Ints, offsets: Ints, weights: Weights) -> tuple[Floats, Bools]:
    """[candidates, relations]: the logit, and whether a rule with a positive weight fired."""
    rules, names = weights.rules, weights.rules.relation.names
    intercepts = np.array([weights.intercepts.get(name, 0.0) for name in names], float)
    if weights.exclusive:
        learned = [name in weights.intercepts for name in names]
        intercepts[learned] -= log_of_rest(intercepts[learned])
    logits = np.tile(intercepts, (len(offsets) - 1, 1))
    favoured = np.zeros(logits.shape, bool)
    offsets, entries = offsets.astype(np.uint64), fired.astype(np.int32, copy=False)
    relation, weight = rules.relation.ids.astype(np.uint32), rules.weight.astype(float)
    _add(offsets, entries.view(np.uint32), relation, weight, logits, favoured)
    # A relation that a user added has no intercept, and competes only where it has a reason.
    added = [column for column, name in enumerate(names) if name not in weights.intercepts]
    logits[:, added] -= CERTAIN * ~favoured[:, added]
    return logits, favoured


@kernel
def _add(
    offsets: Unsigned,
    fired: Unsigned,
    relation: Unsigned,
    weight: Floats,
    logits: Floats,
    favoured: Bools,
) -> None:
    for candidate in range(len(logits)):
        for entry in range(offsets[candidate], offsets[candidate + 1]):
            rule = fired[entry]
            logits[candidate, relation[rule]] += weight[rule]
            favoured[candidate, relation[rule]] |= weight[rule] > 0
