"""From the relations of pairs of mentions to the facts of documents."""

from dataclasses import replace

import numpy as np

from relsift.core.data.columns import Bools, Floats, Ints, among, changes
from relsift.core.data.corpus import Corpus
from relsift.core.data.tables import Pairs
from relsift.core.model.firing import DIGITS, are_correct, judged_only
from relsift.core.model.rules import Predictions
from relsift.core.run.curves import Curve, curve

LEAST_POOLED = 0.1  # Fainter mentions do not add up, or a long text would relate all its names.
ENOUGH_EXAMPLES = 10  # With fewer, held-out data cannot show whether a relation was learned.


def reportable(found: Predictions, corpus: Corpus) -> Predictions:
    """Predictions as `extract` weighs them, at any threshold.

    None relates an entity to itself, a fact's mentions in a document count together, and a fact
    about a name that is only a guess must reach that name's least score.
    """
    if not len(found):
        return found
    pairs = corpus.candidates[found.candidate]
    rows = np.concatenate([pairs.head, pairs.tail])
    head, tail = corpus.names_of(rows).ids.reshape(2, -1)
    one, other = corpus.mentions.filled("cluster")[rows].reshape(2, -1)
    found = found[(head != tail) & ((one != other) | (one < 0))]
    if _is_pooled(corpus):
        score, strong = found.score.copy(), np.flatnonzero(found.score >= LEAST_POOLED)
        fact, pooled = _pooled(found[strong], corpus)
        score[strong[_best_of(fact, score[strong])]] = pooled  # It goes to the best mention.
        found = replace(found, score=score)
    if (least := corpus.mentions.least_score) is not None:
        pairs = corpus.candidates[found.candidate]
        found = found[found.score >= np.maximum(least[pairs.head], least[pairs.tail])]
    return found


def may_reach(found: Predictions, thresholds: Floats, corpus: Corpus) -> Bools:
    """[predictions]: whether it, or its fact with mentions of any status, reaches a threshold."""
    ceiling = found.score.copy()
    if _is_pooled(corpus) and (strong := found.score >= LEAST_POOLED).any():
        fact, pooled = _pooled(found[strong], corpus)
        ceiling[strong] = pooled[fact]
    return ceiling >= thresholds - 10.0**-DIGITS


def scored(found: Predictions, corpus: Corpus) -> Predictions:
    """The predictions that count in a score: each fact once, where the labels speak of facts.

    What nobody judged is left out, but what a table merely lacks counts as wrong.
    """
    if not (corpus.distant or corpus.is_fully_judged):
        found = judged_only(found, corpus)
    if not corpus.judges_facts:
        return found
    keys = corpus.entity_pairs(corpus.candidates[found.candidate]) * len(found.relation.names)
    return found[np.sort(_best_of(keys + found.relation.ids, found.score))]


def representatives(corpus: Corpus) -> Ints:
    """[candidates]: the one, labelled if any is, that stands for all that are scored as one."""
    rows = np.arange(len(corpus.candidates))
    if not corpus.judges_facts:
        return rows
    pair = np.unique(corpus.entity_pairs(corpus.candidates), return_inverse=True)[1]
    chosen: Ints = _best_of(pair, np.diff(corpus.labels.indptr))[pair]
    return chosen


def curve_of(found: Predictions, corpus: Corpus) -> Curve:
    """The figures at every threshold."""
    return curve(found.score, are_correct(found, corpus), len(corpus.expected))


def unseen_pairs(corpus: Corpus, pairs: Pairs, train: Corpus, seen: Pairs) -> Bools:
    """[pairs]: whether none of the `seen` pairs of `train` has its two names, in either order."""
    name = corpus.names.encode(train.names.names).astype(np.int64)
    low, high = np.sort([name[pairs.head], name[pairs.tail]], axis=0)
    known = train.entity_pairs(seen, ordered=False)
    found: Bools = (low >= 0) & among(low * len(train.names.names) + high, known)
    return ~found


def about_known_heads(found: Predictions, corpus: Corpus) -> Bools:
    """[predictions]: whether the labels give its head that relation to anything.

    A table that has one such fact tends to have them all (Galárraga et al. 2013).
    """
    relations, width = corpus.relations, np.int64(len(corpus.relations.type.names) + 1)
    relation = found.relation.encode(relations.type.names, missing=int(width) - 1)
    heads = corpus.names.ids[corpus.candidates.head[found.candidate]]
    known = corpus.names.ids[relations.head] * width + relations.type.ids
    return among(heads * width + relation, known)


def _is_pooled(corpus: Corpus) -> bool:
    return len(corpus) > 1 and "entities" in corpus.has


def _pooled(found: Predictions, corpus: Corpus) -> tuple[Ints, Floats]:
    """Each one's fact, status by status; and each fact's noisy-or of its best in each sentence."""
    pairs, entity = corpus.candidates[found.candidate], corpus.entities
    columns = entity[pairs.head], entity[pairs.tail], found.relation.ids, found.filled("status")
    sizes = [int(column.max(initial=0)) + 1 for column in columns]
    fact = np.unique(np.ravel_multi_index(columns, sizes), return_inverse=True)[1]
    counted = _best_of(
        fact * np.int64(len(corpus)) + corpus.mentions.sentence[pairs.head], found.score
    )
    doubt = np.bincount(fact[counted], np.log1p(-found.score[counted].clip(max=1 - 1e-9)))
    return fact, np.round(-np.expm1(doubt), DIGITS)


def _best_of(keys: Ints, score: Floats) -> Ints:
    """For each distinct key, in their order, the first row with its highest score."""
    order = np.lexsort((-score, keys))
    return order[changes(keys[order])]
