"""The checks that every reader's columns pass, so that later stages can trust each index."""

from collections import Counter
from dataclasses import replace

import numpy as np

from relsift.core.data import tagsets
from relsift.core.data.columns import Bools, Ints, offsets_of
from relsift.core.data.corpus import Corpus
from relsift.core.data.renumbering import PARTLY_TAGGED, PairTable
from relsift.core.data.tables import Mentions, Pairs, Relations
from relsift.core.data.trees import find_non_tree


def assemble(
    corpus: Corpus,
    *,
    tag_counts: Ints,
    mentions: Mentions,
    relations: Relations,
    relation_sentence: Ints,
    judged: Pairs,
    judged_sentence: Ints,
    partial: Bools,
) -> Corpus:
    """Complete a corpus of sentences and tokens with annotations as a file gives them.

    `relations` and `judged` still count mentions from the start of their own sentence.
    `tag_counts` is -1 for an untagged sentence. See `Corpus.with_mentions` for `partial`.
    """
    corpus = checked_tokens(corpus, tag_counts)
    mentions = _checked_spans(corpus, mentions)
    relations = _linked(corpus, mentions, relations, relation_sentence, "relation")
    judged = _linked(corpus, mentions, judged, judged_sentence, "candidate")
    if corpus.marked:
        corpus = corpus.with_mentions(mentions, judged, partial)

    order = np.lexsort((relations.type.ids, relations.tail, relations.head))
    relations = relations[order]
    keys = np.stack([relations.head, relations.tail, relations.type.ids])
    first = np.count_nonzero(np.diff(keys, prepend=-1), axis=0) > 0
    repeats = Counter({"repeats of a listed relation": int((~first).sum())})
    return replace(corpus, relations=relations[first], skipped=corpus.skipped + repeats)


def checked_tokens(corpus: Corpus, tag_counts: Ints) -> Corpus:
    """A corpus without mentions, once its tags and trees are checked."""
    return _with_checked_trees(_with_checked_tags(corpus, tag_counts))


def _with_checked_tags(corpus: Corpus, counts: Ints) -> Corpus:
    lengths, tagged = corpus.sentences.length, counts >= 0
    if (wrong := tagged & (counts != lengths)).any():
        s = wrong.argmax()
        raise corpus.error(s, f"{counts[s]} tags for {lengths[s]} tokens", "Tag each token once.")
    if tagged.all() and corpus.tokens.tag is not None:
        return replace(corpus, tagset=tagsets.identify(corpus.tokens.tag))
    skipped = corpus.skipped + Counter({PARTLY_TAGGED: int(tagged.sum())})
    return replace(corpus, tokens=replace(corpus.tokens, tag=None), skipped=skipped)


def _with_checked_trees(corpus: Corpus) -> Corpus:
    head = corpus.tokens.head
    if head is None:
        return corpus
    if fault := find_non_tree(head, corpus.offsets):
        remedy = "Give each word one head, and exactly one word the head 0."
        raise corpus.error(fault[0], f"not a dependency tree: {fault[1]}", remedy)
    return replace(corpus, tokens=replace(corpus.tokens, head=head.astype(np.int32)))


def _checked_spans(corpus: Corpus, mentions: Mentions) -> Mentions:
    sentence, start, end = mentions.sentence, mentions.start, mentions.end
    length = corpus.sentences.length[sentence]
    if (wrong := (start < 0) | (end <= start) | (end > length)).any():
        m = wrong.argmax()
        raise corpus.error(
            sentence[m],
            f"the entity span {start[m]}-{end[m]} is empty or outside the {length[m]} tokens",
            "Offsets count tokens, not characters, from 0, and the end is exclusive.",
        )
    sentence, start, end = (column.astype(np.int32) for column in (sentence, start, end))
    return replace(mentions, sentence=sentence, start=start, end=end)


def _linked(
    corpus: Corpus, mentions: Mentions, pairs: PairTable, sentence: Ints, noun: str
) -> PairTable:
    counts = np.bincount(mentions.sentence, minlength=len(corpus))
    for index in (pairs.head, pairs.tail):
        if (wrong := (index < 0) | (index >= counts[sentence])).any():
            row = wrong.argmax()
            raise corpus.error(
                sentence[row],
                f"a {noun} names entity {index[row]}, but the sentence has {counts[sentence[row]]}",
                "Heads and tails count the sentence's entities from 0.",
            )
    first = offsets_of(counts)[sentence]
    head, tail = (first + pairs.head).astype(np.int32), (first + pairs.tail).astype(np.int32)
    return replace(pairs, head=head, tail=tail)
