import random

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import xlogy

from relsift.core import Sentence, UserError, corpus_of
from relsift.plugins.annotators import with_nltk
from relsift.plugins.annotators.settings import AutoTaggerSettings, InducedSettings
from relsift.plugins.annotators.tags.taggers import AutoTagger, GivenTagger, InducedTagger
from relsift.plugins.shared.word_classes import exchange

WORDS = ["The", "dog", "walked"]
PLAIN = corpus_of([Sentence(WORDS)])
PENN = corpus_of([Sentence(WORDS, tags=["DT", "NN", "VBD"])])
UNIVERSAL = corpus_of([Sentence(WORDS, tags=["DET", "NOUN", "VERB"])])


def likelihood(bigrams, classes):
    member = np.eye(classes.max() + 1)[classes]
    joint = member.T @ bigrams @ member
    return xlogy(joint, joint).sum() - 2 * xlogy(joint.sum(1), joint.sum(1)).sum()


@pytest.mark.parametrize("scale", [1, 50_000])
def test_after_the_exchange_no_single_move_raises_the_likelihood(scale):
    generator = np.random.default_rng(0)
    chain = np.r_[12, generator.integers(12, size=300), 12]
    bigrams = scale * csr_array((np.ones(301, int), (chain[:-1], chain[1:]))).toarray()
    classes = np.r_[generator.integers(4, size=12), 4]
    before = likelihood(bigrams, classes)
    exchange(csr_array(bigrams), classes, np.arange(12))
    reached = likelihood(bigrams, classes)
    assert reached > before
    for word, other in np.ndindex(12, 4):
        moved = np.where(np.arange(13) == word, other, classes)
        assert likelihood(bigrams, moved) <= reached + 1e-6 * scale


def test_induced_classes_follow_the_grammar_and_reach_unseen_words(reloaded):
    pick = random.Random(0).choice
    rows = [
        [pick(["a", "the"]), pick(["cat", "dog", "cow"]), pick(["ran", "sat", f"{'x' * n}ked"])]
        for n in range(200)
    ]
    fitted = InducedTagger(InducedSettings(3))
    fitted.fit(corpus_of(map(Sentence, rows)), 0)
    text = corpus_of([Sentence(["a", "cat", "ran"]), Sentence(["the", "cow", "walked"])])
    tags = reloaded(fitted, InducedTagger(fitted.settings)).annotate(text).tags.tolist()
    assert tags[:3] == tags[3:]
    assert len(set(tags)) == 3


@pytest.mark.parametrize(
    ("train", "language", "tagset"),
    [
        (PENN, "en", "penn"),
        (UNIVERSAL, "en", "universal"),
        (UNIVERSAL, "pt", "universal"),
        (PLAIN, "en-GB", "universal"),
        (PLAIN, "pt", "induced"),
    ],
)
def test_auto_never_mixes_tag_sets(reloaded, train, language, tagset):
    fitted = AutoTagger(AutoTaggerSettings(language))
    fitted.fit(train, 0)
    tagger = reloaded(fitted, AutoTagger(fitted.settings))
    expected = tagger.annotate(train)
    assert (expected is train) == (train is not PLAIN)
    for corpus in (PLAIN, PENN, UNIVERSAL):
        tagged = tagger.annotate(corpus)
        assert (tagged.tagset, tagged.tags.tolist()) == (tagset, expected.tags.tolist())


def test_given_refuses_other_tags_or_none():
    tagger = GivenTagger()
    tagger.fit(PENN, 0)
    assert tagger.annotate(PENN) is PENN
    for corpus in (PLAIN, UNIVERSAL):
        with pytest.raises(UserError, match="tagger=auto"):
            tagger.annotate(corpus)


def test_nltk_says_how_to_get_its_data(tmp_path, monkeypatch):
    monkeypatch.setattr("nltk.data.path", [str(tmp_path)])
    with_nltk._tagger.cache_clear()
    with pytest.raises(UserError, match="downloader averaged_perceptron_tagger_eng"):
        with_nltk.NltkTagger().annotate(PLAIN)


def test_nltk_tags(shared, monkeypatch):
    monkeypatch.setattr("nltk.data.path", [str(shared / "nltk_data")])
    assert with_nltk.NltkTagger().annotate(PLAIN).tags.tolist() == ["DT", "NN", "VBD"]
