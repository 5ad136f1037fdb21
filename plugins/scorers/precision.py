"""The scorer of Illig, Roth and Klakow (2014): keep the patterns that are precise in training."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from relsift.core import Evidence, Proposals, Rules, Scorer, Symbols, Weights
from relsift.core.data.columns import strings
from relsift.core.model.facts import reportable, scored
from relsift.core.model.firing import are_correct, fire, predictions_of
from relsift.core.run.curves import best_threshold
from relsift.plugins.scorers import PrecisionSettings
from relsift.plugins.scorers.evidence import fitting_types, is_exclusive, precision_and_examples


class PrecisionScorer(Scorer):
    def __init__(self, settings: PrecisionSettings) -> None:
        self.settings = settings

    def fit(self, proposals: Proposals, train: Evidence, dev: Evidence, seed: int) -> Weights:
        corpus, support = train.corpus, proposals.support.tocoo()
        column, count = support.row, support.nnz
        rules = Rules(
            relation=Symbols(support.col.astype(np.int32), corpus.relations.type.names),
            pattern=strings(proposals.patterns)[column],
            types=fitting_types(corpus)[support.col],
            weight=np.ones(count),
            support=support.data,
            precision=np.ones(count),
            example=strings([""] * count),
        )
        fired = fire(train.matches, column, rules, corpus)
        precision, example = precision_and_examples(
            fired, rules.relation, corpus, np.arange(fired.shape[0])
        )
        rules = replace(rules, weight=precision, precision=precision, example=example)

        order = np.lexsort((rules.pattern, -rules.support, -precision))
        order = order[precision[order] > 0]
        weights = Weights(rules[order], exclusive=is_exclusive(corpus))
        threshold = self.settings.threshold
        if threshold is None:
            held = dev if len(dev.corpus.relations) else train
            fired = fire(held.matches, column[order], weights.rules, held.corpus)
            scores = self.score(fired, weights)
            found = predictions_of(scores, rules.relation.names, weights.exclusive)
            found = scored(reportable(found, held.corpus), held.corpus)
            correct = are_correct(found, held.corpus)
            threshold = best_threshold(found.score, correct, len(held.corpus.expected))
        return replace(weights, threshold=threshold, kept=precision[order] >= threshold)

    def score(self, fired: csr_array, weights: Weights) -> csr_array:
        return greatest_weights(fired, weights.rules)


def greatest_weights(fired: csr_array, rules: Rules) -> csr_array:
    """[candidates, relations]: the greatest weight among the rules of each relation that fired."""
    width = len(rules.relation.names)
    candidate, rule = fired.nonzero()
    key = candidate.astype(np.int64) * width + rules.relation.ids[rule]
    cells, cell = np.unique(key, return_inverse=True)
    best = np.zeros(len(cells))
    np.maximum.at(best, cell, rules.weight[rule].clip(max=1))
    cells, best = cells[best > 0], best[best > 0]
    return csr_array((best, np.divmod(cells, max(width, 1))), (fired.shape[0], width))
