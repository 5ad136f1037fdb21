import random
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from relsift.core import UserError
from relsift.core.data.entity_types import BUILT_IN
from relsift.plugins.annotators.entities import features
from relsift.plugins.annotators.entities.decoding import best_tags
from relsift.plugins.annotators.entities.finder import EntityFinder
from relsift.plugins.annotators.entities.recogniser import (
    NEW_TYPE_COST,
    PLACES,
    SHIPPED,
    Recogniser,
)
from relsift.plugins.annotators.settings import EntitySettings
from relsift.plugins.shared import english
from relsift.plugins.shared.linear import MAX_CLASSES, Classifier


def found(finder, corpus):
    mentions = finder.annotate(corpus).mentions
    return dict(zip(mentions.name.tolist(), mentions.type.tolist(), strict=True))


@pytest.mark.parametrize("seed", range(12))
def test_viterbi_finds_the_best_sequence_of_whole_names(seed):
    letters, whole = "oBILUbilu", re.compile("(o|BI*L|U|bi*l|u)*")
    scores = np.random.default_rng(seed).normal(size=(1 + seed % 4, 9)).astype(np.float32)
    sequences = product(range(9), repeat=len(scores))
    valid = [tags for tags in sequences if whole.fullmatch("".join(letters[t] for t in tags))]
    tags = np.empty(len(scores), np.int32)
    best_tags(scores, np.array([0, len(scores)]), tags)
    assert tuple(tags) == max(valid, key=lambda each: scores[range(len(scores)), each].sum())


def plain_scores(model, traits, sentences, tags):
    """[tokens, tags]: the weights of all templates, added up."""
    rows, places = [], np.empty(len(features.TEMPLATES), np.uint64)
    for words in sentences:
        laid = features.lay_out(traits, words)
        for token in range(len(words)):
            features.locate(laid, token, features.TEMPLATES, len(model.weights), places)
            rows.append(model.weights[places.astype(int)[:, None] + np.arange(tags)].sum(axis=0))
    return model.scale * np.array(rows)


@pytest.mark.parametrize(
    ("types", "has_shipped", "has_own"),
    [
        (BUILT_IN, True, False),
        (["place", "drug"], True, True),
        ([f"type{n}" for n in range(64)], True, True),
        (["drug"], False, True),
    ],
)
def test_weighing_each_word_once_gives_the_sum_of_all_templates(types, has_shipped, has_own):
    chance, tags = np.random.default_rng(0), 1 + 4 * len(types)
    traits = features.describe(["Ada", "was", "born", "in", "Oslo", "1815", ".", "中", "Xq"], {})
    sentences = [chance.integers(9, size=size, dtype=np.int32) for size in (1, 2, 3, 12, 1, 7)]
    own = Classifier(types, chance.integers(-127, 128, PLACES + MAX_CLASSES, np.int8), 0.01)
    expected = plain_scores(own, traits, sentences, tags) * has_own
    if has_shipped:
        shipped = plain_scores(Classifier.load(SHIPPED), traits, sentences, 1 + 4 * len(BUILT_IN))
        by_type = dict(zip(BUILT_IN, np.hsplit(shipped[:, 1:], len(BUILT_IN)), strict=True))
        new = np.repeat(shipped.max(axis=1, keepdims=True) - NEW_TYPE_COST, 4, axis=1)
        expected += np.hstack([shipped[:, :1], *(by_type.get(name, new) for name in types)])

    starts = Recogniser.english(types).shipped if has_shipped else None
    scores_of = Recogniser(types, starts, own if has_own else None)._scorer(traits)
    scores = scores_of(np.concatenate(sentences), np.cumsum([0, *map(len, sentences)]))
    assert np.allclose(scores, expected, atol=1e-4)


@pytest.mark.parametrize("shipped", [["person"] * 2000, [], ["drug"]])
def test_stored_types_that_do_not_fit_the_shipped_ones_are_refused(tmp_path, shipped):
    Recogniser(["person"], shipped).save(tmp_path)
    with pytest.raises(UserError, match="damaged"):
        Recogniser.load(tmp_path)


def test_a_name_stays_untyped_where_only_values_have_types(tokenised):
    spans = np.array([0]), np.array([1])
    types = Recogniser.english(["date"]).types_of(tokenised("Ada came."), *spans)
    assert types.tolist() == ["ENTITY"]


def test_the_shipped_model_types_names_and_is_small(tokenised):
    text = "Yesterday Chinua Achebe left the University of Ibadan for Lagos. She stayed."
    assert found(EntityFinder(EntitySettings()), tokenised(text)) == {
        "Chinua Achebe": "person",
        "University of Ibadan": "organization",
        "Lagos": "place",
    }
    vocabulary = Path(english.__file__).with_name("vocabulary.npz")
    assert SHIPPED.stat().st_size + vocabulary.stat().st_size < 15_000_000


def test_a_listed_name_wins(sheet, tokenised):
    finder = EntityFinder(EntitySettings(names=sheet("Lagos\tship")))
    assert found(finder, tokenised("Chinua Achebe lived in Lagos."))["Lagos"] == "ship"


def test_lower_case_terms_are_learned_from_a_table(sheet, tokenised, reloaded):
    drugs = "aspirin heparin warfarin lithium morphine cocaine caffeine insulin codeine"
    frames = ["Patients took {} daily.", "A dose of {} was given.", "The effect of {} was small."]
    text = "\n".join(frame.format(drug) for frame in frames for drug in drugs.split())
    finder = EntityFinder(
        EntitySettings(names=sheet("\n".join(f"{d}\tdrug" for d in drugs.split())))
    )
    finder.fit(tokenised(text), 0)
    for each in (finder, reloaded(finder, EntityFinder(EntitySettings()))):
        assert found(each, tokenised("A dose of ibuprofen was given.")) == {"ibuprofen": "drug"}


def test_another_language_learns_its_types_from_a_table(sheet, tokenised):
    chance = random.Random(0)

    def name():
        return "".join(chance.choice("bdklmnrt") + chance.choice("aeiou") for _ in "abc").title()

    pairs = [(name(), name()) for _ in range(80)]
    names = sheet("".join(f"{who}\tpessoa\n{where}\tlugar\n" for who, where in pairs[1:]))
    texts = [f"Ontem o senhor {who} chegou a {where} de comboio." for who, where in pairs]
    finder = EntityFinder(EntitySettings(names=names, language="pt"))
    finder.fit(tokenised("\n".join(texts[1:]), language="pt"), 0)
    expected = dict(zip(pairs[0], ("pessoa", "lugar"), strict=True))
    assert found(finder, tokenised(texts[0], language="pt")) == expected
