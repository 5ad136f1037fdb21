"""Sentences of one length side by side, which is how the kernels take them."""

import logging
from collections.abc import Iterator

import numpy as np

from relsift.core import Corpus
from relsift.core.columns import Ints, offsets_of

ENOUGH_SENTENCES = 50


def by_length(lengths: Ints) -> Iterator[Ints]:
    """For each length that occurs, the rows of the tokens: [length, sentences]."""
    starts, order = offsets_of(lengths), np.argsort(lengths, kind="stable")
    for group in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
        if len(group) and lengths[group[0]]:
            yield np.arange(lengths[group[0]])[:, None] + starts[group]


def short_sentences(corpus: Corpus, max_length: int, max_sentences: int, seed: int) -> Corpus:
    """A seeded sample of the short sentences, from which grammars are best induced."""
    lengths = corpus.sentences.length
    bound = int(np.sort(lengths)[:ENOUGH_SENTENCES].max(initial=max_length))
    if bound > max_length:
        logging.getLogger("relsift").warning(
            f"Only {(lengths <= max_length).sum()} sentences have at most {max_length} tokens, "
            f"so the parser trains on those of up to {bound}."
        )
    rows = np.flatnonzero(lengths <= bound)
    return corpus.take(np.random.default_rng(seed).permutation(rows)[:max_sentences])
