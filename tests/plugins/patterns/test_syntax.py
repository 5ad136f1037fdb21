import random
import time
from contextlib import suppress

import pytest

from relsift.core import BadPattern, Mention, Sentence, corpus_of
from relsift.core.model.classes import names_in
from relsift.plugins.patterns.conditions import path_readings
from relsift.plugins.patterns.explain import explain
from relsift.plugins.patterns.matcher import TrieMatcher
from relsift.plugins.patterns.mixed import MixedMatcher
from relsift.plugins.patterns.recipe import GraphMatcher
from relsift.plugins.patterns.segments import readings
from relsift.plugins.patterns.syntax import (
    Entity,
    Malformed,
    Variable,
    Word,
    parse,
    types_in,
    write,
)

BITS = [*"\\\\[]{}<>|~*$:,-&= a1É\t\n\u2028", "$1", "$2", "\\u00", "{end}", "{start}", "{year}"]
BITS += ["*{2,", "&&", "->", "<-", "\\e", " ", " "]


@pytest.mark.parametrize(
    "pattern",
    [
        "$1 , * $2 who",
        "$1:per ** found~ *{0,2} $2:org[{start} university of]",
        "{start} $2 , <loc> <*> *{3} in|at|{year} ~ing ~x~ *{5,} $1 {end}",
        "$1[inc.] && of $2",
        "$1 <- founded -> $2",
        r"\'s $1:a\sb \* \$1 \\ \e \u2028 $2[\]]",
    ],
)
def test_patterns_are_written_as_they_are_read(pattern):
    assert write(*parse(pattern)) == pattern


def test_any_text_survives_as_a_word_or_a_type():
    rng = random.Random(0)
    for _ in range(3000):
        text = "".join(rng.choices(BITS, k=rng.randint(1, 3))).lower()
        word = Word(text, rng.random() < 0.3, rng.random() < 0.3)
        elements = word, Variable(1, text, (word,)), Entity(text), Variable(2)
        assert parse(write(*elements)) == elements


def test_random_text_is_matched_or_refused_with_a_remedy():
    rng = random.Random(1)
    sentence = Sentence(["a", "1", "a", "é"], [Mention(0, 1), Mention(2, 3)], candidates=[(0, 1)])
    corpus, accepted = corpus_of([sentence]), []
    for _ in range(6000):
        noise = ["".join(rng.choices(BITS, k=rng.randint(0, 3))) for _ in range(3)]
        pattern = rng.choice(["{} $1 {} $2 {}", "$1{}{} $2{}", "$1[{}] {} $2{}"]).format(*noise)
        for matcher in (GraphMatcher, TrieMatcher):
            try:
                matcher([pattern])
            except BadPattern as error:
                assert error.remedy
            else:
                assert parse(write(*parse(pattern))) == parse(pattern)
                accepted += [pattern] * (matcher is TrieMatcher)
    expected = [isinstance(explain(pattern, sentence, 0, 1), list) for pattern in accepted]
    assert TrieMatcher(accepted)(corpus).toarray()[0].tolist() == expected
    assert len(accepted) > 500 and any(expected)


@pytest.mark.parametrize(
    ("pattern", "outcome"),
    [
        ("dr. $1 , ** found~ $2[acme]", [0, 2, 8, 9]),
        ("$2 ** $1", "the pattern has $2 first, but in the sentence $1 comes first"),
        ("$1:ORG ** $2", "$1 is of type PER, not org"),
        ("$1 , * founded $2", "'founded' is wanted where the sentence has 'very rich man ,'"),
        ("$1 , * $2", "', founded' is left over beyond '*'"),
        ("$1 $2", "the pattern has nothing where the sentence has ', a very"),
        ("mr. $1 ** $2", "before the arguments, reading leftward, 'mr.' is wanted"),
        ("$1 ** $2 in", "after the arguments, 'in' is wanted where the sentence has nothing more"),
        ("$1 ** $2[inc.]", "in $2, 'inc.' is wanted where the sentence has 'Acme'"),
    ],
)
def test_explanations(pattern, outcome):
    forms = ["Dr.", "Ada", ",", "a", "very", "rich", "man", ",", "founded", "Acme"]
    found = explain(pattern, Sentence(forms, [Mention(1, 2, "PER"), Mention(9, 10, "ORG")]), 0, 1)
    assert found == outcome if isinstance(outcome, list) else outcome in found


@pytest.mark.parametrize(
    "piece", ["$1[ ", "$2:a[b ", "{like:", "~", "a|", "\\", "<a", "$1:", "->|"]
)
@pytest.mark.parametrize("end", ["", "]x"])
def test_a_long_pattern_is_read_in_linear_time(piece, end):
    started = time.process_time()
    pattern = f"$1 {piece * 3000}{end} $2"
    for read in (readings, path_readings):
        with suppress(Malformed):
            read(pattern)
    types_in([pattern]), names_in([pattern])
    assert time.process_time() - started < 0.5


def test_random_conditions_are_matched_or_refused_with_a_remedy():
    rng, bits = random.Random(2), [*BITS, "{path}", "->s", "<-|", "**", "*{0}", "*{499}", "\0"]
    spans = [Mention(0, 1), Mention(2, 3)]
    sentence = Sentence([*"a1a"], spans, None, [(0, 1)], heads=[2, 0, 2], deprels=[*"sss"])
    corpus, accepted = corpus_of([sentence]), []
    for _ in range(2000):
        noise = ["".join(rng.choices(bits, k=rng.randint(0, 2))) for _ in range(3)]
        frame = rng.choice(["{{path}} $1 {} {} {} $2", "$1 {} ** $2 {{path}} $1{} {} $2"])
        try:
            outcome = explain(pattern := frame.format(*noise), sentence, 0, 1)
        except Malformed as error:
            assert error.remedy
        else:
            accepted += [(pattern, isinstance(outcome, list))] * ("** $2 {" not in pattern)
    patterns, expected = map(list, zip(*accepted, strict=True))
    assert MixedMatcher(patterns, {})(corpus, corpus.gold).toarray()[0].tolist() == expected
    assert len(accepted) > 300 and any(expected)
