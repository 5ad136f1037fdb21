"""`patterns.tsv` alone decides what fires."""

import json
import shutil
from pathlib import Path

import pytest

import relsift
from relsift.core import UserError
from relsift.models.folder import load_model

OWN = Path(__file__).parents[3] / "examples" / "own_text"
RELEASED = Path(__file__).parents[2] / "released" / "1" / "general"


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own") / "run"
    return (
        relsift.run(
            OWN / "news", "pattern.paths=false", facts=OWN / "facts.tsv", output=folder
        ).folder
        / "model"
    )


@pytest.fixture(params=["new", "format 1"])
def model(request, learned, tmp_path):
    return shutil.copytree(learned if request.param == "new" else RELEASED, tmp_path / "model")


def facts(model):
    return [
        (f.head.text, f.relation, f.tail.text, f.score)
        for f in relsift.extract(model, OWN / "more")
    ]


def edit(model, change):
    rows = [line.split("\t") for line in (model / "patterns.tsv").read_text().splitlines()]
    (model / "patterns.tsv").write_text("".join("\t".join(row) + "\n" for row in change(rows)))


def test_a_renamed_relation_has_the_same_facts(model):
    before = facts(model)
    edit(model, lambda rows: [[row[0].replace("born_in", "birthplace"), *row[1:]] for row in rows])
    assert (
        facts(model)
        == [(h, r.replace("born_in", "birthplace"), t, s) for h, r, t, s in before]
        != before
    )


def test_columns_that_were_deleted_are_taken_as_learned(model):
    before = facts(model)
    edit(model, lambda rows: [row[:4] for row in rows])
    assert facts(model) == before


def test_a_threshold_is_set_in_the_file_for_one_relation(learned, tmp_path):
    model = shutil.copytree(learned, tmp_path / "model")
    before = facts(model)
    edit(model, lambda rows: [[*r[:8], "1", r[9]] if r[0] == "born_in" else r for r in rows])
    assert facts(model) == [fact for fact in before if fact[1] != "born_in"] != before
    manifest = json.loads((model / "model.json").read_text())
    (model / "model.json").write_text(json.dumps(manifest | {"threshold": 0.9}))
    with pytest.raises(UserError, match="column 'threshold'"):
        facts(model)


def test_the_file_scores_alike_outside_its_folder(learned, tmp_path):
    alone = shutil.copy(learned / "patterns.tsv", tmp_path)
    entities = [{"start": 0, "end": 1, "type": "person"}, {"start": 4, "end": 5, "type": "place"}]
    sentence = {"tokens": ["Bo", "was", "born", "in", "Ulm", "."], "entities": entities}
    (tmp_path / "s.jsonl").write_text(json.dumps(sentence))
    assert (
        relsift.extract(alone, tmp_path / "s.jsonl")
        == relsift.extract(learned, tmp_path / "s.jsonl")
        != []
    )


def test_no_fact_relates_an_entity_to_itself(tmp_path):
    (tmp_path / "p.tsv").write_text("acquired\t$1 acquired $2\n")
    found = relsift.extract(
        tmp_path / "p.tsv", text="Then Acme acquired ACME. Then Acme acquired Voltex."
    )
    assert [(f.head.text, f.tail.text) for f in found] == [("Acme", "Voltex")]


@pytest.mark.parametrize(
    "pattern", ["$1:PERSON joined $2:organisation", "$1:Peop ** <place> ** $2:ORG"]
)
@pytest.mark.parametrize("person", ["PER", "person"])
def test_types_have_one_set_of_names(tmp_path, pattern, person):
    (tmp_path / "p.tsv").write_text(f"relation\tpattern\ttypes\nr\t{pattern}\tPers>Organization\n")
    (tmp_path / "n.tsv").write_text(f"Zorb\t{person}\nQuux\tORG\nUlm\tGPE\n")
    text = "Zorb joined Quux.\nZorb left Ulm for Quux."
    (found,) = relsift.extract(tmp_path / "p.tsv", text=text, names=tmp_path / "n.tsv")
    assert (found.head.type, found.tail.type) == (person, "ORG")


def test_a_type_that_no_mention_can_have_is_named(cli):
    Path("p.tsv").write_text("causes\t$1:DRUG causes $2\n")
    Path("a.txt").write_text("Heparin causes Lyme disease.")
    assert "no mention can have the type 'drug'" in cli("extract", "p.tsv", "a.txt").err


def test_a_bare_pattern_with_types_fits_plain_text(tmp_path):
    (tmp_path / "p.tsv").write_text("leads\t$2:ORG chief executive $1:PER\n")
    found = relsift.extract(tmp_path / "p.tsv", text="Microsoft chief executive Satya Nadella")
    assert [(f.head.text, f.tail.text) for f in found] == [("Satya Nadella", "Microsoft")]


@pytest.mark.parametrize("person", ["PERSON", "Peop", "person"])
def test_a_pattern_may_spell_a_type_otherwise_than_the_names(tmp_path, person):
    (tmp_path / "p.tsv").write_text(f"r\t$1:{person} joined $2\n")
    (tmp_path / "n.tsv").write_text("Zorb\tPER\nQuux\tORG\n")
    assert relsift.extract(tmp_path / "p.tsv", text="Zorb joined Quux.", names=tmp_path / "n.tsv")


@pytest.mark.parametrize(
    "header", ["", "head\trelation\ttail\tsentence\n", "Head\tRelation\tTail\n"]
)
def test_a_rejected_fact_stays_out_with_or_without_a_header(recipe_run, tmp_path, header):
    model = shutil.copytree(recipe_run / "model", tmp_path / "model")
    (model / "rejected.tsv").write_text(f"{header}Ada\tborn_in\tLondon\n")
    assert load_model(model).rejected == (("Ada", "born_in", "London", ""),)
