"""A batch takes short cuts that a short text does not, and its documents stand end to end."""

import random
from dataclasses import replace

import numpy as np
import pytest

from relsift.core import Relations, Symbols
from relsift.plugins.annotators import settings
from relsift.plugins.annotators.entities.finder import EntityFinder
from relsift.plugins.annotators.links.linker import Linker
from relsift.plugins.annotators.status.judge import CueJudge
from relsift.plugins.annotators.tokens.tokenizer import Tokenizer
from relsift.plugins.readers.text import passages

PIECES = """Ada Lovelace|Lovelace|Niels Bohr|Bohr Jr.|World Health Organization|WHO|(WHO)|(|)|Acme
    |Acme Corp.|New York|York|Dr.|U.S.|he|She|her|it|the company|the city|of|in|and|,|,|.|.|?|:|"|'s
    |was born in|not|may|May|denied that|father|-5|1990|3.5 million|$|10 December|03/04/2020|é|中
    |www.a.org|Москва|😀|\u0301|\u200b|ǅ|İ|٣|²|\0|NIELS BOHR WAS|van der|RESULTS:"""


def annotators(entities=settings.EntitySettings, language="en", names=None):
    return (
        Tokenizer(settings.TokenizerSettings(language=language)),
        EntityFinder(entities(language=language, names=names)),
        Linker(settings.LinkSettings(language=language)),
        CueJudge(settings.CueSettings(language=language)),
    )


def annotated(texts, annotators):
    """All the tokens, all the mentions, and the status of every pair."""
    rows, (*finders, judge) = np.arange(len(texts)), annotators
    corpus = passages(texts, [""] * len(rows), Symbols.repeat("", len(rows)), rows, 0 * rows, rows)
    for each in finders:
        corpus = each.annotate(corpus)
    pairs, mentions = corpus.candidates, corpus.mentions
    relations = Relations(pairs.head, pairs.tail, Symbols.repeat("r", len(pairs)))
    columns = corpus.sentences.length[corpus.sentences.length > 0], corpus.tokens.form
    columns += corpus.spellings, mentions.type, corpus.names
    columns += (judge.annotate(replace(corpus, relations=relations)).relations.cue,)
    return [column.tolist() for column in columns]


def one_by_one(texts, annotators):
    columns = zip(*(annotated([text], annotators) for text in texts), strict=True)
    return [[value for part in column for value in part] for column in columns]


@pytest.mark.parametrize(
    ("entities", "language"),
    [
        (settings.EntitySettings, "en"),
        (settings.CapitalsSettings, "en"),
        (settings.EntitySettings, "de"),
    ],
)
def test_a_large_batch_is_annotated_as_its_documents_are(sheet, entities, language):
    chance, pieces = random.Random(0), PIECES.split("|")

    def piece():
        made_up = "".join(chance.choices("abcxyzXQ019.-'é", k=chance.randint(1, 6)))
        return made_up if chance.random() < 0.2 else chance.choice(pieces).strip()

    texts = [" ".join(piece() for _ in range(chance.choice([0, 1, 5, 40]))) for _ in range(300)]
    each = annotators(entities, language, sheet("name\nAcme\nYork\nAda Lovelace"))
    batch = annotated(texts, each)
    assert batch == one_by_one(texts, each)
    assert min(len(set(batch[1])), len(set(batch[4]))) > 200  # Fewer take no short cut.


@pytest.mark.parametrize(
    "texts",
    [
        ["It was 1990", "-5 is cold."],
        ["This is what it consists of", "Niels Bohr met James Watson. He left."],
        ["Oslo is cold.\n\nThey met Niels Bohr,\n\nthe city grew."],
        ["They met Niels Bohr", ", Jr. or not"],
        ["We thank the World Health Organization", "(WHO) is a word."],
    ],
)
@pytest.mark.parametrize("entities", [settings.EntitySettings, settings.CapitalsSettings])
def test_the_end_of_a_passage_has_no_bearing_on_the_next(texts, entities):
    ended = [text.replace("\n\n", " .\n\n") + " ." for text in texts]
    each = annotators(entities)
    assert annotated(texts, each)[2:5] == one_by_one(ended, each)[2:5]
