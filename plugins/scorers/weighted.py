"""Sparse weights for rules, negative ones too, whose sum is a calibrated log-odds."""

from __future__ import annotations

import logging
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from relsift.core import Corpus, Evidence, Proposals, Rules, Scorer, Symbols, Weights
from relsift.core.columns import Bools, Floats, Ints, strings
from relsift.core.curves import Curve, curve
from relsift.core.firing import DIGITS, are_correct, fire, keep_entries, predictions_of
from relsift.plugins.scorers import WeightedSettings
from relsift.plugins.scorers.descent import Task, Terms, descend
from relsift.plugins.scorers.evidence import track_record
from relsift.plugins.scorers.odds import calibration, probabilities

log = logging.getLogger("relsift")


class K:
    SAMPLE = 200_000
    FULL = 100
    EP = 3
    LR = 0.05
    EP2 = 3
    LR2 = 0.1
    IMP = 0.25
    PW = 0
    STEPS = (2.5, 1)
    MINW = 0.005
    CAL = True


class WeightedScorer(Scorer):
    def __init__(self, settings: WeightedSettings) -> None:
        self.settings = settings

    def fit(self, proposals: Proposals, train: Evidence, dev: Evidence, seed: int) -> Weights:
        random = np.random.default_rng(seed)
        held = dev if dev.corpus.labels.nnz else train
        rows, task = _task(train, random)
        choices = [np.ones(len(proposals.patterns), bool)]
        if train.corpus.distant and proposals.memorising is not None and proposals.memorising.any():
            choices.insert(0, ~proposals.memorising)
        fits = [self._weigh(proposals, train.corpus, task, usable, random) for usable in choices]
        if K.CAL:
            fits = [(columns, _calibrated(columns, each, held)) for columns, each in fits]
        curves = [self._curve(*each, held) for each in fits]
        best = int(np.argmax([each.f1.max(initial=0) for each in curves]))
        columns, weights = fits[best]

        rules = weights.rules
        fired = fire(train.matches[rows], columns, rules, train.corpus)
        precision, example = track_record(fired, rules.relation, train.corpus, rows)
        rules = replace(rules, precision=precision, example=example)
        order = np.argsort(-rules.weight * np.log1p(rules.support) * precision, kind="stable")
        return replace(weights, rules=rules[order], threshold=self._threshold(curves[best]))

    def score(self, fired: csr_array, weights: Weights) -> csr_array:
        return probabilities(fired, weights)

    def _weigh(
        self,
        proposals: Proposals,
        corpus: Corpus,
        task: Task,
        usable: Bools,
        random: np.random.Generator,
    ) -> tuple[Ints, Weights]:
        task = replace(task, matches=_only(task.matches, usable))
        count = np.bincount(task.matches.indices, minlength=len(usable))
        eligible = proposals.support.astype(bool).toarray() | (count >= K.FULL)[:, None]
        pattern, relation = np.nonzero(eligible & usable[:, None])
        terms = Terms(pattern, relation.astype(np.int32), *np.zeros((2, len(pattern)), np.float32))
        intercepts = np.log((task.importance @ task.targets + 1) / task.importance.sum()).astype(
            np.float32
        )
        descend(task, terms, intercepts, K.EP, K.LR, random)
        for share in K.STEPS:
            merit = (
                np.abs(terms.weight) * terms.squares**K.IMP * count[terms.pattern] ** float(K.PW)
            )
            terms = terms[
                np.sort(
                    np.argsort(-merit, kind="stable")[: int(share * self.settings.max_patterns)]
                )
            ]
            task = replace(
                task,
                matches=_only(task.matches, np.bincount(terms.pattern, minlength=len(usable)) > 0),
            )
            descend(task, terms, intercepts, K.EP2, K.LR2, random)
        terms = terms[np.abs(terms.weight) >= K.MINW]
        relations, blank = corpus.relations.type.names, strings([""] * len(terms))
        rules = Rules(
            relation=Symbols(terms.relation, relations),
            pattern=strings(proposals.patterns)[terms.pattern],
            types=blank,
            weight=terms.weight.astype(float),
            support=proposals.support.toarray()[terms.pattern, terms.relation],
            precision=np.zeros(len(terms)),
            example=blank,
        )
        named = dict(zip(relations, intercepts.tolist(), strict=True))
        return terms.pattern, Weights(rules, exclusive=task.exclusive, intercepts=named)

    def _curve(self, columns: Ints, weights: Weights, held: Evidence) -> Curve:
        scores = self.score(fire(held.matches, columns, weights.rules, held.corpus), weights)
        found = predictions_of(scores, weights.rules.relation.names, weights.exclusive)
        return curve(found.score, are_correct(found, held.corpus), len(held.corpus.relations))

    def _threshold(self, points: Curve) -> float:
        if self.settings.threshold is not None:
            return self.settings.threshold
        if not points.f1.any():
            return 0.5
        if (wanted := self.settings.precision) is None:
            return float(points.threshold[points.f1.argmax()])
        if wanted > (best := points.precision.max()):
            log.warning("no threshold gives precision %s on dev; the best is %.3f", wanted, best)
        return float(
            points.threshold[(points.recall * (points.precision >= min(wanted, best))).argmax()]
        )


def _task(train: Evidence, random: np.random.Generator) -> tuple[Ints, Task]:
    labels = train.corpus.labels
    count = np.diff(labels.indptr)
    exclusive = bool((count > 1).sum() <= 0.01 * (count > 0).sum())
    strata = np.flatnonzero(count), np.flatnonzero(count == 0)
    rows = np.sort(np.concatenate([random.permutation(each)[: K.SAMPLE] for each in strata]))
    targets = labels[rows].toarray().astype(np.float32)
    if exclusive:
        targets /= count[rows, None].clip(1)
    return rows, Task(train.matches[rows], targets, np.ones(len(rows), np.float32), exclusive)


def _only(matches: csr_array, patterns: Bools) -> csr_array:
    return matches if patterns.all() else keep_entries(matches, patterns[matches.indices])


def _calibrated(columns: Ints, weights: Weights, held: Evidence) -> Weights:
    rules = weights.rules
    scale, shift = calibration(
        fire(held.matches, columns, rules, held.corpus), weights, held.corpus
    )
    return replace(
        weights,
        rules=replace(rules, weight=(scale * rules.weight).round(DIGITS)),
        intercepts={
            name: round(scale * x + shift, DIGITS) for name, x in weights.intercepts.items()
        },
    )
