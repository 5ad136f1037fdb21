import random

import numpy as np
import pytest

from relsift.core import BadPattern, Mention, Relation, Sentence, corpus_of
from relsift.core.model.classes import names_in, naming_words
from relsift.plugins.patterns import GeneralSettings
from relsift.plugins.patterns.classes import Partitions, words_like
from relsift.plugins.patterns.general import GeneralPatterns
from relsift.plugins.patterns.matcher import TrieMatcher
from relsift.plugins.patterns.syntax import parse, write
from relsift.plugins.shared.english.vocabulary import english_vocabulary


def stating(words, related):
    spans = [Mention(0, 1), Mention(len(words) + 1, len(words) + 2)]
    return Sentence(["A", *words, "B"], spans, [Relation(0, 1, "R")] * related, [(0, 1)])


@pytest.mark.parametrize("seed", range(20))
def test_a_name_is_held_whole_by_no_smaller_class(seed):
    rng, words = np.random.default_rng(seed), [f"w{number}" for number in range(40)]
    levels = [rng.integers(count, size=len(words)) for count in (2, 3, 6, 12)]
    corpus = corpus_of([Sentence(rng.choice(words, 60).tolist())])
    classes, class_of = Partitions(words, [*levels, levels[0]]).named(corpus)
    every = [{*np.array(words)[level == number]} for level in levels for number in set(level)]
    assert len(classes) > 8 and not class_of[-1]  # The last level repeats the first.
    for name, members in classes.items():
        holding = [each for each in every if each >= set(naming_words(name))]
        assert set(members) == min(holding, key=len)
    assert all(word in classes[name] for level in class_of for word, name in level.items())


def test_a_shipped_class_matches_a_word_that_training_lacked():
    drinks, others = ["vodka", "whiskey", "liquor"], ["table", "ran", "blue"]
    sentences = (stating([word], word in drinks) for word in drinks + others)
    corpus = corpus_of(sentences)
    general = GeneralPatterns(GeneralSettings(min_support=1, paths=False))
    proposals = general.propose(corpus, None)
    (name,) = names_in(proposals.patterns)
    assert naming_words(name)[:2] == drinks[:2] and set(drinks) < set(proposals.classes[name])
    assert words_like(name, corpus, "en") == proposals.classes[name]
    unseen = corpus_of([stating(["Booze"], False), stating(["chair"], False)])
    assert general.compile([f"$1 {name} $2"])(unseen, None).toarray().tolist() == [[True], [False]]
    off = GeneralPatterns(GeneralSettings(min_support=1, classes=False)).propose(corpus, None)
    assert not names_in(off.patterns)


def test_other_languages_get_classes_of_words_that_are_used_alike(monkeypatch):
    monkeypatch.setattr("relsift.plugins.patterns.classes.INDUCED", 6)
    rng, verbs, nouns = random.Random(0), ["fundou", "criou", "abriu"], ["casa", "rua", "vila"]
    corpus = corpus_of(
        stating([rng.choice(verbs), "a"] if n % 2 else ["na", rng.choice(nouns)], n % 2)
        for n in range(120)
    )
    proposals = GeneralPatterns(GeneralSettings(language="pt")).propose(corpus, None)
    assert set(verbs) in map(set, proposals.classes.values())
    assert set(words_like("{like:criou}", corpus, "pt")) == set(verbs)


def test_one_english_word_stands_for_its_neighbours():
    words = words_like("{like:Killed}", corpus_of([]), "en")
    assert words[0] == "killed" and "murdered" in words and len(words) <= 13
    assert words_like("{like:qzxv}", corpus_of([]), "en") == ["qzxv"]


def test_a_class_whose_words_are_not_listed_is_refused_with_some():
    with pytest.raises(BadPattern) as caught:
        TrieMatcher(["$1 {like:a} $2", "$1 x|{like:killed} $2"], {"{like:a}": ["a"]})
    assert caught.value.index == 1 and "murdered" in caught.value.remedy


def test_what_was_a_literal_still_is():
    for pattern in (r"$1 \{like:a} $2", "$1 {like:a|b} $2"):
        assert not names_in([pattern])
    corpus = corpus_of([stating(["{like:a}"], False), stating(["b}"], False)])
    found = TrieMatcher([r"$1 \{like:a} $2", "$1 {like:a|b} $2"])(corpus)
    assert found.toarray().tolist() == [[True, False], [False, True]]
    assert write(*parse("$1[{like:a,b}] x|{like:c} $2")) == "$1[{like:a,b}] x|{like:c} $2"


def test_an_unlisted_class_with_a_long_name_gets_a_short_remedy():
    with pytest.raises(BadPattern) as caught:
        TrieMatcher([f"$1 {{like:{','.join(english_vocabulary().commonest(900)[600:])}}} $2"])
    assert len(caught.value.remedy) < 1000
