"""Drawing held-out splits from a corpus that came without them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeAlias

import numpy as np

from relsift.core.data.columns import Ints, Symbols, among, changes
from relsift.core.data.corpus import Corpus
from relsift.core.data.renumbering import compacted
from relsift.core.data.tables import Facts
from relsift.core.model.facts import unseen_pairs

HELD_OUT = 0.15  # of the data, for each split: enough to choose a threshold on
LEAST_DOCUMENTS = 20  # so that each held-out split has three
MOST_CANDIDATES = 1_000_000  # to learn from under a table, which bounds the time and the memory
UNSAMPLED = "documents beyond the sample that is learned from (`extract` reads them all)"

AsNew: TypeAlias = Callable[[Corpus, Corpus], Corpus]
"""From the training documents and some held-out ones, to those as they would be without them."""


def draw_splits(
    corpus: Corpus, names: list[str], seed: int, as_new: AsNew = lambda train, held_out: held_out
) -> dict[str, Corpus]:
    """A share of the corpus for each name, and the rest as "train".

    Whole documents are held out or, where they are too few, entity pairs.
    """
    document = np.cumsum(changes(corpus.sentences.document)) - 1
    counted = (
        document[corpus.mentions.sentence[corpus.relations.head]] if corpus.distant else document
    )
    random = np.random.default_rng(seed)
    if len(corpus.relations) and len(np.unique(counted)) < min(LEAST_DOCUMENTS, len(corpus)):
        train, *others = _by_entity_pair(corpus, len(names), random)
    else:
        dealt = _deal_documents(corpus, document, len(names), random)[document]
        train, *others = (corpus.take(dealt == split) for split in range(len(names) + 1))
        if corpus.distant:
            others = [without_pairs_of(train, part, as_new) for part in others]
    return {"train": train} | {n: part.uncounted() for n, part in zip(names, others, strict=True)}


def bounded(corpus: Corpus, seed: int) -> Corpus:
    """Of a text that a table has labelled, the documents to learn from: all, or a sample.

    Up to half of a sample has labels: a document for each fact, then a second, and so on.
    """
    if not corpus.distant or len(corpus.candidates) <= MOST_CANDIDATES:
        return corpus
    document = np.cumsum(changes(corpus.sentences.document)) - 1
    of_mention, relations = document[corpus.mentions.sentence], corpus.relations
    sizes = np.bincount(of_mention[corpus.candidates.head], minlength=document[-1] + 1)
    luck = np.random.default_rng(seed).random(len(sizes))

    fact = corpus.entity_pairs(relations) * len(relations.type.names) + relations.type.ids
    fact, owner = np.unique([fact, of_mention[relations.head]], axis=1)
    owner = owner[np.lexsort((luck[owner], fact))]
    turn = np.full(len(sizes), np.inf)
    np.minimum.at(turn, owner, np.arange(len(fact)) - fact.searchsorted(fact))
    first = np.lexsort((luck, turn))
    first = first[np.isfinite(turn[first]) & (sizes[first].cumsum() <= MOST_CANDIDATES / 2)]
    luck[first] = -1
    order, kept = np.argsort(luck, kind="stable"), np.zeros(len(sizes), bool)
    kept[order] = sizes[order].cumsum() - sizes[order] < MOST_CANDIDATES
    sample = compacted(corpus.take(kept[document]))
    return replace(sample, skipped=sample.skipped + Counter({UNSAMPLED: int((~kept).sum())}))


def _with_missed_facts(found: Corpus, listed: Corpus) -> Corpus:
    """One annotation of some sentences, with the facts that only another has as unreachable."""
    ends = [np.r_[each.relations.head, each.relations.tail] for each in (found, listed)]
    names = Symbols.concat([found.names[ends[0]], listed.names[ends[1]]]).ids.astype(np.int64)
    types = Symbols.concat([found.relations.type, listed.relations.type])
    pairs = [np.split(part, 2) for part in np.split(names, [len(ends[0])])]
    keys = np.concatenate([head * len(names) + tail for head, tail in pairs])
    keys = keys * len(types.names) + types.ids
    have, wanted = np.split(keys, [len(found.relations)])
    rows = np.unique(wanted, return_index=True)[1]
    missed = listed.relations[rows[~among(wanted[rows], have)]]
    return replace(found, unreachable=Facts(listed.mentions.sentence[missed.head], missed.type))


def without_pairs_of(train: Corpus, held_out: Corpus, as_new: AsNew) -> Corpus:
    """A table gives two names one label wherever they stand, so only new pairs measure anything."""

    def unseen(part: Corpus) -> Corpus:
        new = partial(unseen_pairs, part, train=train, seen=train.relations)
        return replace(
            part,
            candidates=part.candidates[new(part.candidates)],
            relations=part.relations[new(part.relations)],
        )

    return _with_missed_facts(unseen(as_new(train, held_out)), unseen(held_out))


def _deal(items: int, splits: int, random: np.random.Generator) -> Ints:
    """A split for each item: 0 for train, which gets at least half."""
    size = min(max(1, round(items * HELD_OUT)), items // (2 * splits))
    return random.permutation(
        np.repeat(range(splits + 1), [items - splits * size, *[size] * splits])
    )


def _deal_pairs(corpus: Corpus, splits: int, random: np.random.Generator) -> tuple[Ints, Ints]:
    """A split for each candidate and each relation, the same wherever the two names are."""
    keys = [corpus.entity_pairs(x, ordered=False) for x in (corpus.candidates, corpus.relations)]
    pairs, pair = np.unique(np.concatenate(keys), return_inverse=True)
    related, dealt = among(pairs, keys[1]), np.empty(len(pairs), np.int64)
    for stratum in (related, ~related):
        dealt[stratum] = _deal(int(stratum.sum()), splits, random)
    return dealt[pair[: len(keys[0])]], dealt[pair[len(keys[0]) :]]


def _by_entity_pair(corpus: Corpus, splits: int, random: np.random.Generator) -> list[Corpus]:
    of_candidate, of_relation = _deal_pairs(corpus, splits, random)
    of_unreachable = _deal(len(corpus.unreachable), splits, random)
    parts = []
    for split in range(splits + 1):
        part = replace(
            corpus,
            candidates=corpus.candidates[of_candidate == split],
            relations=corpus.relations[of_relation == split],
            unreachable=corpus.unreachable[of_unreachable == split],
        )
        # Training keeps every sentence: taggers and parsers learn from those without pairs too.
        used = corpus.mentions.sentence[np.r_[part.candidates.head, part.relations.head]]
        parts.append(part.take(np.r_[used, part.unreachable.sentence]) if split else part)
    return parts


def _deal_documents(
    corpus: Corpus, document: Ints, splits: int, random: np.random.Generator
) -> Ints:
    if not corpus.distant:
        return _deal(len(corpus.document_offsets) - 1, splits, random)
    # Each document follows a pair of its own, so that few facts stand in two splits.
    dealt = np.zeros(len(corpus.document_offsets) - 1, np.int64)
    for pairs, split in zip(
        (corpus.candidates, corpus.relations), _deal_pairs(corpus, splits, random), strict=True
    ):
        dealt[document[corpus.mentions.sentence[pairs.head]]] = split
    return dealt
