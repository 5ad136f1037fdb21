from itertools import combinations

import numpy as np
import pytest

from relsift.core.data.trees import find_non_tree
from relsift.plugins.parsers.toolkit import (
    ArcTable,
    chu_liu_edmonds,
    eisner,
    kbest_eisner,
    rootings,
    spanning_trees,
)

LENGTHS = range(1, 7)


def draw(kind, shape, seed):
    rng = np.random.default_rng(seed)
    if kind == "ties":
        return rng.integers(0, 3, shape).astype(float)
    scores = rng.normal(size=shape)
    return np.where(rng.random(shape) < 0.4, -np.inf, scores) if kind == "forbidden" else scores


def total(scores, heads):
    return scores[heads, np.arange(1, heads.shape[-1] + 1)].sum(axis=-1)


def as_set(trees):
    return set(map(tuple, trees.tolist()))


def assert_ranked(heads, totals, trees, score):
    """They are distinct trees, with the totals that they claim, and those are the k best."""
    expected = np.sort(score(trees))[::-1][: len(totals)]
    found = int(np.isfinite(expected).sum())
    np.testing.assert_allclose(totals[:found], expected[:found], atol=1e-4)
    np.testing.assert_allclose(score(heads[:found]), expected[:found], atol=1e-4)
    assert np.isneginf(totals[found:]).all()
    assert len(as_set(heads[:found])) == found
    assert as_set(heads) <= as_set(trees)


kinds = pytest.mark.parametrize("kind", ["real", "ties", "forbidden"])


@kinds
@pytest.mark.parametrize("k", [1, 7, 200])
def test_kbest_eisner_lists_the_projective_trees_in_order(enumerated, kind, k):
    for n in LENGTHS:
        stack, trees = draw(kind, (9, n + 1, n + 1), n), enumerated.projective(n)
        for scores, heads, totals in zip(stack, *kbest_eisner(stack, k), strict=True):
            assert_ranked(heads, totals, trees, lambda trees, s=scores: total(s, trees))
            assert eisner(scores).tolist() == heads[0].tolist()


@kinds
def test_chu_liu_edmonds_finds_the_best_tree_with_one_root(enumerated, kind):
    for n in LENGTHS:
        stack, trees = draw(kind, (40, n + 1, n + 1), n), enumerated.trees(n)
        stack[:20, 0] += 3  # Unconstrained, these would have many roots.
        found = chu_liu_edmonds(stack)
        assert as_set(found) <= as_set(trees)
        for scores, heads in zip(stack, found, strict=True):
            assert total(scores, heads) == pytest.approx(total(scores, trees).max())


@kinds
@pytest.mark.parametrize("k", [1, 10, 150])
def test_spanning_trees_come_in_order(enumerated, kind, k):
    for n in LENGTHS:
        stack, trees = draw(kind, (9, n, n), n), enumerated.trees(n)
        trees = trees[trees[:, 0] == 0]
        for weights, heads, totals in zip(stack, *spanning_trees(stack, k), strict=True):
            scores = np.zeros((n + 1, n + 1))
            for u, v in combinations(range(n), 2):
                scores[u + 1, v + 1] = scores[v + 1, u + 1] = weights[u, v]
            assert_ranked(heads, totals, trees, lambda trees, s=scores: total(s, trees))


def test_rootings_of_the_undirected_trees_are_all_the_trees(enumerated):
    trees = enumerated.trees(5)
    turned = rootings(trees[trees[:, 0] == 0])
    assert as_set(turned.reshape(-1, 5)) == as_set(trees)
    assert (turned[:, range(5), range(5)] == 0).all()


@pytest.mark.parametrize("reach", [1, 3])
def test_a_table_ranks_trees_by_arcs_valence_and_skips(enumerated, reach):
    rng = np.random.default_rng(reach)
    table = ArcTable(*(rng.integers(-99, 99, p.shape) / 16 for p in ArcTable.zeros(4, reach).parts))
    for n in LENGTHS:
        symbols = rng.integers(0, 4, (n, 5))
        heads, totals = table.best_trees(symbols, 12)
        for lane, sentence in enumerate(symbols.T):

            def score(trees, sentence=sentence):
                return np.array([enumerated.score(table, sentence, tree) for tree in trees])

            assert_ranked(heads[..., lane], totals[:, lane], enumerated.projective(n), score)


def test_a_corpus_is_parsed_as_its_sentences_are():
    rng = np.random.default_rng(0)
    table = ArcTable(*(rng.normal(size=part.shape) for part in ArcTable.zeros(5, 2).parts))
    lengths = rng.integers(1, 40, 2000)
    symbols, offsets = rng.integers(0, 5, lengths.sum()), np.r_[0, lengths.cumsum()]
    trees = table.parse(symbols, lengths, kbest=3)
    crossing = table.parse(symbols, lengths, projective=False)
    assert find_non_tree(crossing.head, offsets) is None
    for start, end in zip(offsets[::50], offsets[1::50], strict=False):
        sentence = symbols[start:end, None]
        alone = table.best_trees(sentence, 3)[0][..., 0]
        assert trees.head[start:end].tolist() == alone[0].tolist()
        assert trees.runners_up[start:end].T.tolist() == alone[1:].tolist()
        assert (
            crossing.head[start:end].tolist() == chu_liu_edmonds(table.scores(sentence))[0].tolist()
        )


@pytest.mark.parametrize("decode", [eisner, chu_liu_edmonds, lambda s: spanning_trees(s, 2)])
@pytest.mark.parametrize(
    "scores",
    [np.zeros(3), np.zeros((3, 4)), np.zeros((0, 0)), [[0, np.nan]] * 2, [[0, np.inf]] * 2],
)
def test_bad_scores_are_refused(decode, scores):
    with pytest.raises(ValueError, match="scores must be"):
        decode(scores)
