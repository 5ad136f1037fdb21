"""Cutting and joining corpora, whose tables refer to each other's rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from relsift.core.data.columns import Bools, changes
from relsift.core.data.tables import (
    Candidates,
    Facts,
    Mentions,
    Pairs,
    Relations,
    Sentences,
    Tokens,
)

if TYPE_CHECKING:
    from relsift.core.data.corpus import Corpus

PairTable = TypeVar("PairTable", bound=Pairs)
PARTLY_TAGGED = "sentences whose tags were set aside, because others have none"


def taken(corpus: Corpus, kept: Bools) -> Corpus:
    """The sentences that are `kept`."""
    mention_kept = kept[corpus.mentions.sentence]
    mentions = corpus.mentions[mention_kept]
    new_row = np.cumsum(mention_kept, dtype=np.int32) - 1

    new_sentence = np.cumsum(kept, dtype=np.int32) - 1
    unreachable = corpus.unreachable[kept[corpus.unreachable.sentence]]

    def renumber(pairs: PairTable) -> PairTable:
        pairs = pairs[mention_kept[pairs.head]]
        return replace(pairs, head=new_row[pairs.head], tail=new_row[pairs.tail])

    return replace(
        corpus,
        sentences=corpus.sentences[kept],
        tokens=corpus.tokens[np.repeat(kept, corpus.sentences.length)],
        mentions=replace(mentions, sentence=new_sentence[mentions.sentence]),
        candidates=renumber(corpus.candidates),
        relations=renumber(corpus.relations),
        negatives=renumber(corpus.negatives),
        unreachable=replace(unreachable, sentence=new_sentence[unreachable.sentence]),
    )


def compacted(corpus: Corpus) -> Corpus:
    """Without the words and names that it lacks, since much work is done for each of those."""
    tokens, name = corpus.tokens, corpus.mentions.name
    mentions = replace(corpus.mentions, name=name and name.compact())
    return replace(corpus, tokens=replace(tokens, form=tokens.form.compact()), mentions=mentions)


def concatenated(parts: Sequence[Corpus]) -> Corpus:
    """One corpus after another."""
    sentences, mentions, candidates, relations, negatives, unreachable = [], [], [], [], [], []
    documents_before = sentences_before = mentions_before = 0

    def shift(pairs: PairTable, by: int) -> PairTable:
        return replace(pairs, head=pairs.head + by, tail=pairs.tail + by)

    for part in parts:
        document = np.cumsum(changes(part.sentences.document)) + documents_before - 1
        sentences.append(replace(part.sentences, document=document))
        sentence = part.mentions.sentence + sentences_before
        mentions.append(replace(part.mentions, sentence=sentence))
        candidates.append(shift(part.candidates, mentions_before))
        relations.append(shift(part.relations, mentions_before))
        negatives.append(shift(part.negatives, mentions_before))
        lost = part.unreachable
        unreachable.append(replace(lost, sentence=lost.sentence + sentences_before))
        documents_before += len(part.document_offsets) - 1
        sentences_before += len(part)
        mentions_before += len(part.mentions)

    tokens = Tokens.concat([part.tokens for part in parts])
    skipped = sum((part.skipped for part in parts), Counter[str]())
    tagsets = {part.tagset for part in parts if part.tagset}
    if tagsets and tokens.tag is None:
        skipped[PARTLY_TAGGED] += sum(len(part) for part in parts if part.tagset)
    return replace(
        parts[0],
        sentences=Sentences.concat(sentences),
        tokens=tokens,
        mentions=Mentions.concat(mentions),
        candidates=Candidates.concat(candidates),
        relations=Relations.concat(relations),
        negatives=Relations.concat(negatives),
        unreachable=Facts.concat(unreachable),
        tagset=None if tokens.tag is None else tagsets.pop() if len(tagsets) == 1 else "other",
        marked=any(part.marked for part in parts),
        distant=any(part.distant for part in parts),
        counts=sum((part.counts for part in parts), Counter[str]()),
        skipped=skipped,
    )
