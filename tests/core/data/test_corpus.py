import random
from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest

from relsift.core import Corpus, Mention, Relation, Sentence, UserError, corpus_of, sentences_of
from relsift.core.data.columns import among
from relsift.core.data.corpus import MAX_MENTIONS, MAX_TOKENS, OVERSIZED
from relsift.core.data.text import fold
from relsift.core.data.trees import find_non_tree
from relsift.core.run.splits import draw_splits


def random_sentences(seed, count=30):
    rng = random.Random(seed)
    for number in range(count):
        forms = rng.choices(["a", "B", "c", "d e"], k=rng.randint(1, 8))
        starts = rng.choices(range(len(forms)), k=rng.randint(0, 4))
        mentions = [Mention(s, rng.randint(s + 1, len(forms)), rng.choice("XY")) for s in starts]
        pairs = [pair for pair in permutations(range(len(mentions)), 2) if rng.random() < 0.3]
        relations = [Relation(*pair, rng.choice("rs")) for pair in pairs]
        judged = pairs[::2] if rng.random() < 0.3 else None
        yield Sentence(forms, mentions, relations, judged, id=f"s{number}")


@pytest.mark.parametrize("seed", range(5))
def test_candidates_are_the_judged_pairs_that_do_not_overlap(seed):
    given = list(random_sentences(seed))
    for before, after in zip(given, sentences_of(corpus_of(given)), strict=True):
        tokens = [set(range(mention.start, mention.end)) for mention in before.mentions]
        judged = (
            permutations(range(len(tokens)), 2) if before.candidates is None else before.candidates
        )
        apart = [(head, tail) for head, tail in judged if not tokens[head] & tokens[tail]]
        assert after == replace(before, candidates=apart, document=int(before.id[1:]))


@pytest.mark.parametrize("seed", range(5))
def test_take_and_concat_act_as_they_do_on_lists(seed):
    corpus = corpus_of(random_sentences(seed))
    listed, rows = list(sentences_of(corpus)), np.array([1, 4, 5, 20])
    joined = Corpus.concat([corpus.take(rows), corpus_of([]), corpus.take(slice(9))])
    expected = [listed[row] for row in rows] + listed[:9]
    assert list(sentences_of(joined)) == [replace(s, document=n) for n, s in enumerate(expected)]
    assert joined.labels.sum() == sum(
        (head, tail) in s.candidates for s in sentences_of(joined) for head, tail, _ in s.relations
    )


def test_the_digest_follows_the_content():
    one = Sentence(["a", "b"], [Mention(0, 1), Mention(1, 2)], [Relation(0, 1, "r")])
    changes = [{"forms": ["a", "c"]}, {"relations": [Relation(1, 0, "r")]}, {"tags": ["X", "X"]}]
    digests = [corpus_of([replace(one, **change)]).digest for change in [{}, {}, *changes]]
    assert digests[0] == digests[1]
    assert len(set(digests)) == 4


def test_an_oversized_sentence_is_counted_and_has_no_candidates():
    long = Sentence(["a"] * (MAX_TOKENS + 1), [Mention(0, 1), Mention(1, 2)])
    crowded = Sentence(["a"] * 200, [Mention(n, n + 1) for n in range(MAX_MENTIONS + 1)])
    corpus = corpus_of([long, crowded])
    assert (len(corpus.candidates), corpus.skipped[OVERSIZED]) == (0, 2)


@pytest.mark.parametrize(
    ("sentence", "message"),
    [
        (Sentence(["a"], [Mention(0, 7)]), "not characters"),
        (Sentence(["a"], [Mention(-1, 1)]), "outside"),
        (Sentence(["a"], [Mention(0, 1)], [Relation(0, 1, "r")]), "names entity 1"),
        (Sentence(["a"], tags=["X", "Y"]), "2 tags for 1 tokens"),
        (Sentence(["a", "b", "c"], heads=[0, 3, 2]), "cycle"),
    ],
)
def test_a_faulty_sentence_is_named(sentence, message):
    with pytest.raises(UserError, match=f"in.txt:3: .*{message}"):
        corpus_of([replace(sentence, source="in.txt", line=3)])


def test_trees_are_told_from_all_other_heads():
    def is_tree(heads):
        def reaches_root(word, steps):
            return word == 0 or (steps > 0 and reaches_root(heads[word - 1], steps - 1))

        return heads.count(0) == 1 and all(reaches_root(w, len(heads)) for w in heads)

    for length in range(1, 5):
        for heads in product(range(length + 1), repeat=length):
            fault = find_non_tree(np.array([0, *heads]), np.array([0, 1, 1 + length]))
            assert fault is None if is_tree(heads) else fault[0] == 1


def test_distant_splits_share_no_entity_pair():
    rng = random.Random(0)
    two = [Mention(0, 1), Mention(1, 2)]
    sentences = [
        Sentence(rng.sample("abcdefghij", 2), two, [Relation(0, 1, "r")]) for _ in range(300)
    ]
    splits = draw_splits(replace(corpus_of(sentences), distant=True), ["dev", "test"], seed=1)
    pairs = [
        {frozenset(s.forms) for s in sentences_of(split) if s.candidates}
        for split in splits.values()
    ]
    assert all(pairs)
    assert sum(map(len, pairs)) == len(set.union(*pairs)) == 45
    assert sum(len(split.relations) for split in splits.values()) == 300


def test_fold_joins_spellings_and_changes_nothing_the_second_time():
    for group in (
        ["É", "e\u0301"],
        ["-LRB-", "("],
        ["’S", "'s"],
        ["Straße", "STRASSE"],
        ["``", "”"],
    ):
        (folded,) = set(map(fold, group))
        assert fold(folded) == folded


def test_among_is_isin():
    keys, others = np.random.default_rng(0).integers(-50, 50, (2, 40))
    assert among(keys, others).tolist() == np.isin(keys, others).tolist()
    assert not among(keys, others[:0]).any()


def test_parts_make_up_the_corpus():
    corpus = corpus_of(random_sentences(0))
    parts = list(corpus.parts(candidates=5))
    assert len(parts) > 3
    assert [s for part in parts for s in sentences_of(part)] == list(sentences_of(corpus))
