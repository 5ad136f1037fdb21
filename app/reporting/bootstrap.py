"""Confidence intervals and paired tests for F1, by resampling sentences (Koehn 2004)."""

import numpy as np

from relsift.core.data.columns import Floats, Ints
from relsift.core.run.curves import precision_recall_f1

RESAMPLES = 2000
CONFIDENCE = 0.95


def resampled_f1(counts: Ints, seed: int = 0) -> Floats:
    """From [sentences, systems, (correct, predicted, gold)] to F1 as [resamples, systems].

    Every system sees the same resamples. Sentences with equal counts are interchangeable, so one
    multinomial draw over the distinct rows stands for a draw of all the sentences.
    """
    sentences, systems, _ = counts.shape
    rows, frequency = np.unique(counts.reshape(sentences, -1), axis=0, return_counts=True)
    drawn = np.random.default_rng(seed).multinomial(sentences, frequency / sentences, RESAMPLES)
    totals = (drawn @ rows.astype(float)).reshape(RESAMPLES, systems, 3)
    f1: Floats = precision_recall_f1(*totals.transpose(2, 0, 1))[2]
    return f1


def interval(samples: Floats) -> tuple[float, float]:
    """The central confidence interval of some resampled values."""
    low, high = np.quantile(samples, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return float(low), float(high)


def p_value(differences: Floats) -> float:
    """Two-sided: how often the resampled difference fails to have its usual sign."""
    rarer = min((differences <= 0).sum(), (differences >= 0).sum())
    return min(1.0, 2 * float(rarer + 1) / (len(differences) + 1))
