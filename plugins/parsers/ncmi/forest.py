"""Each training sentence's candidate trees, and the dependency relations counted in them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from relsift.core.data.columns import Floats, Ints
from relsift.plugins.parsers.induction import TrainingSet
from relsift.plugins.parsers.ncmi.association import cmi
from relsift.plugins.parsers.settings import ForestSettings
from relsift.plugins.parsers.toolkit import ArcTable, rootings, spanning_trees
from relsift.plugins.parsers.toolkit.table import column_of

REACH = 10
SKIP_COST = 0.1  # of an edge, for each word that it passes, on the scale of NCMI
PRIOR_IN_EDGES = 0.25  # NCMI for a nat of the prior
PRIOR_IN_ROOTS = 0.5
NEGLIGIBLE = 0.01  # A candidate is dropped if it weighs less than this, beside its sentence's best.
HEADS_AT_ONCE = 1 << 20


class Forest(NamedTuple):
    """Candidate trees of some sentences of one length, in the order of the sentences."""

    sentence: Ints  # [trees], from 0
    symbols: Ints  # [trees, n]
    heads: Ints  # [trees, n]
    weight: Floats  # [trees]; a sentence's add up to 1


def forests(train: TrainingSet, settings: ForestSettings) -> Iterator[Forest]:
    """The top spanning trees by association, weighted by 1 / rank, and rooted at every word.

    The prior adds to each edge's weight, and shares a tree's weight among its rootings.
    """
    edges = _association_table(train, settings)
    for group in train.groups:
        n = len(group)
        at_once = max(1, HEADS_AT_ONCE // (settings.trees * n * n))
        for start in range(0, group.shape[1], at_once):
            symbols = group[:, start : start + at_once]
            prior = train.prior.scores(symbols)
            either_way = np.maximum(prior, prior.swapaxes(1, 2))
            weights = edges.scores(symbols) + PRIOR_IN_EDGES * either_way
            trees, totals = spanning_trees(weights[:, 1:, 1:], settings.trees)
            heads = rootings(trees)  # [sentences, rank, root, n]

            sentences = np.arange(len(heads))[:, None, None, None]
            score = prior[sentences, heads, np.arange(1, n + 1)].sum(axis=-1, dtype=float)
            weight = np.exp(PRIOR_IN_ROOTS * (score - score.max(axis=-1, keepdims=True)))
            by_rank = np.isfinite(totals) / np.arange(1, settings.trees + 1)
            weight *= (by_rank / weight.sum(axis=-1))[..., None]
            kept = weight >= NEGLIGIBLE * weight.max(axis=(1, 2), keepdims=True)
            weight /= (weight * kept).sum(axis=(1, 2), keepdims=True)
            sentence = kept.nonzero()[0]
            yield Forest(sentence, symbols.T[sentence], heads[kept], weight[kept])


def relations(found: Iterable[Forest], size: int, smoothing: float) -> ArcTable:
    """The log weighted count of each (head, dependent, signed distance), and of each root."""
    counts = ArcTable.zeros(size, REACH)
    for _, symbols, heads, weight in found:
        tree, word = heads.nonzero()
        head = heads[tree, word] - 1
        arcs = symbols[tree, head], symbols[tree, word], column_of(word - head, REACH)
        np.add.at(counts.arc.ravel(), np.ravel_multi_index(arcs, counts.arc.shape), weight[tree])
        np.add.at(counts.root, symbols[heads == 0], weight)
    root, arc = np.log(counts.root + smoothing), np.log(counts.arc + smoothing)
    return ArcTable(root, arc, counts.first, counts.skip)


def _association_table(train: TrainingSet, settings: ForestSettings) -> ArcTable:
    """Edges are undirected, so only the columns for a second word on the right are filled."""
    symbols, lengths = train.alphabet.encode(train.text), train.text.sentences.length
    size = len(train.alphabet.names)
    table = ArcTable.zeros(size, REACH)
    table.arc[..., REACH:] = cmi(symbols, lengths, size, REACH, settings.distance == "signed")
    ncmi = (table.arc - table.arc.min()) / (np.ptp(table.arc) or 1)
    table.arc[:] = ncmi if settings.association == "printed" else 1 - ncmi
    table.skip[:] = SKIP_COST
    return table
