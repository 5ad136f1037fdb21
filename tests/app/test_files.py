"""From a folder of mixed documents to the files that other tools read."""

import io
import json
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import openpyxl
import pytest
import rdflib

import relsift
from relsift.core.io.inputs import Inputs
from relsift.core.model.questions import questions_of

ADA = "Ada Lovelace was born in London."


@pytest.fixture
def folder(cli, pdf_of, docx_of):
    Path("patterns.tsv").write_text("born_in\t$1 was born in $2\n")
    pages = (
        [(50, 700, "It rained all day. Alan Turing was born")],
        [(50, 700, f"in Maida Vale. {ADA}")],
    )
    files = {
        "a.pdf": pdf_of(*pages),
        "b.docx": docx_of(f"<w:p><w:r><w:t>{ADA}</w:t></w:r></w:p>"),
        "c.md": b"# Ada\n\n[Ada *Lovelace*](a.html) was born in **London**.\n",
        "d.csv": f"id,story\nx,It rained all day.\ny,{ADA}\n".encode(),
        "names.csv": b"name,about\nAda Lovelace,She was born in London.\n",
        "prices.csv": b"item,price\ntea,3\n",
        "picture.png": b"\x89PNG" + bytes(range(256)),
    }
    Path("docs").mkdir()
    for name, content in files.items():
        Path("docs", name).write_bytes(content)
    return ["extract", "patterns.tsv", "docs", "--names", "docs/names.csv"]


def places(out):
    records = map(json.loads, out.splitlines())
    return [(r["source"], r.get("file"), r.get("page"), r.get("row")) for r in records]


PLACES = [("docs/a.pdf", None, page, None) for page in (1, 2)]
PLACES += [(f"docs/{name}", None, None, None) for name in ("b.docx", "c.md")]
PLACES += [("y", "docs/d.csv", None, 3)]


def test_each_fact_points_to_its_place_and_other_files_are_named(cli, folder):
    done = cli(*folder)
    assert (done.status, places(done.out)) == (0, PLACES)
    assert all(name in done.err for name in ("names.csv", "prices.csv", "picture.png"))
    first, *_, markdown, _ = map(json.loads, done.out.splitlines())
    assert (first["text"], markdown["text"]) == ("Alan Turing was born in Maida Vale.", ADA)
    tail = markdown["tail"]
    assert Path("docs/c.md").read_text()[tail["start_char"] : tail["end_char"]] == "London"


def test_an_unreadable_document_stops_nothing_else(cli, folder, pdf_of):
    Path("docs/0.pdf").write_bytes(pdf_of("picture"))
    Path("docs/1.docx").write_bytes(b"PK\x03\x04")
    done = cli(*folder, "-o", "found.jsonl")
    assert (done.status, places(Path("found.jsonl").read_text())) == (3, PLACES)
    assert "0.pdf: this PDF is scanned" in done.err and "1.docx: damaged" in done.err
    named = cli("extract", "patterns.tsv", "docs/0.pdf", "docs/prices.csv", "docs/b.docx")
    assert (named.status, places(named.out)) == (3, PLACES[2:3])
    assert cli("extract", "patterns.tsv", "docs/0.pdf", "-o", "found.jsonl").status == 3
    assert places(Path("found.jsonl").read_text()) == PLACES
    assert [cli("index", "docs", "-o", "ix").status for _ in range(2)] == [3, 3]
    assert len(relsift.extract("patterns.tsv", "docs").unreadable) == 2


def test_a_question_about_markdown_has_no_markup(folder):
    model = relsift.open_model("patterns.tsv")
    corpus = model.prepare(Inputs(["docs/c.md"]).read())
    (question,) = questions_of(corpus, np.array([0]), "born_in", [])
    spans = [question.text[slice(*span)] for span in (question.head_span, question.tail_span)]
    assert (question.text, spans) == (ADA, ["Ada Lovelace", "London"])


def test_a_pdf_can_be_piped(cli, folder, monkeypatch):
    piped = io.BufferedReader(io.BytesIO(Path("docs/a.pdf").read_bytes()))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped))
    assert [page for *_, page, _ in places(cli("extract", "patterns.tsv", "-").out)] == [1, 2]


def test_a_terminal_gets_a_table(cli, folder, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "80")
    out = cli(*folder).out
    assert "{" not in out
    assert any("Alan Turing" in line and "a.pdf, page 1" in line for line in out.splitlines())
    assert places(cli(*folder, "-o", "-").out) == PLACES


def test_a_workbook_is_sorted_filtered_and_stays_text(cli, folder):
    Path("docs/e.jsonl").write_text(
        json.dumps({"id": "007", "text": "=Bob Roe was born in Bath.\x01"})
    )
    for _ in range(2):  # The workbook is not read as a document the second time.
        assert cli(*folder, "--facts-out", "docs/facts.xlsx").status == 0
        sheet = openpyxl.load_workbook("docs/facts.xlsx").active
        header, *rows = sheet.values
        facts = [dict(zip(header, row, strict=True)) for row in rows]
        assert [(f["tail"], f["mentions"], f["page"]) for f in facts] == [
            *[("London", 4, 2), ("Maida Vale", 1, 1), ("Bath", 1, None)]
        ]
    assert (facts[2]["sentence"], facts[2]["source"]) == ("=Bob Roe was born in Bath.", "007")
    assert {cell.data_type for row in sheet.rows for cell in row} == {"s", "n"}
    assert (sheet.auto_filter.ref, sheet.freeze_panes) == ("A1:K4", "A2")
    assert "a document in an input folder" in cli(*folder, "--facts-out", "docs/d.csv").err


def test_turtle_asserts_only_what_is_stated(cli, folder):
    Path("docs/e.txt").write_text('They deny that Bob "B>" Roe was born in Bath.')
    assert cli(*folder, "--status", "all", "--facts-out", "facts.ttl").status == 0
    graph = rdflib.Graph().parse("facts.ttl")
    stated = graph.query("SELECT ?x { ?who <urn:relsift:relation:born_in> [rdfs:label ?x] }")
    assert sorted(str(row.x) for row in stated) == ["London", "Maida Vale"]
    query = """PREFIX e: <urn:relsift:evidence:> SELECT ?x ?status ?text {
        [] rdf:object [rdfs:label ?x]; e:status ?status; e:sentence ?text; e:source ?source }"""
    evidence = {str(row.x): (str(row.status), str(row.text)) for row in graph.query(query)}
    assert evidence["London"] == ("stated", ADA)
    assert evidence["Bath"] == ("denied", Path("docs/e.txt").read_text())


def test_networkx_gets_an_edge_for_each_fact(folder):
    graph = relsift.extract("patterns.tsv", "docs/a.pdf", "docs/b.docx").to_networkx()
    assert dict(graph.nodes("type"))["London"] == "place"
    edge = graph.edges["Ada Lovelace", "London", "born_in"]
    assert (graph.number_of_edges(), edge["mentions"], edge["sentence"]) == (2, 2, ADA)
    nx.write_graphml(graph, "facts.graphml")
    assert len(nx.read_graphml("facts.graphml")) == 4
