"""Drawing held-out splits from a corpus that came without them."""

from dataclasses import replace

import numpy as np

from relsift.core.columns import Ints
from relsift.core.corpus import Corpus

HELD_OUT = 0.15


def draw_splits(corpus: Corpus, names: list[str], seed: int) -> dict[str, Corpus]:
    """A share of the corpus for each name, and the rest as "train".

    Labels from a fact table are split by entity pair, so that scores measure new facts.
    """
    split = _by_entity_pair if corpus.distant else _by_sentence
    train, *others = split(corpus, len(names), np.random.default_rng(seed))
    others = [other.uncounted() for other in others]
    return {"train": train, **dict(zip(names, others, strict=True))}


def _deal(items: int, splits: int, random: np.random.Generator) -> Ints:
    """A split for each item: 0 for train, which gets at least half."""
    size = min(max(1, round(items * HELD_OUT)), items // (2 * splits))
    return random.permutation(
        np.repeat(range(splits + 1), [items - splits * size, *[size] * splits])
    )


def _by_sentence(corpus: Corpus, splits: int, random: np.random.Generator) -> list[Corpus]:
    dealt = _deal(len(corpus), splits, random)
    return [corpus.take(dealt == split) for split in range(splits + 1)]


def _by_entity_pair(corpus: Corpus, splits: int, random: np.random.Generator) -> list[Corpus]:
    candidates, relations = corpus.candidates, corpus.relations
    keys = [corpus.entity_pairs(pairs, ordered=False) for pairs in (candidates, relations)]
    pairs, pair = np.unique(np.concatenate(keys), return_inverse=True)
    related = np.isin(pairs, keys[1])
    dealt = np.empty(len(pairs), np.int64)
    for stratum in (related, ~related):
        dealt[stratum] = _deal(int(stratum.sum()), splits, random)
    of_candidate, of_relation = np.split(dealt[pair], [len(candidates)])

    parts = []
    for split in range(splits + 1):
        part = replace(
            corpus,
            candidates=candidates[of_candidate == split],
            relations=relations[of_relation == split],
        )
        # Training keeps every sentence: taggers and parsers learn from those without pairs too.
        used = corpus.mentions.sentence[np.r_[part.candidates.head, part.relations.head]]
        parts.append(part.take(used) if split else part)
    return parts
