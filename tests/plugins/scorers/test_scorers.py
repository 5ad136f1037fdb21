import random
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from relsift.core import Evidence, Mention, Relation, Rules, Sentence, Symbols, Weights, corpus_of
from relsift.core.data.columns import strings
from relsift.core.data.trees import chain
from relsift.core.model.firing import are_correct, fire, predictions_of
from relsift.plugins.patterns import GeneralSettings, RecipeSettings
from relsift.plugins.patterns.general import GeneralPatterns
from relsift.plugins.patterns.matcher import TrieMatcher
from relsift.plugins.patterns.recipe import SurfacePatterns
from relsift.plugins.scorers import PrecisionSettings, WeightedSettings, descent
from relsift.plugins.scorers.intercepts import base_rates
from relsift.plugins.scorers.odds import calibration, probabilities
from relsift.plugins.scorers.precision import PrecisionScorer
from relsift.plugins.scorers.weighted import WeightedScorer

PHRASES = {  # the relation, and how often it holds
    "founded": ("founder", 1.0),
    "later founded": ("founder", 1.0),
    "never founded": ("founder", 0.0),
    "later left": ("founder", 0.0),
    "joined": ("employee", 1.0),
    "was at": ("employee", 0.7),
    "visited": ("employee", 0.2),
}


def sentence(head, phrase, tail, relations, types=("PER", "ORG")):
    forms = [head, *phrase.split(), tail]
    mentions = [Mention(0, 1, types[0]), Mention(len(forms) - 1, len(forms), types[1])]
    return Sentence(forms, mentions, [Relation(0, 1, relation) for relation in relations])


def sample(seed, count=1500):
    rng = random.Random(seed)
    return corpus_of(
        sentence(f"p{rng.random()}", phrase, f"o{rng.random()}", [name] * (rng.random() < chance))
        for phrase, (name, chance) in rng.choices(list(PHRASES.items()), k=count)
    )


def fit(scorer, patterns, train, dev, seed=0):
    proposals = patterns.propose(train, chain(train.sentences.length))
    match = patterns.compile(proposals.patterns)
    return scorer.fit(
        proposals, *(Evidence(each, match(each, None)) for each in (train, dev)), seed
    )


def weigh(train, dev, seed=0, argument_words=False, **settings):
    patterns = GeneralPatterns(GeneralSettings(argument_words=argument_words, classes=False))
    return fit(WeightedScorer(WeightedSettings(**settings)), patterns, train, dev, seed)


def predict(weights, corpus, threshold=None):
    rules = weights.rules
    fired = fire(TrieMatcher(rules.pattern)(corpus), np.arange(len(rules)), rules, corpus)
    found = predictions_of(probabilities(fired, weights), rules.relation.names, weights.exclusive)
    return found[found.score >= (weights.threshold if threshold is None else threshold)]


def weights_of(relations, weight, **decisions):
    blank, zeros = strings([""] * len(weight)), np.zeros(len(weight))
    rules = Rules(Symbols.of(relations), blank, blank, np.array(weight), zeros, zeros, blank)
    return Weights(rules, **decisions)


def test_the_recipe_weighs_by_precision_on_fitting_types():
    rows = [("founded", ["founder"])] * 4 + [("left", ["founder"])] * 4 + [("left", [])] * 12
    rows += [("began", ["founder"])] * 3
    sentences = [sentence(f"p{n}", verb, "Acme", labels) for n, (verb, labels) in enumerate(rows)]
    corpus = corpus_of([*sentences, sentence("Rome", "founded", "Acme", [], ("LOC", "ORG"))])
    dev = corpus.take(np.r_[0, 8:12])
    patterns = SurfacePatterns(RecipeSettings())
    weights = fit(PrecisionScorer(PrecisionSettings()), patterns, corpus, dev)
    rules = weights.rules
    assert rules.pattern.tolist() == ["$1 founded $2", "$1 left $2"]
    assert (rules.weight.tolist(), rules.support.tolist()) == ([1, 0.25], [4, 4])
    assert (rules.types[0], rules.example[1]) == ("PER>ORG", "[$1 p4] left [$2 Acme]")
    assert (weights.threshold, weights.kept.tolist(), weights.exclusive) == (1, [True, False], True)
    assert fit(PrecisionScorer(PrecisionSettings(0.25)), patterns, corpus, dev).kept.all()


