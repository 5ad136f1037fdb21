import random
from collections import defaultdict
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import csc_array, csr_array

from relsift.core import Evidence, Mention, Proposals, Relation, Sentence, corpus_of
from relsift.core.model.firing import fire
from relsift.plugins.patterns import GeneralSettings
from relsift.plugins.patterns.general import GeneralPatterns
from relsift.plugins.patterns.matcher import TrieMatcher
from relsift.plugins.patterns.wording import SurfaceWording
from relsift.plugins.scorers import RulesSettings, summary, twins
from relsift.plugins.scorers.summary import RulesScorer, summarise
from relsift.plugins.scorers.twins import Shortlist


def stated(*wordings):
    """From (words, relation or None, how often), each time about new entities."""
    rows = [(words.split(), name) for words, name, count in wordings for _ in range(count)]
    return corpus_of(
        Sentence(
            [f"{n}", *words, f"{n}{n}"],
            [Mention(0, 1), Mention(len(words) + 1, len(words) + 2)],
            [Relation(0, 1, name)] * bool(name),
            [(0, 1)],
        )
        for n, (words, name) in enumerate(rows, 10_000)
    )


def evidence(corpus, **settings):
    settings = GeneralSettings(**{"argument_words": False, "classes": False} | settings)
    proposals = GeneralPatterns(settings).propose(corpus, None)
    return proposals, Evidence(corpus, proposals.matches)


def listed(rules):
    return list(zip(rules.relation.tolist(), rules.pattern, strict=True))


FIRMS = stated(
    ("founded", "founder", 30),
    ("established", "founder", 12),
    ("started", "founder", 9),
    (", the founder of", "founder", 10),
    ("joined", "employee", 20),
    ("visited", None, 40),
    ("left", None, 40),
    (", the rival of", None, 30),
)


def test_twins_are_merged_and_each_rule_adds_something():
    rules = summarise(*evidence(FIRMS))
    assert listed(rules) == [
        ("founder", "$1 founded|established|started $2"),
        ("founder", "$1 , the founder of $2"),
        ("employee", "$1 joined $2"),
    ]
    assert rules.support.tolist() == [51, 10, 20] and rules.precision.tolist() == [1, 1, 1]
    assert rules.weight[2] == round(20 / 21, 4) and "] joined [$2" in rules.example[2]
    assert listed(summarise(*evidence(FIRMS), most=1)) == listed(rules)[::2]


def test_a_rule_has_a_dozen_words_at_most():
    verbs = [(f"v{number}", "R", 9) for number in range(30)]
    others = [(f"v{number}x", None, 20) for number in range(30)]
    rules = summarise(*evidence(stated(*verbs, *others)))
    assert [pattern.count("|") + 1 for pattern in rules.pattern] == [12, 12, 6]


def test_a_veto_stops_a_relation_and_the_best_rule_gives_the_score():
    fillers = [f"w{number}" for number in range(60)]
    corpus = stated(
        *(
            (f"{a} {b} founded {b} {a}", "R", 1)
            for a, b in zip(fillers, fillers[::-1], strict=True)
        ),
        *((f"{a} never founded {a}x {a}", None, 1) for a in fillers[:20]),
        *((f"{a} {a}y visited {a}y {a}", None, 3) for a in fillers),
    )
    proposals, train = evidence(corpus, min_support=3)
    scorer = RulesScorer(RulesSettings())
    weights = scorer.fit(proposals, train, train, 0)
    rules = weights.rules
    assert listed(rules) == [("R", "$1 ** founded ** $2"), ("R", "$1 ** never ** $2")]
    assert rules.weight.tolist() == [round(60 / 61, 4), -1] and rules.precision[0] == 0.75
    new = stated(("once founded", None, 1), ("never founded", None, 1), ("never", None, 1))
    fired = fire(TrieMatcher(list(rules.pattern))(new), np.arange(2), rules, new)
    assert scorer.score(fired, weights).toarray().ravel().tolist() == [rules.weight[0], 0, 0]
    assert (summarise(proposals, train, most_vetoes=0).weight > 0).all()


@pytest.mark.parametrize("examples", [1, 2, 5])
@pytest.mark.parametrize("weight", [1.0, 0.05])
def test_a_handful_of_examples_of_any_weight_gives_a_rule(examples, weight):
    corpus = stated(("founded", "R", examples), ("visited", None, 30), ("left the", None, 30))
    weighed = {
        name: replace(table, weight=np.full(len(table), weight))
        for name, table in (("candidates", corpus.candidates), ("relations", corpus.relations))
    }
    rules = summarise(*evidence(replace(corpus, **weighed), min_support=1))
    assert listed(rules) == [("R", "$1 founded $2")]


