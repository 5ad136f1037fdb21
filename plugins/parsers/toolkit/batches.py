"""Sentences of one length side by side, which is how the kernels take them."""

import logging
from collections.abc import Callable, Iterator

import numpy as np

from relsift.core import Corpus, Trees
from relsift.core.data.columns import Ints, offsets_of

ENOUGH_SENTENCES = 50


def by_length(lengths: Ints) -> Iterator[Ints]:
    """For each length that occurs, the rows of the tokens: [length, sentences]."""
    starts, order = offsets_of(lengths), np.argsort(lengths, kind="stable")
    for group in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
        if len(group) and lengths[group[0]]:
            yield np.arange(lengths[group[0]])[:, None] + starts[group]


def decode_batches(lengths: Ints, decode: Callable[[Ints], Ints], kbest: int = 1) -> Trees:
    """Parse a corpus on all cores, a few sentences of one length at a time.

    `decode` takes the rows of their tokens [n, sentences], and gives heads [kbest, n, sentences].
    """
    from relsift.core.run.threads import in_shares
    from relsift.plugins.parsers.toolkit.projective import lanes_for

    head = np.empty(lengths.sum(), np.int32)
    runners_up = np.empty((len(head), kbest - 1), np.int32)
    batches = [
        rows[:, start : start + lanes_for(len(rows))]
        for rows in by_length(lengths)
        for start in range(0, rows.shape[1], lanes_for(len(rows)))
    ]

    batches.reverse()  # The longest first, so that no core is left with them at the end.

    def work(start: int, stop: int) -> None:
        for rows in batches[start:stop]:
            heads = decode(rows)
            head[rows] = heads[0]
            if kbest > 1:
                runners_up[rows] = heads[1:].transpose(1, 2, 0)

    in_shares(work, len(batches), least=16)
    return Trees(head, runners_up=runners_up if kbest > 1 else None)


def sample(corpus: Corpus, most: int, seed: int, among: Ints | None = None) -> Corpus:
    """At most so many sentences, drawn from the corpus or from `among` its rows."""
    rows = np.arange(len(corpus)) if among is None else among
    return corpus.take(np.random.default_rng(seed).permutation(rows)[:most])


def short_sentences(corpus: Corpus, max_length: int) -> Ints:
    """The rows of the sentences from which grammars are best induced, 50 at least."""
    lengths = corpus.sentences.length
    bound = int(np.sort(lengths)[:ENOUGH_SENTENCES].max(initial=max_length))
    if bound > max_length:
        logging.getLogger("relsift").warning(
            f"only {(lengths <= max_length).sum()} sentences have at most {max_length} tokens, "
            f"so the parser trains on those of up to {bound}"
        )
    return np.flatnonzero(lengths <= bound)
