"""What a labelled corpus says about relations and rules, whichever scorer asks."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from relsift.core import Corpus, Symbols
from relsift.core.data.columns import Floats, Ints, Strings, strings
from relsift.core.model.firing import DIGITS, rows_of
from relsift.core.model.rules import write_types


def is_exclusive(corpus: Corpus, overlap: float = 0.0) -> bool:
    """Whether at most this share of the labelled candidates has two relations."""
    relations = np.diff(corpus.labels.indptr)
    return bool((relations > 1).sum() <= overlap * (relations > 0).sum())


def fitting_types(corpus: Corpus, most_unseen: float = 1.0) -> Strings:
    """[relations]: the pairs of types that each relation has in the corpus, as `Rules.types`.

    Any types fit a relation whose next example is likelier than `most_unseen` to have a new pair,
    as the share of the pairs that were seen once shows (Good 1953).
    """
    relations, types = corpus.relations, corpus.mentions.type
    rows = np.column_stack([relations.type.ids, *types.ids[[relations.head, relations.tail]]])
    rows, count = np.unique(rows, axis=0, return_counts=True)
    once = np.bincount(rows[count == 1, 0], minlength=len(relations.type.names))
    closed = once <= most_unseen * relations.type.counts()
    pairs: list[list[tuple[str, str]]] = [[] for _ in relations.type.names]
    for relation, head, tail in rows[closed[rows[:, 0]]].tolist():
        pairs[relation].append((types.names[head], types.names[tail]))
    return strings(map(write_types, pairs))


def precision_and_examples(
    fired: csr_array, relation: Symbols, corpus: Corpus, rows: Ints
) -> tuple[Floats, Strings]:
    """For each rule, the share of its candidates that have its relation, and the shortest of them.

    `fired` has a row for each of `rows`, which are candidates of the corpus.
    """
    labels, rules = corpus.labels[rows], len(relation)
    related = np.flatnonzero(np.diff(labels.indptr))
    length = corpus.sentences.length[corpus.mentions.sentence[corpus.candidates.head[rows]]]
    related = related[np.argsort(length[related], kind="stable")]
    theirs = fired[related]
    rank = rows_of(theirs)
    right = labels[related].toarray()[rank, relation.ids[theirs.indices]]
    rank, rule = rank[right], theirs.indices[right]
    hits = np.bincount(rule, minlength=rules)
    judged = fired.indices
    if not corpus.is_fully_judged:
        judged = judged[
            corpus.label_weights(rows, relation.names)[rows_of(fired), relation.ids[judged]] > 0
        ]
    precision = hits / np.bincount(judged, minlength=rules).clip(1)

    shortest = np.full(rules, len(related), rank.dtype)
    np.minimum.at(shortest, rule, rank)
    quoted, quote = np.unique(np.append(rows[related], -1)[shortest], return_inverse=True)
    quotes = strings("" if candidate < 0 else corpus.quote(candidate) for candidate in quoted)
    return precision.round(DIGITS), quotes[quote]
