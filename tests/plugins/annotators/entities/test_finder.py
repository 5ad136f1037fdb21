import random

import pytest

from relsift.core import Mention, Sentence, UserError, corpus_of
from relsift.plugins.annotators.entities.finder import NO_CAPITALS, EntityFinder
from relsift.plugins.annotators.entities.gazetteer import Gazetteer, longest
from relsift.plugins.annotators.settings import (
    CapitalsSettings,
    EntitySettings,
    NameSettings,
    SpacySettings,
)
from relsift.plugins.annotators.with_spacy import SpacyEntities, SpacyTagger


def found(finder, corpus):
    mentions = finder.annotate(corpus).mentions
    pairs = zip(mentions.name.tolist(), mentions.type.tolist(), strict=True)
    return [name if kind == "ENTITY" else f"{name}/{kind}" for name, kind in pairs]


def test_the_gazetteer_agrees_with_a_plain_search():
    generator, words = random.Random(0), ["a", "b", "ab", "c", ","]
    for _ in range(30):
        names = [generator.choices(words, k=generator.randint(1, 4)) for _ in range(12)]
        rows = [generator.choices(words, k=generator.randint(1, 12)) for _ in range(5)]
        corpus, expected = corpus_of(map(Sentence, rows)), []
        for first, row in zip(corpus.offsets.tolist(), rows, strict=False):
            start = 0
            while start < len(row):
                ends = [end for end in range(start + 1, len(row) + 1) if row[start:end] in names]
                if ends:
                    expected.append(
                        (first + start, first + ends[-1], names.index(row[start : ends[-1]]))
                    )
                start = ends[-1] if ends else start + 1
        matches = longest(Gazetteer([" ".join(name) for name in names]).find(corpus))
        assert list(zip(matches.start, matches.end, matches.name, strict=True)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("From New York to York.", ["New York/LOC", "York/LOC"]),
        ("Big Blue hired A. J. Smith - Lee.", ["IBM/ORG", "A.J. Smith-Lee/PER"]),
        ("We saw ZOE\u0308 and Zoë.", ["Zoë/PER", "Zoë/PER"]),
        ("Who told us about the Who in the US? I ran.", ["Who/ORG", "US/LOC"]),
        ("we left new york", ["New York/LOC"]),
        ("他住在北京市。", ["北京/LOC"]),
    ],
)
def test_listed_names(sheet, tokenised, text, expected):
    rows = "New York,LOC\nYork,LOC\nIBM,ORG,Big Blue\nA.J. Smith-Lee,PER\nZoë,PER\nWho,ORG\n"
    names = sheet(rows + "US,LOC\nIran,LOC\n北京,LOC\n")
    assert found(EntityFinder(NameSettings(names=names)), tokenised(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Yesterday Mr. Ada K. Byron met me on Monday.", ["Ada K. Byron"]),
        ("Bo Li of Acme left the University of Leeds.", ["Bo Li", "Acme", "University of Leeds"]),
        ("In Rio de Janeiro, Jan van der Berg won.", ["Rio de Janeiro", "Jan van der Berg"]),
        ("So Paris Hilton flew to Paris.", ["Paris Hilton", "Paris/LOC"]),
        ("On May 5, 1990, it paid 3 million.", ["1990-05-05/DATE", "3000000/NUMBER"]),
        ("In 1990\n\n12 went to www.a.org.", ["1990/DATE", "12/NUMBER", "www.a.org/URL"]),
    ],
)
def test_capitals_and_values_in_no_table(sheet, tokenised, text, expected):
    finder = EntityFinder(CapitalsSettings(names=sheet("Paris\tLOC")))
    assert found(finder, tokenised(text)) == expected


def test_german_nouns_are_not_names(tokenised):
    finder = EntityFinder(EntitySettings(language="de"))
    corpus = tokenised("1847 gründete Werner Bosch die kleine Firma Voltex in der Stadt.")
    assert found(finder, corpus) == ["1847/DATE", "Werner Bosch", "Voltex"]


def test_only_the_values_that_facts_are_about_are_found(sheet, tokenised):
    finder = EntityFinder(EntitySettings(facts=sheet("Ada\tborn\t1815")))
    finder.fit(tokenised("Ada was born in 1815."), 0)
    corpus = tokenised("Bo, 40, came in 1815 and in May 1815 and in 1900.")
    assert found(finder, corpus) == ["Bo/person", "1815/DATE", "1815-05/DATE", "1900/DATE"]


