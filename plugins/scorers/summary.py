"""`scorer=rules`, and every run's best patterns: a few rules a relation that each stand alone."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from relsift.core import Corpus, Evidence, Proposals, Rules, Scorer, Symbols, Weights
from relsift.core.data.columns import Floats, Ints, strings
from relsift.core.model.classes import classes_in
from relsift.core.model.firing import DIGITS, fitting, keep_entries, rows_of
from relsift.plugins.scorers import VETO, RulesSettings
from relsift.plugins.scorers.covering import Matches, cover, covered
from relsift.plugins.scorers.evidence import fitting_types, is_exclusive
from relsift.plugins.scorers.precision import greatest_weights
from relsift.plugins.scorers.sparse import OVERLAP
from relsift.plugins.scorers.weighted import MOST_UNSEEN

EXAMPLES, OTHERS = 2000, 40_000  # candidates to choose by: of each relation, and of none
RIVAL = 0.7  # what a candidate of another relation counts, whose own rules may well win it
MEMORISING_SUPPORT = 3  # entity pairs, for a pattern that tests the arguments' words


class Row(NamedTuple):
    relation: int
    pattern: str
    weight: float
    support: int
    precision: float
    example: str


class RulesScorer(Scorer):
    def __init__(self, settings: RulesSettings) -> None:
        self.settings = settings

    def fit(self, proposals: Proposals, train: Evidence, dev: Evidence, seed: int) -> Weights:
        settings = self.settings
        rules = summarise(proposals, train, settings.max_rules, settings.max_vetoes)
        kept = rules.weight >= settings.threshold
        kept |= (rules.weight < 0) & np.isin(rules.relation.ids, rules.relation.ids[kept])
        weights = as_model(rules, proposals, train.corpus)
        return replace(weights, threshold=settings.threshold, kept=kept)

    def score(self, fired: csr_array, weights: Weights) -> csr_array:
        """The greatest weight among a relation's rules that fired, unless a veto did."""
        rules, scores = weights.rules, greatest_weights(fired, weights.rules)
        vetoes = keep_entries(fired, rules.weight[fired.indices] < 0)
        width = np.int64(scores.shape[1])
        stopped = rows_of(vetoes) * width + rules.relation.ids[vetoes.indices]
        return keep_entries(scores, ~np.isin(rows_of(scores) * width + scores.indices, stopped))


def as_model(rules: Rules, proposals: Proposals, train: Corpus) -> Weights:
    """A summary with all else that a pattern file needs."""
    classes = classes_in(rules.pattern, proposals.classes)
    return Weights(rules, exclusive=is_exclusive(train, OVERLAP), classes=classes)


def summarise(proposals: Proposals, train: Evidence, most: int = 10, most_vetoes: int = 2) -> Rules:
    """The few rules that find most of each relation, those that add most first, and its vetoes.

    A rule's weight is its precision where no veto fires, as if it had been wrong once more.
    """
    corpus, names = train.corpus, train.corpus.relations.type.names
    rows, stands_for = _sample(corpus)
    sample = replace(corpus, candidates=corpus.candidates[rows])
    matches, labels = Matches(train.matches[rows]), corpus.labels[rows].toarray()
    weights = corpus.label_weights(rows, names) * stands_for[:, None]
    types, support = fitting_types(corpus, MOST_UNSEEN), csr_array(proposals.support.T)
    memorising = False if proposals.memorising is None else proposals.memorising
    pair = np.unique(corpus.entity_pairs(sample.candidates), return_inverse=True)[1]
    # Labels from a table speak of an entity pair, so it has one vote. Else repeats count for less.
    share = np.bincount(pair)[pair] ** (-1.0 if corpus.judges_facts else -0.5)
    length = corpus.sentences.length[corpus.mentions.sentence[sample.candidates.head]]

    def rows_for(relation: int) -> Iterator[Row]:
        label = labels[:, relation]
        weight = weights[:, relation] * fitting(types[relation], sample)
        if not weight[label].any():
            return
        weight /= weight[label].max()
        votes = weight * share * np.where(labels.any(axis=1) & ~label, RIVAL, 1)
        eligible = support[[relation]].toarray()[0] >= np.where(memorising, MEMORISING_SUPPORT, 1)
        rules, vetoes = cover(proposals, matches, label, votes, eligible, (most, most_vetoes))
        unstopped = weight * ~covered(vetoes, len(rows))
        for place, rule in enumerate(rules + vetoes):
            is_veto, judged = place >= len(rules), rule.rows[weight[rule.rows] > 0]
            right, shown = judged[label[judged]], judged[label[judged] != is_veto]
            yield Row(
                relation,
                proposals.wording.merge([proposals.patterns[column] for column in rule.twins]),
                VETO if is_veto else unstopped[right].sum() / (unstopped[judged].sum() + 1),
                len(np.unique(pair[right])),
                weight[right].sum() / weight[judged].sum(),
                corpus.quote(rows[shown[length[shown].argmin()]]),
            )

    found = [row for relation in range(len(names)) for row in rows_for(relation) if row.weight]
    relations = np.array([row.relation for row in found], np.int32)
    return Rules(
        relation=Symbols(relations, names),
        pattern=strings(row.pattern for row in found),
        types=types[relations],
        weight=np.array([row.weight for row in found], float).round(DIGITS),
        support=np.array([row.support for row in found], np.int64),
        precision=np.array([row.precision for row in found], float).round(DIGITS),
        example=strings(row.example for row in found),
    )


def _sample(corpus: Corpus) -> tuple[Ints, Floats]:
    """Some candidates, and for how many each stands."""
    labels, random = corpus.labels, np.random.default_rng(0)
    stratum = np.zeros(len(corpus.candidates), np.int64)
    stratum[rows_of(labels)] = labels.indices + 1
    sizes = np.bincount(stratum, minlength=1)
    chance = (np.append(OTHERS, np.full(len(sizes) - 1, EXAMPLES)) / sizes.clip(1)).clip(max=1)
    rows = np.flatnonzero(random.random(len(stratum)) < chance[stratum])
    return rows, 1 / chance[stratum[rows]]
