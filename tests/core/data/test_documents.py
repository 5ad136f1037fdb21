"""Documents, their entities, and labels that are not simply yes or no."""

import random
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from relsift.core import (
    Corpus,
    Mention,
    Origin,
    Relation,
    Relations,
    Sentence,
    Symbols,
    corpus_of,
    sentences_of,
)
from relsift.core.io.packing import pack, unpack
from relsift.core.model.firing import judged_only
from relsift.core.model.rules import Predictions
from relsift.core.run.splits import draw_splits

TWO = [Mention(0, 1), Mention(1, 2)]


def documents_of(corpus):
    ids = corpus.sentences.id.tolist()
    return [ids[a:b] for a, b in pairwise(corpus.document_offsets.tolist())]


def library(documents, seed=0):
    rng = random.Random(seed)
    return corpus_of(
        Sentence(
            rng.sample("abcdefghijklmnop", 2), TWO, [Relation(0, 1, "r")], id=f"{d}.{s}", document=d
        )
        for d in range(documents)
        for s in range(3)
    )


def test_documents_stay_apart_through_concat_and_take():
    both = Corpus.concat([library(2), library(2)])
    assert len(documents_of(both)) == 4
    assert documents_of(both.take(np.array([0, 1, 6]))) == [["0.0", "0.1"], ["0.0"]]


@pytest.mark.parametrize("distant", [False, True])
def test_splits_keep_documents_whole(distant):
    corpus = replace(library(60), distant=distant)
    splits = draw_splits(corpus, ["dev", "test"], seed=0)
    assert all(map(len, splits.values()))
    assert sorted(d for split in splits.values() for d in documents_of(split)) == sorted(
        documents_of(corpus)
    )


def test_with_few_documents_entity_pairs_are_held_out():
    train, dev = draw_splits(library(15), ["dev"], seed=0).values()
    pairs = [{frozenset(s.forms) for s in sentences_of(x) if s.candidates} for x in (train, dev)]
    assert len(train) == 45
    assert pairs[1] and pairs[0].isdisjoint(pairs[1])


def test_an_entity_is_a_cluster_or_a_name_within_one_document():
    corpus = corpus_of(
        [
            Sentence(
                ["Ada", "Lovelace", "Acme"],
                [Mention(0, 2), Mention(2, 3)],
                document="a",
                clusters=[7, -1],
            ),
            Sentence(["She", "ACME"], TWO, document="a", clusters=[7, -1]),
            Sentence(["She", "Acme"], TWO, document="b", clusters=[7, -1]),
        ]
    )
    assert Symbols.of(corpus.entities.tolist()).ids.tolist() == [0, 1, 0, 1, 2, 3]
    assert corpus.mentions.name.tolist()[::2] == ["Ada Lovelace", "Ada Lovelace", "She"]
    assert corpus_of(sentences_of(corpus)).entities.tolist() == corpus.entities.tolist()


@pytest.fixture
def partly_judged():
    """Candidate 0 has r, 1 is known to lack s, 2 is unjudged for r alone, and 3 for all."""
    corpus = corpus_of(
        [Sentence(["a", "b"], TWO, [Relation(0, 1, "r")]), Sentence(["c", "d"], TWO, [])]
    )
    negatives = Relations(
        np.array([1, 2]),
        np.array([0, 3]),
        Symbols.of("sr"),
        weight=np.array([2.0, 0]),
        origin=np.full(2, Origin.PERSON),
    )
    candidates = replace(corpus.candidates, weight=np.array([0, 0, 0.5, 0]))
    return replace(corpus, candidates=candidates, negatives=negatives)


def test_each_label_has_its_own_weight(partly_judged):
    weights = [[1, 0], [0, 2], [0, 0.5], [0, 0]]
    assert partly_judged.label_weights(slice(None), ["r", "s"]).tolist() == weights
    assert partly_judged.judged().label_weights(slice(None), ["r", "s"]).tolist() == weights[:3]
    joined = Corpus.concat([library(1).take(slice(1)), partly_judged])
    assert joined.label_weights(slice(None), ["r", "s"]).tolist() == [[1, 1], [1, 1], *weights]
    assert joined.take(np.array([2])).negatives.origin.tolist() == [Origin.PERSON]


def test_a_prediction_that_nobody_judged_is_not_scored(partly_judged):
    found = Predictions(np.arange(4), Symbols.of("rsrs"), np.ones(4))
    assert judged_only(found, partly_judged).candidate.tolist() == [0, 1]


def test_a_corpus_survives_packing(partly_judged):
    corpus = replace(partly_judged, skipped=Counter(odd=2))
    again = unpack(pack(corpus), Corpus)
    assert again.digest == corpus.digest
    assert again.skipped + Counter(odd=1) == {"odd": 3}