def test_the_recipe_scores_a_relation_by_its_best_rule():
    fired = csr_array(np.array([[1, 1, 1], [1, 0, 0], [0, 0, 0]], bool))
    scores = PrecisionScorer(PrecisionSettings()).score(fired, weights_of("RRS", [0.2, 0.9, 0.5]))
    assert scores.toarray().tolist() == [[0.9, 0.5], [0.2, 0], [0, 0]]


@pytest.fixture(scope="module")
def learned():
    return weigh(sample(0), sample(1))


def test_scores_are_calibrated(learned):
    corpus = corpus_of(sentence("p0", phrase, "o0", []) for phrase in PHRASES)
    found = predict(learned, corpus, threshold=0)
    scores = dict(
        zip(zip(found.candidate, found.relation.tolist(), strict=True), found.score, strict=True)
    )
    for index, (relation, chance) in enumerate(PHRASES.values()):
        assert scores.get((2 * index, relation), 0) == pytest.approx(chance, abs=0.15)


def test_a_veto_is_learned_and_telling_rules_come_first(learned):
    rules = learned.rules
    never = np.array(["never" in pattern for pattern in rules.pattern])
    assert rules.weight[never & (rules.relation.encode(["founder"]) == 0)].max() < 0
    assert rules.weight[0] > 0 and rules.precision[0] > 0.9 and "[$1 " in rules.example[0]


def test_the_seed_alone_decides_the_weights(learned):
    assert weigh(sample(0), sample(1)).rules.weight.tolist() == learned.rules.weight.tolist()
    assert weigh(sample(0), sample(1), 1).rules.weight.tolist() != learned.rules.weight.tolist()


@pytest.mark.parametrize("most", [1, 5])
def test_max_patterns_bounds_the_rows(most):
    assert 0 < len(weigh(sample(0, 400), sample(1, 400), max_patterns=most).rules) <= most


def test_precision_gives_the_most_recall_at_it():
    dev, recalls = sample(1), []
    for wanted in (0.99, 0.85, 0.6):
        correct = are_correct(predict(weigh(sample(0), dev, precision=wanted), dev), dev)
        assert correct.mean() >= wanted
        recalls.append(correct.sum() / len(dev.relations))
    assert recalls[0] < recalls[1] < recalls[2] == 1


def test_a_precision_out_of_reach_is_reported(caplog):
    dev = corpus_of(sentence("A", "founded", "B", ["founder"] * (n % 2)) for n in range(10))
    assert len(predict(weigh(sample(0, 400), dev, precision=0.9), dev)) == 10
    assert "the best is 0.500" in caplog.text


@pytest.mark.parametrize("dev", [[], [sentence("A", "met", "B", [])]])
def test_a_tiny_corpus_with_no_negatives_and_no_usable_dev(dev):
    rows = [("founded", "founder"), ("joined", "employee")] * 3
    train = corpus_of(
        replace(sentence(f"p{n}", verb, "Acme", [relation]), candidates=[(0, 1)])
        for n, (verb, relation) in enumerate(rows)
    )
    found = predict(weigh(train, corpus_of(dev)), train)
    assert found.relation.tolist() == [relation for _, relation in rows]


def test_relations_that_go_together_do_not_compete():
    rows = [("capital of", ["capital", "in"]), ("town in", ["in"]), ("far from", [])] * 30
    corpus = corpus_of(
        sentence(f"a{n}", phrase, "B", labels) for n, (phrase, labels) in enumerate(rows)
    )
    weights = weigh(corpus, corpus)
    assert not weights.exclusive
    assert are_correct(predict(weights, corpus), corpus).tolist() == [True] * 90


@pytest.mark.parametrize("names_carry_over", [True, False])
def test_under_distant_supervision_dev_decides_on_argument_words(names_carry_over):
    def split(seed, telling):
        rng, sentences = random.Random(seed), []
        for n in range(400):
            holds = rng.random() < 0.5
            phrase = "joined" if holds == (rng.random() < 0.8) else "met"
            tail = "Acme" if holds == telling else "Zenith"
            sentences.append(sentence(f"p{seed}{n}", phrase, tail, ["employee"] * holds))
        return replace(corpus_of(sentences), distant=True)

    weights = weigh(split(0, True), split(1, names_carry_over), argument_words=True)
    assert any("[acme" in pattern for pattern in weights.rules.pattern) == names_carry_over


