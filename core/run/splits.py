"""Drawing held-out splits from a corpus that came without them."""

from dataclasses import replace

import numpy as np

from relsift.core.data.columns import Ints, among, changes
from relsift.core.data.corpus import Corpus

HELD_OUT = 0.15  # of the data, for each split: enough to choose a threshold on
LEAST_DOCUMENTS = 20  # so that each held-out split has three


def draw_splits(corpus: Corpus, names: list[str], seed: int) -> dict[str, Corpus]:
    """A share of the corpus for each name, and the rest as "train".

    Whole documents are held out or, where they are too few, entity pairs.
    """
    document = np.cumsum(changes(corpus.sentences.document)) - 1
    counted = (
        document[corpus.mentions.sentence[corpus.relations.head]] if corpus.distant else document
    )
    random = np.random.default_rng(seed)
    if not len(corpus.relations) or len(np.unique(counted)) >= min(LEAST_DOCUMENTS, len(corpus)):
        train, *others = _by_document(corpus, document, len(names), random)
    else:
        train, *others = _by_entity_pair(corpus, len(names), random)
    return {"train": train} | {n: part.uncounted() for n, part in zip(names, others, strict=True)}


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


def _by_document(
    corpus: Corpus, document: Ints, splits: int, random: np.random.Generator
) -> list[Corpus]:
    dealt = _deal(len(corpus.document_offsets) - 1, splits, random)
    if not corpus.distant:
        return [corpus.take(dealt[document] == split) for split in range(splits + 1)]
    # A table gives an entity pair one label wherever it stands. So documents follow a pair of
    # theirs, and what was learned from is left unjudged, for the scores to measure new facts.
    dealt[:] = 0
    for pairs, split in zip(
        (corpus.candidates, corpus.relations), _deal_pairs(corpus, splits, random), strict=True
    ):
        dealt[document[corpus.mentions.sentence[pairs.head]]] = split
    of_mention = dealt[document[corpus.mentions.sentence]]
    keys = [corpus.entity_pairs(x, ordered=False) for x in (corpus.candidates, corpus.relations)]
    learned = keys[0][of_mention[corpus.candidates.head] == 0]
    unseen = replace(
        corpus,
        candidates=corpus.candidates[~among(keys[0], learned)],
        relations=corpus.relations[~among(keys[1], learned)],
    )
    return [
        (unseen if split else corpus).take(dealt[document] == split) for split in range(splits + 1)
    ]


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
