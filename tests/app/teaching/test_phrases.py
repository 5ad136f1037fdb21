import pytest

from relsift.core import Sentence, corpus_of
from relsift.teaching.phrases import Phrase, phrase_for
from relsift.teaching.words import Thesaurus

SENTENCE = "It is based in Oslo , where he died and she was born"
TEXT = corpus_of([Sentence(SENTENCE.split())])


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("org:BasedIn", "$1 is based in $2"),
        ("born_in", "$1 was born in $2"),
        ("died in", "$1 died in $2"),
        ("WORKS_FOR", "$1 works for $2"),
        ("acquired", "$1 acquired $2"),
        ("owned_by", "$1 was owned by $2"),
        ("founder_of", "$1 is the founder of $2"),
        ("/film/film/director", "$2 is the director of $1"),
        ("राजधानी", "$2 is the राजधानी of $1"),
        ("has_capital", "$2 is the capital of $1"),
    ],
)
def test_a_name_suggests_a_phrase(name, phrase):
    assert phrase_for(name, TEXT, english=True) == phrase


@pytest.mark.parametrize(
    ("phrase", "tokens"),
    [
        ("$2's co-founder, $1", "$2 's co-founder , $1"),
        ("$2-based $1", "$2 - based $1"),
        ("$1 is a state-owned U.S. arm of $2", "$1 is a state - owned u.s. arm of $2"),
        ("$1 est l'auteur de $2", "$1 est l' auteur de $2"),
        ("$1 $2 की राजधानी है", "$1 $2 की राजधानी है"),
        ("$1出生于$2", "$1 出 生 于 $2"),
    ],
)
def test_a_phrase_is_cut_as_the_text_is(phrase, tokens):
    assert Phrase.of(phrase).tokens == tuple(tokens.split())


def test_a_word_is_widened_by_stem_family_and_likeness():
    thesaurus = Thesaurus(TEXT, "en")
    assert {"sponsors", "sponsoring"} <= thesaurus.triggers(["sponsored"]).forms
    assert {"buy", "acquisition"} <= thesaurus.triggers(["bought"]).forms
    assert "denounced" in thesaurus.triggers(["criticized"]).similar
    assert "public" not in thesaurus.triggers(["published"]).forms


def test_a_prefix_stands_only_for_words_that_are_wanted():
    thesaurus = Thesaurus(TEXT, "en")
    assert thesaurus.pattern_for(thesaurus.forms(["murder", "star"])).startswith("murder~|star|")
