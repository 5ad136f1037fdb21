"""From the patterns that match a candidate to the relations predicted for it."""

import numpy as np
from scipy.sparse import csr_array

from relsift.core.data.columns import Bools, Ints, Symbols, among
from relsift.core.data.corpus import Corpus
from relsift.core.data.entity_types import nearest_type, type_key
from relsift.core.data.tables import UNTYPED
from relsift.core.data.text import fold
from relsift.core.model.rules import Predictions, Rules, read_types

DIGITS = 4
"""Weights and scores are rounded to this many decimals, as they are written."""


def rows_of(matrix: csr_array) -> Ints:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def keep_entries(matrix: csr_array, kept: Bools) -> csr_array:
    """A matrix with only some of its stored entries."""
    entries = np.flatnonzero(kept)
    before = np.searchsorted(entries, matrix.indptr).astype(matrix.indptr.dtype)
    return csr_array((matrix.data[entries], matrix.indices[entries], before), shape=matrix.shape)


def fire(matches: csr_array, columns: Ints, rules: Rules, corpus: Corpus) -> csr_array:
    """[candidates, rules]: the rule's pattern matches, and the arguments' types fit the rule.

    Rule r has the pattern of column `columns[r]` in `matches`.
    """
    entries = np.ones(len(rules), bool), (columns, np.arange(len(rules), dtype=np.int32))
    gathered = csr_array(entries, shape=(matches.shape[1], len(rules)))[matches.indices]
    layout = gathered.data, gathered.indices, gathered.indptr[matches.indptr]
    fired = csr_array(layout, shape=(matches.shape[0], len(rules)))
    if not any(rules.types):
        return fired
    cells = Symbols.of(rules.types)
    named = {type_key(name) for cell in cells.names for pair in read_types(cell) for name in pair}
    types = corpus.mentions.type.map(lambda name: nearest_type(name, named))
    pair = types.ids[corpus.candidates.head] * len(types.names) + types.ids[corpus.candidates.tail]
    fits = np.stack([_fitting(cell, types.names).ravel() for cell in cells.names], axis=1)
    row = np.repeat(pair * np.int64(len(cells.names)), np.diff(fired.indptr))
    row += cells.ids.take(fired.indices)
    return keep_entries(fired, fits.take(row))


def fitting(cell: str, corpus: Corpus) -> Bools:
    """[candidates]: whether the arguments' types fit a rule's."""
    named = {type_key(name) for pair in read_types(cell) for name in pair}
    types = corpus.mentions.type.map(lambda name: nearest_type(name, named))
    return _fitting(cell, types.names)[
        types.ids[corpus.candidates.head], types.ids[corpus.candidates.tail]
    ]


def predictions_of(scores: csr_array, relations: list[str], exclusive: bool) -> Predictions:
    """The entries of [candidates, relations] or, if `exclusive`, the best of each row."""
    scores.sort_indices()
    candidate, score = rows_of(scores), np.round(scores.data.astype(float), DIGITS)
    found = Predictions(candidate, Symbols(scores.indices, relations), score)
    if not exclusive or not len(found):
        return found
    starts = np.flatnonzero(np.diff(candidate, prepend=-1))
    best = np.repeat(np.maximum.reduceat(score, starts), np.diff(starts, append=len(score)))
    tied = found[score == best]
    return tied[np.diff(tied.candidate, prepend=-1) > 0]


def are_correct(predictions: Predictions, corpus: Corpus) -> Bools:
    """Whether the corpus lists each predicted relation."""
    gold, width = corpus.labels, np.int64(corpus.labels.shape[1] + 1)
    relation = predictions.relation.encode(corpus.relations.type.names, missing=int(width) - 1)
    return among(predictions.candidate * width + relation, rows_of(gold) * width + gold.indices)


def judged_only(predictions: Predictions, corpus: Corpus) -> Predictions:
    """Without the predictions that the corpus labels neither yes nor no."""
    if corpus.is_fully_judged:
        return predictions
    rows, row = np.unique(predictions.candidate, return_inverse=True)
    relation = predictions.relation
    return predictions[corpus.label_weights(rows, relation.names)[row, relation.ids] > 0]


def _fitting(cell: str, types: list[str]) -> Bools:
    """[head type, tail type]. An unknown type, in the rule or in the text, fits any other."""
    unknown = fold(UNTYPED)

    def like(wanted: str) -> list[bool]:
        return [name == wanted or unknown in (name, wanted) for name in types]

    fits = np.full((len(types), len(types)), not cell)
    for head, tail in read_types(cell):
        fits |= np.outer(like(type_key(head)), like(type_key(tail))).astype(bool)
    return fits
