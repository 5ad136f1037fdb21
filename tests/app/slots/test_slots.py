import bz2
import json
import subprocess
import sys
from pathlib import Path

import pytest

import relsift
from relsift.core import UserError
from relsift.core.io.inputs import Inputs
from relsift.runs.datasets import EXAMPLE
from relsift.slots.aliases import AliasTable, read_aliases
from relsift.slots.filling import SlotFiller
from relsift.slots.index import reading
from relsift.slots.queries import Query

OWN_TEXT = Path(__file__).parents[3] / "examples" / "own_text"
NEWS = """Marie Curie was born in Warsaw. Marie Curie married Pierre Curie.

Madame Curie was born in WARSAW. Marie Curie was born in Poland.

Madame Curie married Pierre Curie. Pierre Curie was born in Paris.
"""
QUERIES = """<?xml version="1.0"?><kbpslotfill>
<query id="Q1"><name>Marie Curie</name><enttype>PER</enttype></query>
<query id="Q2"><name>Pierre Curie</name><enttype>PER</enttype>
<ignore>per:city_of_birth</ignore></query>
</kbpslotfill>"""


@pytest.fixture
def curies(cli):
    Path("doc1.txt").write_text(NEWS)
    Path("queries.xml").write_text(QUERIES)
    Path("aliases.tsv").write_text("name\talias\nMarie Curie\tMadame Curie\n")
    rules = [
        "per:city_of_birth\t$1 was born in $2",
        "per:spouse\t$1 married $2",
        "org:parents\t$1 * $2",
    ]
    Path("p.tsv").write_text("\n".join(rules))
    assert cli("index", "doc1.txt", "-o", "ix", "--aliases", "aliases.tsv").status == 0


def test_aliases_are_followed_equal_fillers_merged_and_single_slots_kept_single(curies):
    answers = relsift.query("p.tsv", "ix", "marie curie", type="PER")
    assert [(fill.slot, fill.filler, fill.mentions) for fill in answers] == [
        ("per:city_of_birth", "Warsaw", 2),
        ("per:spouse", "Pierre Curie", 2),
    ]


def test_a_tac_response_has_offsets_and_nil_rows(cli, curies):
    out = cli("query", "p.tsv", "ix", "queries.xml", "--format", "tac").out
    born, married, nothing = (line.split("\t") for line in out.splitlines())
    assert born[:5] == ["Q1", "per:city_of_birth", "relsift", "doc1", "Warsaw"]
    start, end, left, right = map(int, married[5:9])
    assert (NEWS[start : end + 1], NEWS[left : right + 1]) == (
        "Pierre Curie",
        "Marie Curie married Pierre Curie.",
    )
    assert nothing == ["Q2", "per:spouse", "relsift", "NIL"]
    record = json.loads(
        cli("query", "p.tsv", "ix", "Marie Curie", "--format", "jsonl").out.splitlines()[0]
    )
    assert record["evidence"]["head"]["text"] == "Marie Curie"


@pytest.mark.parametrize(
    "name", ['Curie" OR "Warsaw', "Marie*", "NEAR(a b)", "text: -x", "'; --", '"', "_"]
)
def test_quotes_and_operators_in_a_name_stay_text(curies, name):
    assert len(relsift.query("p.tsv", "ix", name)) == 0


@pytest.mark.parametrize("documents", [EXAMPLE / "train.jsonl", OWN_TEXT / "news"])
def test_a_query_returns_what_a_full_scan_would(recipe_run, tmp_path, documents):
    model, corpus = relsift.open_model(recipe_run), Inputs([documents]).read()
    names = sorted({found.head.text for found in relsift.extract(model, corpus)})[::3]
    scan = SlotFiller(model, [Query(name, name) for name in names], AliasTable())
    scan.read(corpus)
    relsift.index(documents, output=tmp_path / "ix")
    assert [
        fill for name in names for fill in relsift.query(model, tmp_path / "ix", name)
    ] == scan.fills()
    assert len(scan.fills()) >= len(names) > 10


def test_names_are_found_in_a_script_without_spaces(cli):
    Path("zh.txt").write_text("大家知道鲁迅出生于绍兴。", "utf-8")
    Path("names.tsv").write_text("鲁迅\tPER\n绍兴\tLOC\n", "utf-8")
    Path("p.tsv").write_text("born_in\t$1 * $2:LOC\n", "utf-8")
    relsift.index("zh.txt", output="ix")
    assert [fill.filler for fill in relsift.query("p.tsv", "ix", "鲁迅", names="names.tsv")] == [
        "绍兴"
    ]


