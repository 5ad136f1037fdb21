import random
import re
from collections import defaultdict

import numpy as np
import pytest

from relsift.core import BadPattern, Mention, Relation, Sentence, Trees, corpus_of, sentences_of
from relsift.plugins.patterns import MixedSettings
from relsift.plugins.patterns.conditions import path_readings, paths_of
from relsift.plugins.patterns.explain import explain
from relsift.plugins.patterns.filling import TemplateFiller
from relsift.plugins.patterns.mixed import MixedMatcher, MixedPatterns
from relsift.plugins.patterns.templates import path_templates

CLASSES = {"{like:a}": ["a", "ab"]}
# Elements, with their regular expressions for a path such as "<s a >o b >o ".
WORD, ARC = r"[^ ]+ ", r"[<>][so] "
WORDS = {"a": "a ", "~b": "a?b ", "{like:a}": "ab? ", "{lowercase}": "[ab]+ ", r"\->": "-> "}
ARCS = {"<-": "<[so] ", "->": ">[so] ", "<-s": "<s ", "->o|<-o": "[<>]o "}
GAPS = {"**": "0,", "*": "1,4", "*{1}": "1", "*{0,1}": "0,1", "*{2,}": "2,"}

ADA = Sentence(
    ["Ada", "has", "founded", "a", "firm", ",", "Acme"],
    [Mention(0, 1, "PER"), Mention(6, 7, "ORG"), Mention(3, 5, "KIND")],
    candidates=[(0, 1)],
    heads=[3, 3, 0, 5, 3, 7, 5],
    deprels=["nsubj", "aux", "root", "det", "obj", "punct", "appos"],
)


def random_sentence(rng, longest=1):
    size = rng.randint(4, 9)
    order, heads = rng.sample(range(size), size), [0] * size
    for place, token in enumerate(order[1:], 1):
        heads[token] = rng.choice(order[max(0, place - 2) : place]) + 1
    spans = [(x, min(x + rng.randint(1, longest), size)) for x in rng.sample(range(size), 3)]
    return Sentence(
        rng.choices(["a", "b", "ab", "->"], k=size),
        [Mention(*span, rng.choice(["PER", "ORG"])) for span in spans],
        heads=heads,
        deprels=rng.choices("so", k=size),
    )


def spelled_path(sentence, source, target, before=None):
    """By depth-first search."""
    heads = sentence.heads
    for other in range(len(heads)):
        rises = heads[source] - 1 == other
        if other != before and (rises or heads[other] - 1 == source):
            arc = f"<{sentence.deprels[source]} " if rises else f">{sentence.deprels[other]} "
            if other == target:
                return arc
            if rest := spelled_path(sentence, other, target, source):
                return f"{arc}{sentence.forms[other]} {rest}"
    return None


def random_condition(rng):
    """Its text, and its expression. Each word or gap may have an arc before it, as may the end."""
    pieces, expression = [], ""
    for kind in [*rng.choices([WORDS, GAPS], k=rng.randint(0, 3)), None]:
        arc = rng.choice(list(ARCS)) if kind is not GAPS and rng.random() < 0.4 else None
        piece = kind and rng.choice(list(kind))
        pieces += filter(None, [arc, piece])
        if kind is GAPS:
            expression += f"({ARC}{WORD}){{{GAPS[piece]}}}"
        else:
            expression += ARCS.get(arc, ARC) + WORDS.get(piece, "")
    return " ".join(pieces), expression


def candidates_of(corpus):
    return [(each, *pair) for each in sentences_of(corpus) for pair in each.candidates]


def test_agrees_with_regular_expressions_on_paths_found_by_search():
    rng = random.Random(0)
    corpus = corpus_of(random_sentence(rng) for _ in range(80))
    conditions = [random_condition(rng) for _ in range(300)]
    expected = []
    for sentence, head, tail in candidates_of(corpus):
        first, second = sentence.mentions[head].start, sentence.mentions[tail].start
        path = spelled_path(sentence, first, second) if first < second else "the other order"
        expected.append([bool(re.fullmatch(expression, path)) for _, expression in conditions])
    matcher = MixedMatcher([f"{{path}} $1 {text} $2" for text, _ in conditions], CLASSES)
    found = matcher(corpus, corpus.gold)
    assert found.toarray().tolist() == expected
    assert found.nnz == sum(map(sum, expected)) > 2000


def test_agrees_with_explain_on_long_mentions_entities_and_both_parts():
    rng = random.Random(1)
    corpus = corpus_of(random_sentence(rng, longest=3) for _ in range(40))

    def pattern():
        first, second = rng.sample([rng.choice(["$1", "$1:PER", "$1[a]"]), "$2"], 2)
        middle = rng.choice([random_condition(rng)[0], "** <*> **", "<ORG>", "<- ** <PER> ->"])
        surface = rng.choice(["", "", "$1 && $2[b]", "$1 *{0,2} $2"])
        return rng.choice([f"{surface} {{path}} {first} {middle} {second}"] * 9 + ["$1 a $2"])

    patterns = [pattern() for _ in range(150)]
    expected = [
        [isinstance(explain(each, *candidate, CLASSES), list) for each in patterns]
        for candidate in candidates_of(corpus)
    ]
    found = MixedMatcher(patterns, CLASSES)(corpus, corpus.gold)
    assert found.toarray().tolist() == expected
    assert found.nnz == sum(map(sum, expected)) > 300


