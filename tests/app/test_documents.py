"""From raw documents to a table: links, values, status, and what the scores say."""

import csv
import json
from pathlib import Path

import pytest

import relsift

OWN = Path(__file__).parents[2] / "examples" / "own_text"
PATTERNS = "born_in\t$1 ** born in $2:place\nbased_in\t$1 is based in $2\nworth\t$1 is worth $2\n"


def names(found):
    return [(f.head.name or f.head.text, f.relation, f.tail.name or f.tail.text) for f in found]


def table(path):
    with Path(path).open(encoding="utf-8-sig") as rows:
        return list(csv.DictReader(rows, delimiter="\t"))


@pytest.fixture
def patterns(tmp_path):
    (tmp_path / "p.tsv").write_text(PATTERNS)
    return tmp_path / "p.tsv"


@pytest.fixture(scope="module")
def learned():
    return relsift.run(OWN / "news", "pattern.paths=false", facts=OWN / "facts.tsv")


@pytest.mark.parametrize(
    "text, written, name",
    [
        ("Rosalind Franklin was a chemist. Franklin", "Franklin", "Rosalind Franklin"),
        ("Rosalind Franklin met James Watson. She", "She", "Rosalind Franklin"),
        ("Rosalind Franklin met James Watson. He", "He", "James Watson"),
    ],
)
def test_a_person_is_reported_by_the_fullest_name(patterns, text, written, name):
    (found,) = relsift.extract(patterns, text=f"{text} was born in London.")
    assert (found.head.text, found.head.name) == (written, name)


@pytest.mark.parametrize("written", ["The WHO", "The organization", "It"])
def test_an_organization_is_too(patterns, written):
    text = f"The World Health Organization (WHO) began in 1948. {written} is based in Geneva."
    assert names(relsift.extract(patterns, text=text)) == [
        ("World Health Organization", "based_in", "Geneva")
    ]


@pytest.mark.parametrize(("start", "count"), [("Spotify", 0), ("In Stockholm", 1), ("In 2014", 1)])
def test_a_description_in_apposition_is_no_earlier_entity(patterns, start, count):
    text = f"The Ford Motor Company makes cars. {start}, the company is based in Sweden."
    found = names(relsift.extract(patterns, text=text))
    assert found.count(("Ford Motor Company", "based_in", "Sweden")) == count


def test_a_noun_within_a_compound_is_no_earlier_entity(patterns):
    text = "The Ford Motor Company makes cars. The business{} is based in Sweden."
    patterns.write_text("based_in\t$1 ** based in $2\n")
    counts = [len(relsift.extract(patterns, text=text.format(x))) for x in ("", " district")]
    assert counts == [1, 0]