def test_unjudged_and_faint_labels_count_as_much_as_their_weight():
    corpus = stated(("founded", "R", 10), ("runs", "R", 10), ("runs", None, 90), ("saw", None, 90))

    def rules_with(weight):
        weights = np.r_[np.ones(20), np.full(90, weight), np.ones(90)]
        weighed = replace(corpus, candidates=replace(corpus.candidates, weight=weights))
        rules = summarise(*evidence(weighed, language="xx"))
        return dict(zip(rules.pattern, rules.precision, strict=True))

    assert rules_with(1.0) == {"$1 founded $2": 1}
    assert rules_with(0.0) == {"$1 founded|runs $2": 1}
    assert rules_with(1 / 45) == {"$1 founded|runs $2": round(20 / 22, 4)}


def test_no_examples_give_no_rules():
    proposals, train = evidence(FIRMS)
    unjudged = replace(FIRMS.relations, weight=np.zeros(len(FIRMS.relations)))
    assert not len(
        summarise(proposals, Evidence(replace(FIRMS, relations=unjudged), train.matches))
    )


def test_a_sample_stands_for_all_candidates(monkeypatch):
    monkeypatch.setattr(summary, "OTHERS", 400)
    corpus = stated(("founded", "R", 600), ("founded", None, 300), ("saw", None, 2700))
    assert summarise(*evidence(corpus)).precision.tolist() == [pytest.approx(2 / 3, abs=0.07)]


def test_a_person_would_rather_write_a_word_than_an_ending_a_name_or_nothing():
    oddness = SurfaceWording(corpus_of([Sentence(["Ada", "founded"])])).oddness
    plainest_first = [
        "$1 founded $2",
        "$1 ** founded ** $2",
        "$1 found~ $2",
        "$1 ~ed $2",
        "$1 ** $2",
    ]
    assert all(np.diff(list(map(oddness, plainest_first))) > 0)
    assert oddness("$1[ada] ** $2") > oddness("$1[firm] ** $2") + 5


def test_a_stem_is_spelled_out_and_takes_in_its_words():
    wording = SurfaceWording(corpus_of([Sentence(["founded", "founder", "fou", "set"])]))
    words = "founded", "foun~", "set", "found~"
    assert wording.merge([f"$1 {word} $2" for word in words]) == "$1 founde~|set $2"


def test_merged_twins_match_just_where_one_of_them_does():
    rng, words = (
        random.Random(0),
        ["of", "founded", "founder", "*", "'s", "a|b", "]", "[", "$1", "<", ">", "="],
    )
    spans = [Mention(2, 4, "A B"), Mention(6, 8, "C")]
    corpus = corpus_of(
        Sentence(rng.choices(words, k=10), spans, [Relation(0, 1, "R")]) for _ in range(80)
    )
    proposals, _ = evidence(corpus, argument_words=True)
    frames, wording = defaultdict(list), proposals.wording
    for column, pattern in enumerate(proposals.patterns):
        for frame, _ in wording.frames(pattern):
            frames[frame].append(column)
    groups = [columns for columns in frames.values() if len(columns) > 1]
    merged = [wording.merge([proposals.patterns[column] for column in each]) for each in groups]
    matches = proposals.matches.toarray()
    expected = np.column_stack([matches[:, columns].any(axis=1) for columns in groups])
    assert len(groups) > 100 and (TrieMatcher(merged)(corpus).toarray() == expected).all()


@pytest.mark.parametrize("seed", range(30))
def test_the_best_rule_is_that_of_brute_force_where_twins_do_not_overlap(seed):
    rng, words = np.random.default_rng(seed), "abcdef"
    frames = "$1 {} $2", "$2 {} $1", "$1 ** {} $2"
    patterns = [frame.format(word) for frame in frames for word in words]
    matches = np.hstack([rng.integers(9, size=(80, 1)) == np.arange(6) for _ in frames])
    value, wording = rng.normal(0.2, 1, 80), SurfaceWording(corpus_of([Sentence(["a"])]))
    proposals = Proposals(patterns, csr_array((18, 1)), 18, wording=wording)

    def gain(columns):
        oddness = wording.oddness(patterns[columns[0]])
        costs = len(columns) * (twins.COST + twins.ODD_COST * oddness)
        return value[matches[:, columns].any(axis=1)].sum() * twins.KEPT**oddness - costs

    subsets = [
        x for at in (0, 6, 12) for n in range(6) for x in combinations(range(at, at + 6), n + 1)
    ]
    best = max(subsets, key=gain)
    rule = Shortlist(proposals, csc_array(matches, dtype=np.float32), np.ones(18)).best(value, 1)
    assert tuple(sorted(rule.twins)) == best and rule.gain == pytest.approx(gain(best), abs=1e-4)
    assert rule.rows.tolist() == np.flatnonzero(matches[:, best].any(axis=1)).tolist()
