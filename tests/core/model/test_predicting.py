import random
import time
from dataclasses import replace

import numpy as np
import pytest

from relsift.core import Mention, Rules, Sentence, Symbols, Weights, corpus_of, installed
from relsift.core.data.columns import strings
from relsift.core.model import firing, model
from relsift.core.model.model import Model
from relsift.core.run.preparer import Preparer
from relsift.core.run.stages import Stage
from relsift.plugins.patterns.matcher import TrieMatcher

PATTERNS = ["$1 && $2", "$1 ** born ** $2", "$2 * $1", "$1:PER *{0,2} $2", "$1 ** in $2", "$1 $2"]
CELLS = ["", "PER>ORG", "PER>LOC | ORG>LOC", "ENTITY>ORG"]


def documents(seed, types=("PER", "ORG", "LOC", "DRUG", "ENTITY"), count=90):
    rng = random.Random(seed)

    def sentence(number):
        forms = rng.choices(["was", "born", "in", "not", "met"], k=7)
        starts, entities = sorted(rng.sample(range(7), 3)), rng.choices(range(4), k=3)
        mentions = [
            Mention(start, start + 1, rng.choice(types), f"name {entity}")
            for start, entity in zip(starts, entities, strict=True)
        ]
        return Sentence(forms, mentions, document=number // 9, clusters=entities)

    return corpus_of(map(sentence, range(count)))


def model_of(seed, cells=CELLS, count=14, **decisions):
    rng, zeros = random.Random(seed), np.zeros(count)
    relation, pattern, types = (rng.choices(x, k=count) for x in ("rs", PATTERNS, cells))
    weight = np.array([round(rng.uniform(0.02, 0.5), 4) for _ in range(count)])
    rules = Rules(Symbols.of(relation), strings(pattern), strings(types), weight, *[zeros] * 3)
    names = {"status": "cues", "pattern": "general", "scorer": "precision"}
    status, *choices = (installed().choose(group, {"name": x}) for group, x in names.items())
    return Model(Preparer({"status": Stage(status)}), *choices, Weights(rules, **decisions))


def fired_by_brute_force(rules, corpus):
    def fits(cell, *types):
        pairs = [pair.split(">") for pair in cell.split(" | ") if pair]
        alike = (zip(pair, types, strict=True) for pair in pairs)
        return not pairs or any(all(a == b or "ENTITY" in (a, b) for a, b in x) for x in alike)

    types, pairs = corpus.mentions.type, corpus.candidates
    typed = zip(types[pairs.head].tolist(), types[pairs.tail].tolist(), strict=True)
    fitting = [[fits(cell, *pair) for cell in rules.types] for pair in typed]
    return (TrieMatcher(rules.pattern)(corpus).toarray() & fitting).tolist()


@pytest.mark.parametrize("cells", [CELLS, CELLS[1:3]])  # With the latter, many fit no rule.
@pytest.mark.parametrize("further_types", [0, 30])
def test_rules_fire_alike_compiled_with_their_types_and_in_chunks(
    cells, further_types, monkeypatch
):
    types = ["PER", "ORG", "LOC", "ENTITY"] * 5 + [f"T{n}" for n in range(further_types)]
    corpus, compiled = documents(0, types), model_of(0, cells)
    rules, patterns = compiled.weights.rules, Symbols.of(compiled.weights.rules.pattern)
    expected = fired_by_brute_force(rules, corpus)
    assert compiled.fire(corpus, None).toarray().tolist() == expected and np.sum(expected) > 50
    matches = TrieMatcher(patterns.names)(corpus)
    for at_once in (firing.MATCHES_AT_ONCE, 50):
        monkeypatch.setattr(firing, "MATCHES_AT_ONCE", at_once)
        assert firing.fire(matches, patterns.ids, rules, corpus).toarray().tolist() == expected
        assert firing.column_counts(matches).tolist() == matches.sum(axis=0).tolist()


def test_only_the_pairs_of_types_that_occur_are_tested():
    corpus = documents(0, [f"T{n}" for n in range(10**5)], count=300)
    started = time.process_time()
    assert not firing.fitting("PER>ORG", corpus).any()
    assert time.process_time() - started < 0.5


@pytest.mark.parametrize("seed", range(6))
def test_dropping_what_cannot_reach_a_threshold_changes_no_finding(seed, monkeypatch):
    corpus = documents(seed)
    thresholds = {"threshold": (0.05, 0.45, 0.7)[seed % 3], "thresholds": {"s": 0.6}}
    chosen = replace(model_of(seed, exclusive=seed > 2, **thresholds), any_status=seed % 2 == 0)

    def reported():
        findings = chosen.predict(corpus, None)
        return [
            (x.candidate.tolist(), x.relation.tolist(), x.score.tolist(), [*x.filled("status")])
            for x in (findings.predictions, findings.unstated)
        ]

    sifted = reported()
    monkeypatch.setattr(model, "may_reach", lambda found, *_: np.ones(len(found), bool))
    assert sifted == reported() and sifted[0][0]
