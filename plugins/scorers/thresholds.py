"""Where to cut a weighted model's scores."""

import logging

import numpy as np

from relsift.core import Corpus, Weights
from relsift.core.model.facts import about_known_heads, curve_of, scored
from relsift.core.model.firing import DIGITS, are_correct
from relsift.core.model.rules import Predictions
from relsift.core.run.curves import Curve

log = logging.getLogger("relsift")

# F1 is flat and its peak is noise, so the threshold is the middle of those with this share of it.
PLATEAU = 0.92
NOISE = 1.5  # of F1, relative to it and times the root of the number of labels
MOST_NEW = 30  # facts that a relation may report in the training text, for each that it was given
JUDGED_PRECISION, LEAST_JUDGED = 0.55, 50


def for_best_f1(points: Curve, labels: int = 1) -> float:
    """The threshold for complete labels. The more there are, the nearer it keeps to the peak."""
    if not points.f1.any():
        return 0.5
    share = max(PLATEAU, 1 - NOISE / labels**0.5)
    plateau = points.threshold[points.f1 >= share * points.f1.max()]
    return float(plateau[0] + plateau[-1]) / 2


def for_precision(points: Curve, wanted: float) -> float:
    """The threshold with the most recall at this precision."""
    if not points.f1.any():
        return 0.5
    if wanted > (best := points.precision.max()):
        log.warning("no threshold gives precision %s on dev; the best is %.3f", wanted, best)
    precise = points[points.precision >= min(wanted, best)]
    return float(precise.threshold[precise.recall.argmax()])


def for_table(found: Predictions, corpus: Corpus) -> float:
    """The threshold for a table with gaps, against which the best F1 would report far too little.

    All scores shrink with the share of the facts that the table has, and the mean score of its
    held-out facts shows by how much (Elkan and Noto 2008). The part of that was chosen on dev.
    It rises towards the best F1's if too many facts are wrong where the table can judge them.
    """
    if not (correct := are_correct(found, corpus)).any():
        return 0.5
    mean = float(found.score[correct].mean())
    threshold = min(0.5, mean * (1 + 2 * mean) / 3)
    judged = found[about_known_heads(found, corpus) & (found.score >= threshold)]
    if len(judged) < LEAST_JUDGED:
        return threshold
    points = curve_of(judged, corpus)
    precise = points.threshold[points.precision >= JUDGED_PRECISION].min(initial=1.0)
    return max(threshold, min(float(precise), for_best_f1(curve_of(found, corpus))))


def by_evidence(
    weights: Weights, found: Predictions, train: Corpus, sampled: float
) -> dict[str, float]:
    """Higher thresholds for the relations that would report far more than they have examples.

    `found` is what the weights suggest for the `sampled` share of the training candidates.
    """
    found, thresholds = scored(found[found.score >= weights.threshold], train), {}
    for name, examples in train.distinct_relations.type.counter().items():
        allowed = examples + int(examples * min(examples, MOST_NEW) * sampled)
        scores = np.sort(found.score[found.relation.encode([name]) == 0])[::-1]
        if len(scores) > allowed:
            thresholds[name] = min(1.0, scores[allowed] + 10**-DIGITS)
    return thresholds
