"""Sparse weights for rules, negative ones too, whose sum is a calibrated log-odds."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from relsift.core import Evidence, Proposals, Rules, Scorer, Symbols, Weights
from relsift.core.data.columns import Bools, Ints, strings
from relsift.core.model.facts import curve_of, reportable, scored
from relsift.core.model.firing import DIGITS, column_counts, fire, predictions_of
from relsift.core.model.rules import Predictions
from relsift.core.run.curves import Curve
from relsift.plugins.scorers import WeightedSettings
from relsift.plugins.scorers.evidence import fitting_types, precision_and_examples
from relsift.plugins.scorers.intercepts import base_rates
from relsift.plugins.scorers.odds import calibration, probabilities
from relsift.plugins.scorers.sparse import COMMON, DISTANT, JUDGED, fit_sparse, sample_task
from relsift.plugins.scorers.thresholds import by_evidence, for_best_f1, for_precision, for_table

# Scores that a table's gaps have shrunk are raised until the threshold is this.
LEAST_THRESHOLD = 0.35
MOST_UNSEEN = 0.001  # the share of a relation's facts that a limit on its types may cost


class Fit(NamedTuple):
    columns: Ints  # of each rule's pattern among the proposals
    weights: Weights
    curve: Curve  # on dev


class WeightedScorer(Scorer):
    def __init__(self, settings: WeightedSettings) -> None:
        self.settings = settings

    def fit(self, proposals: Proposals, train: Evidence, dev: Evidence, seed: int) -> Weights:
        random, corpus = np.random.default_rng(seed), train.corpus
        relations, support = corpus.relations.type.names, proposals.support.toarray()
        rows, task = sample_task(train, random, self.settings.compete)
        common = column_counts(task.matches) >= COMMON
        # A pattern that never has a relation can only be a veto, of any of them.
        eligible = (support > 0) | (common | ~support.any(axis=1))[:, None]

        types = fitting_types(corpus, MOST_UNSEEN)

        def fit_rules(eligible: Bools) -> Fit:
            most, schedule = self.settings.max_patterns, DISTANT if corpus.judges_facts else JUDGED
            terms, intercepts = fit_sparse(task, eligible, most, schedule, random)
            rules = Rules(
                relation=Symbols(terms.relation.astype(np.int32), relations),
                pattern=strings(proposals.patterns)[terms.pattern],
                types=types[terms.relation],
                weight=terms.weight.astype(float),
                support=support[terms.pattern, terms.relation],
                precision=np.zeros(len(terms)),
                example=strings([""] * len(terms)),
            )
            named = dict(zip(relations, intercepts.tolist(), strict=True))
            weights = _with_intercepts(Weights(rules, exclusive=task.exclusive), named)
            return _calibrated(
                terms.pattern, weights, named, dev if dev.corpus.labels.nnz else train
            )

        fits = [fit_rules(eligible)]
        if corpus.distant and proposals.memorising is not None and proposals.memorising.any():
            fits.insert(0, fit_rules(eligible & ~proposals.memorising[:, None]))
        columns, weights, points = max(fits, key=lambda each: each.curve.f1.max(initial=0))

        rules, sample = weights.rules, replace(corpus, candidates=corpus.candidates[rows])
        fired = fire(task.matches, columns, rules, sample)
        if self.settings.threshold is not None:
            weights = replace(weights, threshold=self.settings.threshold)
        elif self.settings.precision is not None:
            weights = replace(weights, threshold=for_precision(points, self.settings.precision))
        elif corpus.distant:
            found = reportable(_suggested(fired, weights), sample)
            sampled = len(rows) / len(corpus.candidates)
            weights = replace(weights, thresholds=by_evidence(weights, found, sample, sampled))
        precision, example = precision_and_examples(fired, rules.relation, corpus, rows)
        usefulness = rules.weight * np.log1p(rules.support) * precision**2
        if proposals.memorising is not None:  # A name tells a reader less than a phrase does.
            usefulness /= 1 + 2 * proposals.memorising[columns]
        rules = replace(rules, precision=precision, example=example)
        rules = rules[np.lexsort((-rules.weight, -usefulness.clip(0)))]
        return replace(weights, rules=rules)

    def score(self, fired: csr_array, weights: Weights) -> csr_array:
        return probabilities(fired, weights)


def _with_intercepts(weights: Weights, log_odds: dict[str, float]) -> Weights:
    return replace(weights, intercepts=base_rates(log_odds) if weights.exclusive else log_odds)


def _calibrated(columns: Ints, weights: Weights, log_odds: dict[str, float], held: Evidence) -> Fit:
    rules, corpus = weights.rules, held.corpus
    fired = fire(held.matches, columns, rules, corpus)
    scale, shift = calibration(fired, weights, corpus)
    weights = replace(weights, rules=replace(rules, weight=(scale * rules.weight).round(DIGITS)))

    def shifted(by: float) -> tuple[Weights, Predictions]:
        moved = _with_intercepts(weights, {name: scale * x + by for name, x in log_odds.items()})
        return moved, scored(reportable(_suggested(fired, moved), corpus), corpus)

    moved, found = shifted(shift)
    if not corpus.distant:
        threshold = for_best_f1(curve_of(found, corpus), len(corpus.expected))
    elif (threshold := for_table(found, corpus)) < LEAST_THRESHOLD:
        moved, found = shifted(shift + _logit(LEAST_THRESHOLD) - _logit(threshold))
        threshold = LEAST_THRESHOLD
    return Fit(columns, replace(moved, threshold=threshold), curve_of(found, corpus))


def _suggested(fired: csr_array, weights: Weights) -> Predictions:
    names = weights.rules.relation.names
    return predictions_of(probabilities(fired, weights), names, weights.exclusive)


def _logit(chance: float) -> float:
    return math.log(chance / (1 - chance))
