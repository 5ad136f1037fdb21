import csv
import io
import random

import pytest

import relsift
from relsift.cli import main
from relsift.core import Sentence, UserError, corpus_of

NOUNS = ["table", "garden", "letter", "window", "bottle", "horse", "picture", "river", "coat"]
VERBS = ["saw", "painted", "found", "liked", "sold", "moved"]


def filler(count):
    pick = random.Random(0).choice
    return [f"The {pick(NOUNS)} {pick(VERBS)} a {pick(NOUNS)}." for _ in range(count)]


def by_expression(found):
    return {row["expression"]: row for row in found}


@pytest.fixture
def text(tmp_path):
    lines = filler(200)
    for subject, noun in zip(["We", "They", "You", "I"], NOUNS, strict=False):
        lines += [f"{subject} pick up the {noun}.", f"{subject} take care of {noun}s."]
        lines += [f"A {noun} {VERBS[len(noun) % 6]} ice cream."]
    lines += ["You pick it up.", "I pick them up at noon.", "Ice, cream and sugar."]
    (path := tmp_path / "text.txt").write_text("\n".join(lines), encoding="utf-8")
    return path


def test_plain_text_gives_split_and_longer_expressions(text):
    ranked = relsift.mwe(text)
    found = by_expression(ranked)
    assert (found["pick up"]["count"], found["pick up"]["split"]) == (6, 2)
    assert found["ice cream"]["count"] == 4  # not across the comma
    assert found["take care of"]["score"] > found["take care"]["score"]
    assert {"pick up", "ice cream", "take care of"} <= {row["expression"] for row in ranked[:5]}


def test_the_command_writes_a_ranked_table(text, capsys):
    assert main(["mwe", str(text), "--top", "7"]) == 0
    header, *rows = csv.reader(io.StringIO(capsys.readouterr().out), delimiter="\t")
    assert header[:5] == ["expression", "count", "association", "compositionality", "example"]
    assert [row[0] for row in rows] == [row["expression"] for row in relsift.mwe(text)[:7]]


def test_lemmas_and_arcs_find_a_verb_with_its_object():
    def parsed(verb, adjective):
        forms = ["She", verb, "a", adjective, "decision"]
        tags = ["PRON", "VERB", "DET", "ADJ", "NOUN"]
        return Sentence(forms, tags=tags, lemmas=["she", "make", *forms[2:]], heads=[2, 0, 5, 5, 2])

    corpus = corpus_of([parsed(verb, f"a{n}") for n in range(12) for verb in ("made", "makes")])
    found = by_expression(relsift.mwe(corpus, parser="given"))
    assert found["make decision"]["split"] == found["make a decision"]["split"] == 24
    assert "make decision" not in by_expression(relsift.mwe(corpus, parser="left_branching"))


def test_an_expression_in_strange_company_is_less_compositional():
    pick = random.Random(0).choices
    topics = {name: [f"{name}{n}" for n in range(8)] for name in ("pets", "food", "law")}

    def about(topic, *words):
        forms = [*pick(topics[topic], k=3), ",", *words, ",", *pick(topics[topic], k=3)]
        return Sentence(forms, tags=["NOUN"] * len(forms))

    uses = [("pets", word) for word in ("hot", "dog", "small", "cat")]
    uses += [("pets", "small", "cat"), ("food", "hot", "dog"), ("food", "bread"), ("law", "court")]
    found = by_expression(relsift.mwe(corpus_of([about(*use) for use in uses * 30])))
    assert found["hot dog"]["association"] == found["small cat"]["association"]
    assert found["hot dog"]["compositionality"] < found["small cat"]["compositionality"] / 10


def test_a_language_without_a_tagger(tmp_path):
    pick = random.Random(0).choices
    words = [f"mot{n}" for n in range(300)]
    lines = [" ".join(pick(words, k=8)) + "." for _ in range(600)]
    lines += [f"{word} Château Margaux {word}s." for word in words[:5]]
    (path := tmp_path / "texte.txt").write_text("\n".join(lines), encoding="utf-8")
    assert relsift.mwe(path, language="fr", top=1)[0]["expression"] == "château margaux"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no text"),
        ("Far too short.", "too little text"),
        (" ".join(f"w{n}" for n in range(200)), "no expression occurs twice"),
    ],
)
def test_too_little_text_is_refused(tmp_path, content, message):
    (path := tmp_path / "text.txt").write_text(content, encoding="utf-8")
    with pytest.raises(UserError, match=message):
        relsift.mwe(path)


def test_precision_on_the_reviews(shared):
    folder = shared / "applications" / "streusle"
    lines = (folder / "mwe_types.tsv").read_text(encoding="utf-8").splitlines()
    gold = {line.split("\t")[0] for line in lines}
    ranked = [row["expression"] for row in relsift.mwe(folder / "reviews.conllu.gz")]
    right = [expression in gold for expression in ranked if expression.count(" ") == 1]
    assert sum(right[:100]) >= 70
    assert sum(right[:500]) >= 225
