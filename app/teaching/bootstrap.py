"""Learning with no answers: from a few facts, from the parser's paths, and from confident matches.

A pair of names that is known or confidently found has its relation in other sentences too, whose
wording is then learned (Brin 1998; Agichtein and Gravano 2000). Three things guard against drift:
all other candidates are held to what the phrases say of them, each round trusts only a few more
pairs, and a round that makes the relation swell is taken back.
"""

from collections.abc import Iterable

import numpy as np
from scipy.special import expit, logit

from relsift.core import Corpus
from relsift.core.data.columns import Bools, Floats, Ints, among
from relsift.plugins.shared.names import name_key
from relsift.plugins.shared.relation_names import relation_key
from relsift.plugins.shared.tables import Fact
from relsift.teaching.student import Examples, Student

THRESHOLD = 0.25  # For probabilities, the best F1 comes at half of it (Lipton et al. 2014).
FACT_WEIGHT = 6.0  # of a given fact, which its sentences share
ANCHORS, ANCHOR_WEIGHT = 1000, 250.0  # candidates that are held in place, and their total weight
PATH_ODDS, PATH_WEIGHT = 1.0, 0.3  # of a trigger's being on the path between the arguments
ROUNDS, PER_ROUND, CONFIDENT = 2, 15, 0.8
FOUND_WEIGHT = 0.3  # of a confident pair, which its other sentences share
MOST_GROWTH = 1.2  # of the pairs above the threshold, in one round


def denied_by(false: Iterable[Fact], relation: str, corpus: Corpus, rows: Ints) -> Bools:
    """[rows]: whether a candidate's two names are a known negative of the relation."""
    own = (x for x in false if relation_key(x.relation) in ("", relation_key(relation)))
    if not (denied := {(name_key(x.head), name_key(x.tail)) for x in own}):
        return np.zeros(len(rows), bool)
    pairs, keys = corpus.candidates[rows], corpus.names.map(name_key)
    names = zip(keys[pairs.head].tolist(), keys[pairs.tail].tolist(), strict=True)
    return np.array([x in denied for x in names], bool)


def bootstrapped(
    prior: Student, pairs: Ints, given: Bools, denied: Bools, on_path: Floats, seed: int
) -> Student:
    """A student that has learned all that it can without asking.

    Args:
        pairs: [candidates]: equal where the two names are.
        given: [candidates]: whether a known fact has its names; `denied`, a known negative.
        on_path: [candidates]: 1 if a trigger is on its path, -1 if only off it, and else 0.
    """
    rest = np.random.default_rng(seed).permutation(np.flatnonzero(~given & ~denied))
    anchors, parsed = (
        rest[:ANCHORS],
        rest[(on_path[rest] != 0) & (prior.logits[rest] > -3)][:ANCHORS],
    )
    fixed = (
        prior.examples(
            anchors, expit(prior.logits[anchors]), min(1, ANCHOR_WEIGHT / max(len(anchors), 1))
        ),
        prior.examples(
            parsed, expit(prior.logits[parsed] + PATH_ODDS * on_path[parsed]), PATH_WEIGHT
        ),
        prior.examples(np.flatnonzero(denied), 0.0, 1.0),
    )
    student = prior.taught(*fixed, _of_pairs(prior, pairs, given, FACT_WEIGHT))
    for turn in range(1, ROUNDS + 1):
        best = rest[np.argsort(-student.logits[rest], kind="stable")]
        best = best[(student.logits[best] >= logit(CONFIDENT)) & (on_path[best] >= 0)]
        trusted = np.array([*dict.fromkeys(pairs[best].tolist())][: turn * PER_ROUND], np.int64)
        found = among(pairs, trusted) & (student.logits < logit(CONFIDENT))
        grown = prior.taught(
            *fixed,
            _of_pairs(student, pairs, given, FACT_WEIGHT),
            _of_pairs(student, pairs, found, FOUND_WEIGHT),
        )
        if _reported(grown, pairs) > MOST_GROWTH * _reported(student, pairs):
            break
        student = grown
    return student


def _of_pairs(student: Student, pairs: Ints, chosen: Bools, weight: float) -> Examples:
    """Not every sentence with two names states their fact, so the likelier ones count more."""
    rows = np.flatnonzero(chosen)
    chance, pair = expit(student.logits[rows]), np.unique(pairs[rows], return_inverse=True)[1]
    return student.examples(rows, 1.0, weight * chance / np.bincount(pair, chance)[pair])


def _reported(student: Student, pairs: Ints) -> int:
    return len(np.unique(pairs[student.logits >= logit(THRESHOLD)]))
