"""A few rules out of many: fit all, prune by weight, and fit again what is left."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from relsift.core import Evidence
from relsift.core.data.columns import Bools, Floats, Ints
from relsift.core.model.firing import column_counts, keep_entries
from relsift.plugins.scorers.descent import Task, Terms, descend
from relsift.plugins.scorers.evidence import is_exclusive

SAMPLE = 150_000  # labelled candidates to learn from, and as many others; it bounds the time
# The share of labelled candidates that may have two relations that still compete. So few are
# slips of annotation rather than a trait of the relations.
OVERLAP = 0.01
# Matches from which a pattern may also count against relations that it never has. With fewer,
# that it never has them may be chance.
COMMON = 100
# A rule that fires on every candidate must weigh 1 + L1_PENALTY times as much to be kept, as the
# intercept can do its work, and each of its matches costs time in extraction.
L1_PENALTY = 10.0


class Schedule(NamedTuple):
    rates: tuple[float, float, float]  # before pruning, and after each of its two rounds
    memory: float  # the share of the squared gradients that a round hands to the next
    least_weight: float


# Chosen on the dev splits of the corpora in docs/accuracy.md.
JUDGED = Schedule((0.035, 0.06, 0.06), memory=0.1, least_weight=0.04)
# Small steps fit what many entity pairs agree on, and not the labels that are wrong or missing.
DISTANT = Schedule((0.025, 0.025, 0.025), memory=1.0, least_weight=0.01)


def sample_task(
    train: Evidence, random: np.random.Generator, compete: bool = True
) -> tuple[Ints, Task]:
    """The rows of the candidates to learn from, and the task that they make."""
    corpus = train.corpus
    relations = np.diff(corpus.labels.indptr)
    exclusive = compete and is_exclusive(corpus, OVERLAP)
    strata = np.flatnonzero(relations), np.flatnonzero(relations == 0)
    rows = np.sort(np.concatenate([random.permutation(each)[:SAMPLE] for each in strata]))
    targets = corpus.labels[rows].toarray().astype(np.float32)
    if exclusive:
        targets /= relations[rows, None].clip(1)
    votes = corpus.label_weights(rows, corpus.relations.type.names)
    if corpus.judges_facts:  # An entity pair has one label however often it occurs, so one vote.
        pair = np.unique(corpus.entity_pairs(corpus.candidates[rows]), return_inverse=True)[1]
        votes /= np.bincount(pair)[pair, None]
    return rows, Task(train.matches[rows], targets, votes, exclusive)


def fit_sparse(
    task: Task, eligible: Bools, most: int, schedule: Schedule, random: np.random.Generator
) -> tuple[Terms, Floats]:
    """At most `most` of the `eligible` [patterns, relations], and an intercept a relation."""
    matched = column_counts(task.matches)
    pattern, relation = np.nonzero(eligible)
    terms = Terms(
        pattern, relation, np.zeros(len(pattern), np.float32), np.ones(len(pattern), np.float32)
    )
    l1_penalty = 1 + L1_PENALTY * matched / len(task.votes)
    share = ((task.votes * task.targets).sum(axis=0) + 1) / (task.votes.sum(axis=0) + 1)
    intercepts = np.log(share).astype(np.float32)
    rounds = (len(terms), 0.0), (5 * most // 2, 0.0), (most, schedule.least_weight)
    for rate, (room, least) in zip(schedule.rates, rounds, strict=True):
        importance = np.abs(terms.weight) / l1_penalty[terms.pattern]
        best = np.argsort(-importance, kind="stable")[:room]
        terms = terms[np.sort(best[importance[best] >= min(least, importance.max(initial=0) / 4)])]
        terms.squares[:] = 1 + (terms.squares - 1) * schedule.memory
        task = replace(task, matches=_only(task.matches, terms.pattern))
        descend(task, terms, intercepts, rate, random)
    return terms, intercepts


def _only(matches: csr_array, patterns: Ints) -> csr_array:
    used = np.bincount(patterns, minlength=matches.shape[1]) > 0
    return matches if used.all() else keep_entries(matches, used[matches.indices])
