"""The linear learner on the log loss: logistic regression by AdaGrad, with dropout.

A case's features add their weights to the logits z. If classes exclude each other,
p[c] = exp z[c] / (exp rest + Σ exp z); else p[c] = σ(z[c]). For each case in turn,

    g = vote × (p - target),    w -= rate × g / √(Σ g²)

Weights lie in rows, and each row has its own sum of squares. A feature either is a row with a
weight for every class, or has a run of rules, which are rows with a weight for one class.
"""

from typing import NamedTuple

import numpy as np

from relsift.core.data.columns import Floats, Ints
from relsift.plugins.shared.compiled import Unsigned, inlined, kernel
from relsift.plugins.shared.linear import adagrad

# Knuth's linear congruential generator. Only unsigned products may overflow in a kernel.
_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)


class Descent(NamedTuple):
    """What is minimised, and by what steps."""

    rate: float
    exclusive: bool = True
    rest: float = -np.inf  # the logit of a further class, which has no weights
    dropout: float = 0.0
    negligible: float = 0.0  # a gradient too small to be worth its update


@kernel
def epoch(
    order: Ints,
    cases: tuple[Unsigned, Unsigned],  # the offsets of each case's features, and the features
    labels: tuple[Floats, Floats],  # [cases, classes]: targets and votes
    rows: tuple[Floats, Floats],  # weights, row after row, and sums of squares
    rules: tuple[Unsigned, Unsigned] | None,  # the offsets of each feature's, and their classes
    signs: Floats | None,  # of a case's first feature, its second..., where features are rows
    bias: tuple[Floats, Floats] | None,  # intercepts, and sums of squares
    descent: Descent,
    state: np.uint64,
    found: Floats | None,
) -> None:
    """Learn from the cases in this order. `found` gets what was predicted for each."""
    (offsets, features), (targets, votes), (weights, squares) = cases, labels, rows
    rate, exclusive, rest, dropout, negligible = descent
    classes, kept_from = np.uint64(targets.shape[1]), np.uint64(dropout * 2.0**64)
    active = np.empty(len(features), np.uint32)
    score, gradient = np.empty(classes, np.float32), np.empty(classes, np.float32)
    for case in order:
        count = 0
        for at in range(offsets[case], offsets[case + 1]):
            state = state * _MULTIPLIER + _INCREMENT
            active[count] = features[at]
            count += 1 if state >= kept_from else 0

        for c in range(classes):
            score[c] = 0
        for index in range(count):
            if rules is not None:
                for rule in range(rules[0][active[index]], rules[0][active[index] + 1]):
                    score[rules[1][rule]] += weights[rule]
            if signs is not None:
                start, sign = active[index] * classes, signs[index]
                for c in range(classes):
                    score[c] += sign * weights[start + c]
        for c in range(classes):
            logit = score[c] / (1 - dropout)
            score[c] = logit if bias is None else bias[0][c] + logit
            if not exclusive:
                score[c] = 1 / (1 + np.exp(-score[c]))
        if exclusive:
            _softmax(score, rest)

        steepest = norm = 0.0
        for c in range(classes):
            gradient[c] = slope = votes[case, c] * (score[c] - targets[case, c])
            steepest, norm = max(steepest, abs(slope)), norm + slope * slope
            if found is not None:
                found[case, c] = score[c]
            if bias is not None:
                bias[1][c], step = adagrad(bias[1][c], slope * slope, rate)
                bias[0][c] -= step * slope

        for index in range(count if steepest > negligible else 0):
            feature = active[index]
            if rules is not None:
                for rule in range(rules[0][feature], rules[0][feature + 1]):
                    slope = gradient[rules[1][rule]]
                    if abs(slope) > negligible:
                        squares[rule], step = adagrad(squares[rule], slope * slope, rate)
                        weights[rule] -= step * slope
            if signs is not None:
                squares[feature], step = adagrad(squares[feature], norm, signs[index] * rate)
                for c in range(classes):
                    weights[feature * classes + c] -= np.float32(step) * gradient[c]


@inlined
def _softmax(scores: Floats, rest: float) -> None:
    top = rest
    for c in range(len(scores)):
        top = max(top, scores[c])
    total = np.exp(np.float32(rest - top))
    for c in range(len(scores)):
        scores[c] = np.exp(np.float32(scores[c] - top))
        total += scores[c]
    for c in range(len(scores)):
        scores[c] /= total