def test_a_table_may_have_capitals_that_the_text_lacks(sheet, tokenised):
    finder = EntityFinder(NameSettings(names=sheet("Aspirin,DRUG\nHeparin,DRUG\nSun,ORG")))
    corpus = tokenised("We gave aspirin and heparin from Sun in the sun.")
    finder.fit(corpus, 0)
    assert found(finder, corpus) == ["Aspirin/DRUG", "Heparin/DRUG", "Sun/ORG"]


def test_marked_sentences_teach_names_and_types(sheet, tokenised, reloaded):
    marks = [Mention(0, 2, "PER"), Mention(4, 5, "LOC")]
    corpus = corpus_of(Sentence(["Ada", f"B{n}", "lives", "in", f"C{n}"], marks) for n in range(9))
    fitted = EntityFinder(EntitySettings())
    fitted.fit(corpus, 0)
    assert fitted.annotate(corpus) is corpus
    finder = reloaded(fitted, EntityFinder(EntitySettings(names=sheet("acme\tORG"))))
    text = tokenised("Bo Li lives in Oslo, near C1 and acme.")
    assert found(finder, text) == ["Bo Li/PER", "Oslo/LOC", "C1/LOC", "acme/ORG"]


def test_with_a_table_of_names_a_guess_needs_a_higher_score(sheet, tokenised):
    finder, corpus = (
        EntityFinder(EntitySettings(names=sheet("IBM,ORG,Big Blue"))),
        tokenised("So Bo led IBM."),
    )
    finder.fit(corpus, 0)
    assert finder.annotate(corpus).mentions.least_score.tolist() == [0.5, 0]
    assert list(finder.knowledge().aliases) == [("Big Blue", "IBM")]


def test_a_script_without_capitals_asks_for_names(tokenised):
    corpus = EntityFinder(EntitySettings()).annotate(tokenised("दिल्ली भारत में है।"))
    assert corpus.skipped == {NO_CAPITALS: 1}


def test_nltk_entities(shared, tokenised, monkeypatch):
    from relsift.plugins.annotators.with_nltk import NltkEntities

    monkeypatch.setattr("nltk.data.path", [str(shared / "nltk_data")])
    corpus = tokenised("It rained. Then John Smith flew to London.")
    assert found(NltkEntities(), corpus) == ["John Smith/PERSON", "London/GPE"]


def test_spacy_entities_and_tags(tokenised, tmp_path, monkeypatch):
    pipeline = pytest.importorskip("spacy").blank("en")
    names = [{"label": "PERSON", "pattern": "John Smith"}, {"label": "GPE", "pattern": "London"}]
    pipeline.add_pipe("entity_ruler").add_patterns(names)
    pipeline.add_pipe("attribute_ruler").add([[{"LOWER": "rained"}]], {"POS": "VERB"})
    pipeline.to_disk(tmp_path / "data")
    # It is installed as spaCy's own pipelines are: a module, and an entry point.
    load = f"load = lambda **options: spacy.load({str(tmp_path / 'data')!r}, **options)"
    (tmp_path / "en_rules.py").write_text(f"import spacy\n{load}\n")
    (info := tmp_path / "en_rules-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: en_rules\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[spacy_models]\nen_rules = en_rules\n")
    monkeypatch.syspath_prepend(tmp_path)

    corpus = tokenised("It rained. Then John Smith flew to London.")
    settings = SpacySettings("en_rules")
    assert found(SpacyEntities(settings), corpus) == ["John Smith/PERSON", "London/GPE"]
    assert SpacyTagger(settings).annotate(corpus).tags.tolist()[:2] == ["X", "VERB"]


def test_a_missing_spacy_pipeline_has_a_remedy(tokenised):
    with pytest.raises(UserError, match=r"spaCy.* is not installed"):
        SpacyTagger(SpacySettings("xx_none")).annotate(tokenised("Hello."))


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_sentence_has_the_same_mentions_in_any_company(sheet, tokenised, language):
    generator = random.Random(0)
    words = ["Ada", "Li", "The", "der", "van", "de", "of", "Bank", "May", "5", "1990", ":", "so"]
    lines = [" ".join(generator.choices(words, k=generator.randint(1, 5))) for _ in range(60)]
    finder = EntityFinder(EntitySettings(names=sheet("Ada Li\nLi"), language=language))
    alone = [name for line in lines for name in found(finder, tokenised(line))]
    assert found(finder, tokenised("\n\n".join(lines))) == alone
