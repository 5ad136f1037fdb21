from itertools import pairwise

import jax
import numpy as np
import pytest

from relsift.plugins.parsers.dmv import expectation
from relsift.plugins.parsers.dmv.estimation import harmonic, maximise
from relsift.plugins.parsers.dmv.expectation import Expectation
from relsift.plugins.parsers.settings import LONGEST_TRAINED
from relsift.plugins.parsers.toolkit import ArcTable
from relsift.plugins.parsers.toolkit.alphabet import MOST_TAGS

SIZE = 4


def random_groups(lengths, sentences, size=SIZE):
    rng = np.random.default_rng(0)
    return [rng.integers(0, size, (n, sentences)) for n in lengths]


def counts_in(tags, heads):
    root, arc, first = np.zeros(SIZE), np.zeros((SIZE, SIZE, 2)), np.zeros((2, SIZE))
    root[tags[list(heads).index(0)]] = 1
    arcs = [(h - 1, d) for d, h in enumerate(heads) if h]
    for h, d in arcs:
        arc[tags[h], tags[d], int(d > h)] += 1
    for side, h in {(int(d > h), h) for h, d in arcs}:
        first[side, tags[h]] += 1
    return np.r_[root, arc.ravel(), first.ravel()]


def flat(counts):
    return np.concatenate([part.ravel() for part in counts])


def test_inside_and_expected_counts_agree_with_enumeration(enumerated):
    rng = np.random.default_rng(1)
    table = ArcTable(*(rng.normal(size=part.shape) for part in ArcTable.zeros(SIZE, 2).parts))
    groups = random_groups([1, 2, 3, 4], 40) + random_groups([5, 6], 3)
    expected, likelihood = 0, 0
    for tags in (sentence for group in groups for sentence in group.T):
        trees = enumerated.projective(len(tags))
        weights = np.exp([enumerated.score(table, tags, heads) for heads in trees])
        expected += weights / weights.sum() @ [counts_in(tags, heads) for heads in trees]
        likelihood += np.log(weights.sum())
    counts, found = Expectation(groups, SIZE)(table)
    assert found == pytest.approx(likelihood, rel=1e-12)
    np.testing.assert_allclose(flat(counts), expected, rtol=1e-10)


def test_the_table_gives_each_tree_the_probability_of_its_story(enumerated):
    tags = np.array([0, 1, 2, 1, 3])
    counts = harmonic(random_groups([3, 5, 8], 20), SIZE)
    words = counts.root + counts.arc.sum(axis=(0, 2))
    table = maximise(counts, 1e-12)
    for heads in enumerated.projective(5):
        story = counts.root[tags[heads == 0]].item() / counts.root.sum()
        for h, side in np.ndindex(5, 2):
            arcs, firsts = counts.arc[tags[h], :, side], counts.first[side, tags[h]]
            go = firsts / words[tags[h]]
            for d in range(5):
                if heads[d] == h + 1 and (d > h) == side:
                    story *= go * arcs[tags[d]] / arcs.sum()
                    go = 1 - firsts / arcs.sum()
            story *= 1 - go
        assert np.exp(enumerated.score(table, tags, heads)) == pytest.approx(story)


def test_the_likelihood_never_falls():
    groups = random_groups(range(1, 11), 30)
    expect, counts, likelihoods = Expectation(groups, SIZE), harmonic(groups, SIZE), []
    for _ in range(40):
        counts, likelihood = expect(maximise(counts, 1e-9))
        likelihoods.append(likelihood)
    assert all(after >= before - 1e-6 for before, after in pairwise(likelihoods))
    assert likelihoods[-1] > likelihoods[0] + 10


@pytest.mark.parametrize("sentences", [20, 400], ids=["one thread", "two"])
def test_the_jitted_step_is_the_m_step_and_then_the_e_step(sentences):
    rng = np.random.default_rng(2)
    prior = ArcTable(*(rng.normal(size=part.shape) / 3 for part in ArcTable.zeros(SIZE, 2).parts))
    groups = random_groups([1, 4, 10], sentences)
    expect, counts = Expectation(groups, SIZE), harmonic(groups, SIZE)
    jitted = expect.after_em(counts, prior, 0.5, 3)
    for _ in range(3):
        counts, _ = expect(maximise(counts, 0.5) + prior)
    np.testing.assert_allclose(flat(jitted), flat(counts), rtol=1e-9)


@pytest.mark.parametrize("sentences", [9, 1], ids=["both have some", "one has none"])
def test_two_threads_count_what_one_does(monkeypatch, sentences):
    rng, groups = np.random.default_rng(0), random_groups([1, 3, 7], sentences)
    table = ArcTable(*(rng.normal(size=part.shape) for part in ArcTable.zeros(SIZE).parts))
    counts, likelihood = Expectation(groups, SIZE)(table)
    monkeypatch.setattr(expectation, "WORTH_TWO_THREADS", 0)
    shared, shared_likelihood = Expectation(groups, SIZE)(table)
    np.testing.assert_allclose(flat(shared), flat(counts))
    assert shared_likelihood == pytest.approx(likelihood)


def test_one_compilation_serves_all_lengths_and_tag_sets(caplog):
    jax.clear_caches()
    for lengths, sentences, size in [([2], 1, 3), ([LONGEST_TRAINED], 5, 17), ([4, 9], 9000, 50)]:
        groups = random_groups(lengths, sentences, size)
        with jax.log_compiles():
            counts, _ = Expectation(groups, size)(maximise(harmonic(groups, size), 0.1))
        assert counts.root.sum() + counts.arc.sum() == pytest.approx(sum(lengths) * sentences)
    assert sum(message.startswith("Compiling") for message in caplog.messages) == 1


def test_a_sentence_with_no_possible_tree_counts_for_nothing():
    table = ArcTable.zeros(2)
    table.arc[:, 1] = table.root[1] = -np.inf
    counts, _ = Expectation([np.array([[0, 1], [0, 1]])], 2)(table)
    assert counts.root.tolist() == [1, 0]


def test_the_users_jax_settings_are_left_alone():
    before = dict(jax.config.values)
    Expectation(random_groups([3], 2), SIZE)
    assert jax.config.values == before
    assert jax.numpy.zeros(1).dtype == np.float32


def test_the_users_strictness_about_arrays_does_not_stop_it():
    jax.clear_caches()
    with jax.numpy_rank_promotion("raise"), jax.numpy_dtype_promotion("strict"):
        counts, _ = Expectation(random_groups([3], 2), SIZE)(ArcTable.zeros(SIZE))
    assert counts.root.sum() == pytest.approx(2)


def test_the_largest_tag_set_counts_as_a_small_one_does():
    groups, size = random_groups([2, 5], 10), MOST_TAGS + 1
    few, _ = Expectation(groups, SIZE)(ArcTable.zeros(SIZE))
    many, _ = Expectation([tags + size - SIZE for tags in groups], size)(ArcTable.zeros(size))
    np.testing.assert_allclose(many.arc[-SIZE:, -SIZE:], few.arc)
