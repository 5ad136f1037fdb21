import random
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from relsift.plugins.annotators.entities.decoding import best_tags
from relsift.plugins.annotators.entities.finder import EntityFinder
from relsift.plugins.annotators.entities.recogniser import SHIPPED
from relsift.plugins.annotators.settings import EntitySettings
from relsift.plugins.shared import english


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
