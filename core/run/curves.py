"""Precision, recall and F1: at one threshold, and at all of them in one pass."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from relsift.core.data.columns import Bools, Floats, Table


def precision_recall_f1(correct: Any, predicted: Any, gold: Any) -> tuple[Any, Any, Any]:
    """From counts, or arrays of them. A ratio over nothing is 0."""
    return (
        correct / np.maximum(predicted, 1),
        correct / np.maximum(gold, 1),
        2 * correct / np.maximum(predicted + gold, 1),
    )


@dataclass(frozen=True, eq=False)
class Curve(Table):
    """A row for each distinct score, from the highest down."""

    threshold: Floats
    precision: Floats
    recall: Floats
    f1: Floats


def curve(scores: Floats, correct: Bools, gold: int) -> Curve:
    """Micro-averaged figures for keeping the predictions that score at least each threshold."""
    order = np.argsort(-scores)
    last = np.flatnonzero(np.diff(scores[order], append=-np.inf))
    hits = np.cumsum(correct[order])[last]
    return Curve(scores[order][last], *precision_recall_f1(hits, last + 1, gold))


def best_threshold(scores: Floats, correct: Bools, gold: int, default: float = 0.5) -> float:
    """The highest threshold with the best F1, or `default` if no prediction is correct."""
    if not correct.any():
        return default
    points = curve(scores, correct, gold)
    return float(points.threshold[points.f1.argmax()])
