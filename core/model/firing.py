"""From the patterns that match a candidate to the relations predicted for it."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array, vstack

from relsift.core.data.columns import Bools, Ints, Symbols, among, changes, offsets_of, ranges
from relsift.core.data.corpus import Corpus
from relsift.core.data.entity_types import nearest_type, type_key
from relsift.core.data.tables import UNTYPED
from relsift.core.data.text import fold
from relsift.core.model.rules import Fitting, Predictions, Rules, read_types

MATCHES_AT_ONCE = 1 << 23  # Each takes some 30 bytes on its way to rules.
FEW_TYPES = 20  # Up to so many, testing all their pairs is quicker than finding those that occur.
DIGITS = 4
"""Weights and scores are rounded to this many decimals, as they are written."""


def rows_of(matrix: csr_array) -> Ints:
    """The row of each stored entry."""
    return np.arange(matrix.shape[0], dtype=np.int32).repeat(matrix.indptr[1:] - matrix.indptr[:-1])


def keep_entries(matrix: csr_array, kept: Bools) -> csr_array:
    """A matrix with only some of its stored entries."""
    before = np.zeros(len(kept) + 1, matrix.indptr.dtype)
    before[1:] = kept
    before = before.cumsum(dtype=before.dtype, out=before)[matrix.indptr]
    return csr_array((matrix.data[kept], matrix.indices[kept], before), shape=matrix.shape)


def column_counts(matrix: csr_array) -> Ints:
    """The stored entries of each column. `bincount` would first widen all their indexes at once."""
    parts = np.array_split(matrix.indices, 1 + matrix.nnz // MATCHES_AT_ONCE)
    counts: Ints = np.sum([np.bincount(part, minlength=matrix.shape[1]) for part in parts], axis=0)
    return counts


class TypeTest:
    """Tests candidates against some cells of types, each of which is a group of a `Fitting`."""

    def __init__(self, cells: Sequence[str]) -> None:
        self._named = {type_key(name) for c in cells for pair in read_types(c) for name in pair}
        self._fitting = lru_cache(maxsize=4096)(
            lambda head, tail: np.array([_fits(cell, head, tail) for cell in cells], bool)
        )
        self._cells = len(cells)

    def __call__(self, corpus: Corpus) -> Fitting:
        types = corpus.mentions.type.map(lambda name: nearest_type(name, self._named))
        head, tail = types.ids[corpus.candidates.head], types.ids[corpus.candidates.tail]
        names, width = types.names, len(types.names)
        pairs: Sequence[int]
        if width <= FEW_TYPES:
            pairs, pair = range(width**2), head * width + tail
        else:
            occurring, pair = np.unique(head.astype(np.int64) * width + tail, return_inverse=True)
            pairs = occurring.tolist()
        fits = [self._fitting(names[each // width], names[each % width]) for each in pairs]
        return Fitting(pair, np.array(fits, bool).reshape(len(pairs), self._cells))


class Firing:
    """From matches to rules. Rule r has the pattern of column `columns[r]`, and `groups[r]`."""

    def __init__(self, columns: Ints, patterns: int, groups: Ints) -> None:
        entries = np.ones(len(groups), bool), (columns, np.arange(len(groups), dtype=np.int32))
        self._rules, self._groups = csr_array(entries, shape=(patterns, len(groups))), groups

    def __call__(self, matches: csr_array, fitting: Fitting) -> csr_array:
        """[candidates, rules]: the rule's pattern matches, and the arguments' types fit it."""
        step = 1 + matches.shape[0] * MATCHES_AT_ONCE // (matches.nnz + 1)
        if step >= matches.shape[0]:
            return self._fire(matches, fitting)
        runs = (slice(start, start + step) for start in range(0, matches.shape[0], step))
        parts = [self._fire(matches[run], fitting._replace(pair=fitting.pair[run])) for run in runs]
        return csr_array(vstack(parts, "csr"))

    def _fire(self, matches: csr_array, fitting: Fitting) -> csr_array:
        rules, offsets = _entries_of(self._rules, matches.indices)
        before, (pair, fits) = offsets[matches.indptr], fitting
        if not fits.all():
            row = (pair * np.int64(fits.shape[1])).repeat(before[1:] - before[:-1])
            row += self._groups.take(rules)
            kept = np.flatnonzero(fits.take(row))
            rules, before = rules[kept], np.searchsorted(kept, before).astype(before.dtype)
        shape = matches.shape[0], len(self._groups)
        return csr_array((np.ones(len(rules), bool), rules, before), shape=shape)


def fire(matches: csr_array, columns: Ints, rules: Rules, corpus: Corpus) -> csr_array:
    """`Firing`, for rules that are used once."""
    cells = Symbols.of(rules.types)
    return Firing(columns, matches.shape[1], cells.ids)(matches, TypeTest(cells.names)(corpus))


def fitting(cell: str, corpus: Corpus) -> Bools:
    """[candidates]: whether the arguments' types fit a rule's."""
    pair, fits = TypeTest([cell])(corpus)
    fit: Bools = fits[pair, 0]
    return fit


def predictions_of(scores: csr_array, relations: list[str], exclusive: bool) -> Predictions:
    """The entries of [candidates, relations] or, if `exclusive`, the best of each row."""
    scores.sort_indices()
    candidate, score = rows_of(scores), np.round(scores.data.astype(float), DIGITS)
    found = Predictions(candidate, Symbols(scores.indices, relations), score)
    if not exclusive or (first := changes(candidate)).all():
        return found
    starts = np.flatnonzero(first)
    best = np.maximum.reduceat(score, starts)[first.cumsum() - 1]
    tied = found[score == best]
    return tied[changes(tied.candidate)]


def reasons_for(found: Predictions, fired: csr_array, rules: Rules) -> csr_array:
    """[predictions, rules]: those of each one's relation that fired."""
    rule, offsets = _entries_of(fired, found.candidate)
    relation = found.relation.ids.repeat(offsets[1:] - offsets[:-1])
    kept = (rules.relation.ids[rule] == relation).nonzero()[0]
    before = kept.searchsorted(offsets).astype(offsets.dtype)
    return csr_array((np.ones(len(kept), bool), rule[kept], before), (len(found), len(rules)))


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


def _entries_of(matrix: csr_array, rows: Ints) -> tuple[Ints, Ints]:
    """Some rows' `indices` and `indptr`. For a few, SciPy takes longer to start than to work."""
    if len(rows) > 4096:
        gathered = matrix[rows]
        return gathered.indices, gathered.indptr
    first = matrix.indptr[rows]
    counts = matrix.indptr[rows + 1] - first
    return matrix.indices[ranges(first, counts)], offsets_of(counts).astype(first.dtype)


def _fits(cell: str, head: str, tail: str) -> bool:
    """An unknown type, in the rule or in the text, fits any other."""

    def like(wanted: str, name: str) -> bool:
        return name == (key := type_key(wanted)) or fold(UNTYPED) in (name, key)

    return not cell or any(like(h, head) and like(t, tail) for h, t in read_types(cell))
