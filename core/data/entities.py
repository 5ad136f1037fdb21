"""Adding mentions to a corpus whose labels speak of its entities."""

from dataclasses import replace

import numpy as np

from relsift.core.data.columns import Ints, Symbols, among, equal_rows
from relsift.core.data.corpus import Corpus
from relsift.core.data.tables import Mentions, Pairs, Relations


def with_further_mentions(corpus: Corpus, mentions: Mentions) -> Corpus:
    """The corpus with `mentions`, of which the first are its own, and the others come in any order.

    A pair with a new mention has each relation that its two entities have in their document.
    """
    known, order = len(corpus.mentions), np.lexsort((mentions.start, mentions.sentence))
    if len(mentions) == known:
        return replace(corpus, mentions=mentions)
    grown, row = corpus.with_mentions(mentions[order]), np.argsort(order).astype(np.int32)
    relations, negatives = (
        replace(x, head=row[x.head], tail=row[x.tail]) for x in (corpus.relations, corpus.negatives)
    )
    if not len(corpus.expected):
        return replace(grown, relations=relations, negatives=negatives)
    document, cluster = grown.sentences.document, grown.mentions.filled("cluster")
    width, lost = np.int64(cluster.max() + 2), corpus.unreachable

    def key(sentence: Ints, head: Ints, tail: Ints) -> Ints:
        keys: Ints = (document[sentence] * width + head + 1) * width + tail + 1
        return keys

    def keys(pairs: Pairs) -> Ints:
        return key(grown.mentions.sentence[pairs.head], cluster[pairs.head], cluster[pairs.tail])

    new = grown.candidates
    new = new[(order[new.head] >= known) | (order[new.tail] >= known)]
    new = new[(cluster[new.head] >= 0) & (cluster[new.tail] >= 0)]
    lost_keys = key(lost.sentence, lost.filled("head"), lost.filled("tail"))
    types = Symbols.concat([relations.type, lost.type])
    facts = np.unique(np.column_stack([np.r_[keys(relations), lost_keys], types.ids]), axis=0)
    pair, fact = equal_rows(keys(new), facts[:, 0])
    added = Relations(
        new.head[pair], new.tail[pair], Symbols(facts[fact, 1].astype(np.int32), types.names)
    )
    relations = Relations.concat([relations, added])
    return replace(
        grown,
        relations=relations[np.lexsort((relations.tail, relations.head))],
        negatives=negatives,
        unreachable=lost[~among(lost_keys, keys(new))],
    )
