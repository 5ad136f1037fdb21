"""What a release stored opens in every later one. The fixtures are never made again."""

import json
import shutil
from pathlib import Path

import pytest

import relsift


@pytest.fixture(
    params=sorted((Path(__file__).parents[1] / "released").iterdir()), ids=lambda p: p.name
)
def expected(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "stored"))
    return json.loads(Path("expected.json").read_text())


@pytest.mark.parametrize("model", ["general", "graph", "hand-written.tsv"])
def test_a_model_finds_what_it_found(expected, model):
    found = [
        [f.head.text, f.relation, f.tail.text, f.score] for f in relsift.extract(model, "notes.txt")
    ]
    assert found == expected[model] != []


def test_a_parser_gives_the_trees_that_it_gave(expected):
    assert relsift.parse("notes.txt", model="parser").trees.head.tolist() == expected["parser"]


@pytest.mark.usefixtures("expected")
def test_an_index_answers_and_grows():
    Path("more.txt").write_text("Ada King was born at Piccadilly.")
    relsift.index("more.txt", output="notes.index")
    answers = relsift.query("hand-written.tsv", "notes.index", "Ada King")
    assert [fill.filler for fill in answers] == ["London", "Piccadilly"]