def test_probabilities_compete_need_a_reason_and_survive_huge_weights():
    fired = csr_array(np.array([[1, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]], bool))
    weights = weights_of("RSRS", [np.log(2), np.log(3), -0.1, 1e9], intercepts={"S": np.log(2)})
    apart = probabilities(fired, weights).toarray()
    assert apart == pytest.approx(np.array([[2 / 3, 6 / 7], [0, 0], [0, 1]]))
    together = probabilities(
        fired, replace(weights, exclusive=True, intercepts=base_rates(weights.intercepts))
    ).toarray()
    assert together == pytest.approx(np.array([[2 / 9, 6 / 9], [0, 0], [0, 1]]))


def test_other_relations_rows_that_do_not_fire_change_no_score():
    decisions = {"exclusive": True, "intercepts": base_rates({"R": -1.0, "S": 0.5})}
    scores = [
        probabilities(csr_array([[True, False]]), weights_of(relations, [2.0, 1.0], **decisions))
        for relations in ("RS", "RR", ["R", "added by hand"])
    ]
    expected = np.e / (1 + np.e + np.exp(0.5))
    assert [each[0, 0] for each in scores] == pytest.approx([expected] * 3)


@pytest.mark.parametrize("exclusive", [True, False])
def test_calibration_recovers_a_planted_scale_and_shift(exclusive):
    rng, logits = np.random.default_rng(0), np.linspace(-6, 6, 7)
    rule = rng.integers(7, size=6000)
    holds = rng.random(6000) < 1 / (1 + np.exp(-(0.4 * logits[rule] - 1)))
    rows = (
        replace(sentence("A", "x", "B", "R" * int(each)), candidates=[(0, 1)]) for each in holds
    )
    weights = weights_of(
        "R" * 7, logits, exclusive=exclusive, intercepts={"R": np.log(0.5) * exclusive}
    )
    found = calibration(csr_array(np.eye(7, dtype=bool)[rule]), weights, corpus_of(rows))
    assert found == pytest.approx((0.4, -1), abs=0.07)


@pytest.mark.parametrize("exclusive", [True, False])
def test_descent_agrees_with_dense_adagrad(exclusive):
    rng = np.random.default_rng(0)
    matches, targets = (
        rng.random((40, 6)) < 0.5,
        np.eye(3, 2, dtype=np.float32)[rng.integers(3, size=40)],
    )
    task = descent.Task(
        csr_array(matches), targets, rng.choice([0, 0.5, 1], (40, 2)).astype(np.float32), exclusive
    )
    terms = descent.Terms(
        *np.nonzero(np.ones((6, 2))), np.zeros(12, np.float32), np.ones(12, np.float32)
    )
    intercepts = np.zeros(2, np.float32)
    descent.descend(task, terms, intercepts, 0.1, np.random.default_rng(1))

    rng, (weight, squares), history = np.random.default_rng(1), np.zeros((2, 7, 2)), []
    for _ in range(descent.EPOCHS):
        order, state = rng.permutation(40), int(rng.integers(1 << 62))
        for row in order:
            active = np.r_[np.zeros(6), 1]  # The last is the intercept.
            for pattern in np.flatnonzero(matches[row]):
                state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
                active[pattern] = state / 2**64 >= descent.DROPOUT
            odds = np.exp(active[:6] @ weight[:6] / (1 - descent.DROPOUT) + weight[6])
            error = odds / (1 + (odds.sum() if exclusive else odds)) - targets[row]
            gradient = np.outer(active, task.votes[row] * error)
            squares += gradient**2
            weight -= 0.1 * gradient / np.sqrt(1 + squares)
        history.append(weight.flatten())
    assert np.r_[terms.weight, intercepts] == pytest.approx(np.mean(history[1:], axis=0), abs=1e-4)


@pytest.mark.parametrize(
    "settings", [{"max_patterns": 0}, {"precision": 90}, {"precision": 0.9, "threshold": 0.5}]
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        WeightedSettings(**settings)