def test_adding_is_incremental_and_a_changed_file_is_replaced(curies):
    Path("doc2.txt").write_text("Irène Curie married Frédéric Joliot.", "utf-8")
    counts = relsift.index("doc1.txt", "doc2.txt", output="ix")
    assert (counts["files unchanged"], counts["passages added"]) == (1, 1)
    Path("doc1.txt").write_text("Nothing happened.")
    assert relsift.index("doc1.txt", output="ix")["passages in the index"] == 2
    answers = relsift.query("p.tsv", "ix", "Marie Curie", "IRÈNE CURIE", type="PER")
    assert [fill.filler for fill in answers] == ["Frédéric Joliot"]


def test_a_killed_or_failed_build_leaves_the_last_good_index(cli, curies):
    before = relsift.query("p.tsv", "ix", "Marie Curie").fills
    command = [sys.executable, "-m", "relsift", "index", "-", "-o", "ix"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        # Once the pipe has taken this much, the first blocks are in the open transaction.
        process.stdin.write((b"Marie Curie married Science. " * 10 + b"\n") * 65_000)
        assert relsift.query("p.tsv", "ix", "Marie Curie").fills == before
        process.kill()
    Path("bad.jsonl").write_text('{"tokens": ["a"]}\n{')
    Path("doc2.txt").write_text("Marie Curie married Science.")
    assert cli("index", "doc2.txt", "bad.jsonl", "-o", "ix").status == 2
    assert relsift.query("p.tsv", "ix", "Marie Curie").fills == before


def test_a_file_that_is_no_index_is_left_alone(cli, curies):
    assert cli("index", "doc1.txt", "-o", "queries.xml").status == 2
    assert cli("query", "p.tsv", "queries.xml", "Marie Curie").status == 2
    assert Path("queries.xml").read_text() == QUERIES


def test_aliases_are_mined_from_anchors_and_ambiguous_ones_dropped(tmp_path):
    text = (
        "[[Marie Curie|Madame Curie]] [[marie_Sklodowska|Manya]] [[Marie Curie|Curie]] "
        "[[Pierre Curie|Curie]] [[Marie Curie|his wife]] [[File:a.png|Portrait]]"
    )
    pages = (
        f"<page><title>Radium</title><ns>0</ns><revision><text>{text}</text></revision></page>"
        '<page><title>Marie Sklodowska</title><ns>0</ns><redirect title="Marie Curie"/></page>'
        "<page><title>Talk</title><ns>1</ns>"
        "<revision><text>[[Marie Curie|Her]]</text></revision></page>"
    )
    dump = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{pages}</mediawiki>'
    (tmp_path / "dump.xml.bz2").write_bytes(bz2.compress(dump.encode()))
    aliases, dropped = read_aliases(tmp_path / "dump.xml.bz2")
    assert set(AliasTable(aliases)("Manya")) == {
        "Marie Curie",
        "Madame Curie",
        "Manya",
        "Marie Sklodowska",
    }
    assert dropped == 1
    (tmp_path / "cut.xml").write_text(dump[:200])
    with pytest.raises(UserError, match="not a whole"):
        read_aliases(tmp_path / "cut.xml")


def test_the_evaluator_counts_as_tac_does(cli):
    Path("doc1.txt").write_text(
        " ".join(f"Marie Curie was born in {place}." for place in ("Warsaw", "Warszawa", "Paris"))
    )
    Path("queries.xml").write_text(QUERIES)
    judged = [
        "doc1 1 5 Warsaw",
        "doc9 1 5 Warszawa",
        "doc1 -1 0 Paris",
        "doc2 1 6 Congress Poland",
        "doc2 2 7 Earth",
    ]
    Path("key").write_text("".join(f"{n} Q1:born_in {line}\n" for n, line in enumerate(judged)))
    settings = {"key": "key", "queries": "queries.xml", "documents": "doc1.txt"}

    def counts(**more):
        own = {f"evaluator.{name}": value for name, value in (settings | more).items()}
        figures = relsift.run(
            parser="left_branching", pattern="surface", evaluator="slots", **own
        ).figures
        return figures["correct"], figures["predicted"], figures["gold"]

    assert counts() == (1, 3, 2)
    assert counts(single=["born_in"])[1:] == (1, 1)
    Path("key").write_text("Marie Curie,born_in,Warsaw\nPierre Curie,born_in,Paris\n")
    assert counts() == (1, 3, 2)


def test_a_grid_compares_parsers_by_slots():
    grid = relsift.run(
        multirun=True, parser=["left_branching", "dmv"], pattern="surface", evaluator="slots"
    )
    assert all(0.2 < row["f1"] < 1 for row in grid.table)


def test_the_index_mirrors_the_folders_that_it_is_given(curies):
    def spouses():
        answers = relsift.query("p.tsv", "ix", "Ada Byron", "Pierre Curie", type="PER")
        return {(fill.filler, fill.mentions) for fill in answers}

    elsewhere = {("Paris", 1)}
    Path("docs/old").mkdir(parents=True)
    Path("docs/old/a.txt").write_text("Ada Byron married William King.")
    Path("far.txt").write_text("Ada Byron married Charles Babbage.")
    Path("docs/link.txt").symlink_to("../far.txt")
    relsift.index("docs", output="ix")
    assert spouses() == elsewhere | {("William King", 1), ("Charles Babbage", 1)}

    Path("docs/old/a.txt").rename("docs/b.txt")
    Path("docs/link.txt").unlink()
    assert relsift.index("docs", output="ix")["files removed"] == 2
    assert spouses() == elsewhere | {("William King", 1)}
    Path("docs").rename("renamed")
    relsift.index("renamed", output="ix")
    assert spouses() == elsewhere | {("William King", 1)}
    Path("renamed/b.txt").unlink()
    relsift.index("renamed", output="ix")
    assert spouses() == elsewhere


@pytest.mark.parametrize("rest", [None, "Nothing happened."])
@pytest.mark.parametrize("others", [0, 3000])
def test_text_that_was_removed_cannot_be_read_in_the_file(cli, rest, others):
    Path("docs").mkdir()
    Path("docs/a.txt").write_text("Zebulon Qwixote married Xanthippe Jyllandsk.\n" * 500)
    Path("docs/b.txt").write_text("".join(f"Ada has number {n}.\n" for n in range(others)))
    relsift.index("docs", output="ix")
    traces = [b"ebulon", b"wixote", b"anthippe", b"yllandsk"]
    assert all(trace in Path("ix").read_bytes() for trace in traces)
    if rest:
        Path("docs/a.txt").write_text(rest)
    else:
        Path("docs/a.txt").unlink()
    assert relsift.index("docs", output="ix")["passages in the index"] == others + bool(rest)
    stored = b"".join(file.read_bytes() for file in Path().glob("ix*"))
    assert not any(trace in stored for trace in traces)
    with reading(Path("ix")) as store:
        assert sum(map(len, store.search(["Ada"]))) == others


def test_a_query_counts_the_aliases_that_it_drops(cli, curies):
    Path("more.tsv").write_text("name\talias\nMarie Curie\tCurie\nPierre Curie\tCurie\n")
    assert "ambiguous: 1" in cli("query", "p.tsv", "ix", "Curie", "--aliases", "more.tsv").err


@pytest.mark.parametrize("batch", [1, 8192])
def test_a_short_name_or_a_pronoun_in_another_paragraph_is_found(curies, monkeypatch, batch):
    monkeypatch.setattr("relsift.slots.index.BATCH", batch)
    paragraphs = [
        "Ada Byron was a poet. She wrote much.",
        "She married William King.",
        "The years went by.",
        "Byron married Charles Babbage.",
    ]
    Path("ada.txt").write_text("\n\n".join(paragraphs))
    Path("bo.txt").write_text("Byron married Anne Milbanke. So they say.")
    relsift.index("ada.txt", "bo.txt", output="ix")
    answers = relsift.query("p.tsv", "ix", "Ada Byron", type="PER")
    assert {(fill.filler, fill.mentions) for fill in answers} == {
        ("William King", 1),
        ("Charles Babbage", 1),
    }


@pytest.mark.parametrize("marked", [False, True])
@pytest.mark.parametrize("written", ["JRR Tolkien", "J. R. R. Tolkien"])
def test_initials_are_found_with_or_without_their_full_stops(curies, written, marked):
    tokens = [*written.split(), "married", "Edith"]
    spans = [(0, len(tokens) - 2), (len(tokens) - 1, len(tokens))]
    entities = [{"start": start, "end": end, "type": "PER"} for start, end in spans]
    record = {"tokens": tokens, "entities": entities} if marked else {"text": " ".join(tokens)}
    Path("a.jsonl").write_text(json.dumps(record))
    relsift.index("a.jsonl", output="ix")
    for name in ("JRR Tolkien", "J.R.R. Tolkien", "j. r. r. tolkien"):
        assert [fill.filler for fill in relsift.query("p.tsv", "ix", name, type="PER")] == ["Edith"]


def test_a_name_that_is_not_text_is_refused(cli, curies):
    done = cli("query", "p.tsv", "ix", "Ir\udce8ne")  # as Python gives a Latin-1 argument
    assert done.status == 2 and "not UTF-8" in done.err