def test_a_filled_template_matches_the_candidates_that_filled_it():
    rng = random.Random(2)
    corpus = corpus_of(random_sentence(rng, longest=2) for _ in range(150))
    paths = paths_of(corpus, corpus.gold, np.arange(len(corpus.candidates)))
    class_of = [dict.fromkeys(CLASSES["{like:a}"], "{like:a}")]
    filler = TemplateFiller(paths.corpus, np.arange(len(paths.candidate)), class_of)
    for template in path_templates(typed=True, levels=1):
        fillings, fillers = filler.fill(template, path_readings), defaultdict(set)
        for pattern, row in zip(fillings.write(template), fillings.candidate, strict=True):
            fillers[f"{{path}} {pattern}"].add(paths.candidate[row])
        found = MixedMatcher(list(fillers), CLASSES)(corpus, corpus.gold).toarray()
        for own, column in zip(fillers.values(), found.T, strict=True):
            matched = set(np.flatnonzero(column))
            assert own <= matched if "ITEM" in template else own == matched, template
        assert fillers or re.search("7,|PREFIX", template), template


@pytest.mark.parametrize(
    ("pattern", "outcome"),
    [
        ("{path} $1 ** founded ** $2", [2]),
        ("{path} $1 <-nsubj founded ->obj firm ->appos $2", [2, 4]),
        ("{path} $1 <- -> -> $2", []),
        ("{path} $1:PER *{2} $2", []),
        ("{path} $1 found~ <KIND> $2", [2, 4]),
        ("$1 has ** $2 {path} $1 ** firm $2", [1, 4]),
        ("{path} $1 ** has ** $2", "the path is 'Ada <-nsubj founded ->obj firm ->appos Acme'"),
        ("{path} $1 *{0,1} $2", "the path is 'Ada <-nsubj founded ->obj firm ->appos Acme'"),
        ("{path} $1:ORG ** $2", "$1 is of type PER, not org"),
    ],
)
def test_words_length_and_labels(pattern, outcome):
    corpus = corpus_of([ADA])
    assert explain(pattern, ADA, 0, 1) == outcome
    assert MixedMatcher([pattern], {})(corpus, corpus.gold).nnz == isinstance(outcome, list)


def test_a_tree_without_labels_meets_bare_arrows_only():
    corpus = corpus_of([ADA])
    matcher = MixedMatcher(["{path} $1 <- founded ** $2", "{path} $1 <-nsubj founded ** $2"], {})
    assert matcher(corpus, Trees(corpus.gold.head)).toarray().tolist() == [[True, False]]


def test_a_path_too_long_to_write_out_meets_no_condition():
    spans = [Mention(0, 1), Mention(2, 3), Mention(499, 500)]
    long = Sentence(["a"] * 500, spans, None, [(0, 1), (0, 2), (1, 0)], heads=[*range(2, 501), 0])
    corpus = corpus_of([long])
    found = MixedMatcher(["{path} $1 && $2", "$1 && $2"], {})(corpus, corpus.gold)
    assert found.toarray().tolist() == [[True, True], [False, True], [True, True]]


def test_what_only_the_tree_tells_apart_is_proposed():
    def sentence(number, related):
        forms, heads = [f"p{number}", "saw", "met", f"q{number}"], [2, 0, 2, 3 if related else 2]
        relations = [Relation(0, 1, "R")] * related
        return Sentence(forms, [Mention(0, 1), Mention(3, 4)], relations, [(0, 1)], heads=heads)

    corpus = corpus_of(sentence(number, number % 2) for number in range(20))
    proposals = MixedPatterns(MixedSettings(classes=False)).propose(corpus, corpus.gold)
    exact = (proposals.matches.toarray() == corpus.labels.toarray()).all(axis=0)
    assert {proposals.patterns[column].split()[0] for column in np.flatnonzero(exact)} == {"{path}"}


@pytest.mark.parametrize(
    ("pattern", "said"),
    [
        ("$1 ** $2 {path}", "out of place"),
        ("{path} $1 {path} $2", "out of place"),
        ("{path} in $1 ** $2", "not a path"),
        ("{path} $1 ->obj|of $2", "arc and a word"),
        ("{path} $1 of", "once each"),
        ("$1 <- of -> $2", "graph"),
    ],
)
def test_a_bad_condition_is_named(pattern, said):
    with pytest.raises(BadPattern) as caught:
        MixedMatcher(["$1 $2", "{path} $1 $2", pattern], {})
    assert caught.value.index == 2 and said in caught.value.problem