def test_links_end_with_the_document(patterns, tmp_path):
    texts = "Rosalind Franklin was a chemist.", "She was born in London."
    (tmp_path / "a.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    assert not relsift.extract(patterns, tmp_path / "a.jsonl")


def test_numbers_that_differ_by_a_point_are_two_facts(patterns, tmp_path):
    text = "Nokia is worth 3.5 million. Nokia is worth 35 million. Nokia is worth 3,500,000."
    relsift.extract(patterns, text=text, facts_out=tmp_path / "f.tsv")
    rows = [(row["tail"], row["mentions"]) for row in table(tmp_path / "f.tsv")]
    assert rows == [("3500000", "2"), ("35000000", "1")]


def test_what_is_not_stated_is_counted_and_can_be_shown(cli, patterns):
    Path("a.txt").write_text(
        "Pablo Picasso was not born in Madrid. Joan Miro may have been born in Reus. "
        "Franz Schubert, who never married, was born in Vienna."
    )
    done = cli("extract", patterns, "a.txt")
    assert [json.loads(line)["tail"]["text"] for line in done.out.splitlines()] == ["Vienna"]
    assert "denied (--status all shows them): 1" in done.err and "uncertain" in done.err
    cli("extract", patterns, "a.txt", "--status", "all", "--facts-out", "f.tsv")
    statuses = {row["tail"]: row["status"] for row in table("f.tsv")}
    assert statuses == {"Madrid": "denied", "Reus": "uncertain", "Vienna": "stated"}


def test_a_model_of_format_1_heeds_denial_but_the_recipe_does_not(recipe_run):
    stored = Path(__file__).parents[1] / "released" / "1" / "general"
    text = "Ada Lovelace was not born in London."
    assert not relsift.extract(stored, text=text)
    assert [f.status for f in relsift.extract(stored, text=text, status="all")] == ["denied"]
    assert "cues" not in (recipe_run / "model" / "model.json").read_text()


def test_a_name_of_the_table_is_not_cut_out_of_a_longer_one(learned):
    found = relsift.extract(learned.model, text="Air France is based in Paris.")
    assert names(found) == [("Air France", "based_in", "Paris")]


def test_passing_over_pairs_whose_types_fit_no_rule_changes_nothing(learned, monkeypatch):
    found = []
    for least in (0, 10**9):
        monkeypatch.setattr("relsift.core.model.model.WORTH_SIFTING", least)
        found.append(list(relsift.extract(learned.model, OWN / "news")))
    assert len(found[0]) > 100 and found[0] == found[1]


def test_the_threshold_moves_without_learning(learned):
    scores = [f.score for f in relsift.extract(learned.model, OWN / "more", threshold=0.2)]
    strict = [f.score for f in relsift.extract(learned.model, OWN / "more", threshold=0.9)]
    assert min(scores) < learned.figures["threshold"]
    assert strict == [score for score in scores if score >= 0.9] != []
    with pytest.raises(relsift.UserError, match="from 0 to 1"):
        relsift.extract(learned.model, text="", threshold=50)


def test_a_facts_mentions_count_together(learned):
    once = "Herman Melville's novel Omoo sold poorly."
    alone, twice = (
        max(f.score for f in relsift.extract(learned.model, text=text, threshold=0))
        for text in (once, f"{once} {once}")
    )
    assert twice == pytest.approx(1 - (1 - alone) ** 2, abs=1e-3)


def test_every_relation_has_a_line_and_a_thin_one_reports_little(cli):
    further = "Harper Lee\tfriend_of\tTruman Capote\nNo One\tmet\tNobody Else\n"
    Path("f.tsv").write_text((OWN / "facts.tsv").read_text("utf-8") + further, "utf-8")
    done = cli("run", "--data", OWN / "news", "--facts", "f.tsv", "pattern.paths=false", "-o", "r")
    assert "precision at least" in done.out
    evidence = json.loads(Path("r/metrics.json").read_text())["relations"]["evidence"]
    assert evidence["born_in"]["outcome"] == "learned"
    assert "add facts" in evidence["friend_of"]["outcome"]
    assert "no sentence has both names" in evidence["met"]["outcome"]
    assert "$1 is the friend of $2" in done.out and "no sentence has both names" in done.out
    assert sum(f.relation == "friend_of" for f in relsift.extract("r", OWN / "news")) <= 4


def test_annotated_data_is_also_scored_from_its_words_alone():
    figures = relsift.run(None, "pattern.paths=false").figures
    assert figures["from_text"]["gold"] == figures["gold"]
    assert 0.5 < figures["from_text"]["f1"] < figures["f1"]


@pytest.mark.parametrize(
    ("written", "values"),
    [
        ("-5 million", ["-5000000"]),
        ("\u22120.5", ["-0.5"]),
        ("(-$3)", ["-3 USD"]),
        ("3 -5", ["3", "5"]),
        ("about - 5", ["5"]),
    ],
)
def test_a_minus_is_part_of_its_number(tmp_path, written, values):
    (tmp_path / "p.tsv").write_text("worth\t$1 is worth ** $2\nworth\t$1 is worth $2\n")
    found = relsift.extract(tmp_path / "p.tsv", text=f"Nokia is worth {written}.")
    assert [tail for *_, tail in names(found)] == values
