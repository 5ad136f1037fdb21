import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import expit, logit

from relsift.teaching import bootstrap, student
from relsift.teaching.student import Student


@pytest.mark.parametrize("seed", range(5))
def test_the_weights_are_those_that_newtons_method_finds(seed):
    random = np.random.default_rng(seed)
    matches = random.random((40, 12)) < 0.3
    spread = random.random(12) * (random.random(12) < 0.8)
    prior = Student(csr_array(matches, dtype=np.float32), random.normal(size=12), -1.0, spread)
    target, weight = random.random(40), 3 * random.random(40)
    taught = prior.taught(prior.examples(np.arange(40), target, weight))

    scale = np.append(spread, student.INTERCEPT_SPREAD)
    features, change = np.column_stack([matches, np.ones(40)]) * scale, np.zeros(13)
    for _ in range(20):
        p = expit(prior.logits + features @ change)
        hessian = features.T * (weight * p * (1 - p)) @ features + np.eye(13)
        change -= np.linalg.solve(hessian, features.T @ (weight * (p - target)) + change)
    assert np.allclose(taught.logits, prior.logits + features @ change, atol=0.05)
    assert (taught.weight == prior.weight)[spread == 0].all()


def corpus_with(synonym_elsewhere):
    """Thirty pairs have the phrase's word, and in another sentence its synonym."""
    columns = np.repeat([0, 1, 1, 2], [30, 30, synonym_elsewhere, 500])
    pairs = np.r_[np.arange(30), np.arange(30), 30 + np.arange(synonym_elsewhere + 500)]
    matches = csr_array(np.eye(3, dtype=np.float32)[columns])
    prior = Student(matches, np.array([6.0, 1.5, 0]), -3.0, np.full(3, 0.7))
    nothing = np.zeros(len(pairs), bool)
    return prior, bootstrap.bootstrapped(prior, pairs, nothing, nothing, 0.0 * nothing, 0)


def test_a_wording_that_confident_pairs_share_is_learned():
    prior, taught = corpus_with(synonym_elsewhere=5)
    assert prior.logits[60] < logit(bootstrap.THRESHOLD) < taught.logits[60]


def test_a_wording_that_most_other_pairs_have_too_is_not(monkeypatch):
    assert corpus_with(synonym_elsewhere=400)[1].logits[60] < logit(bootstrap.THRESHOLD)
    monkeypatch.setattr(bootstrap, "FOUND_WEIGHT", 5.0)  # The last guard holds by itself.
    assert corpus_with(synonym_elsewhere=400)[1].logits[60] < logit(bootstrap.THRESHOLD)
    monkeypatch.setattr(bootstrap, "MOST_GROWTH", 100)
    assert corpus_with(synonym_elsewhere=400)[1].logits[60] > logit(bootstrap.THRESHOLD)
