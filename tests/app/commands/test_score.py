from pathlib import Path

import pytest

import relsift

QUICK = "parser=left_branching", "pattern=surface"
pytestmark = pytest.mark.usefixtures("project")


def test_score_finds_the_runs_data_from_anywhere(monkeypatch, tmp_path_factory):
    expected = relsift.report("out").results[0].headline
    model, away = Path("out/model").resolve(), tmp_path_factory.mktemp("away")
    monkeypatch.chdir(away)
    Path("facts.tsv").write_text("Some\tother\tTable\n")
    assert relsift.score(model, output="again").result.headline == expected
    monkeypatch.chdir(away / "again")
    assert relsift.score("model").result.headline == expected


def test_score_uses_the_tables_that_it_is_given(cli):
    rows = Path("facts.tsv").read_text("utf-8").splitlines()
    Path("other.tsv").write_text("\n".join(r for r in rows if "born_in" not in r), "utf-8")

    def gold(**tables):
        scores = relsift.score("out/model", **tables).result.scores
        return {row["relation"] for row in scores if row["gold"]}

    assert "born_in" in gold() - gold(facts="other.tsv")
    for option in ("--facts", "--names"):
        assert "missing.tsv: no such file" in cli("score", "out", option, "missing.tsv").err


def test_score_prepares_text_in_the_models_language():
    people = [f"{a} {b}" for a in ("Anna", "Karl", "Eva", "Otto") for b in ("Berg", "Roth", "Lang")]
    facts = list(zip(people, ["Bonn", "Ulm", "Kiel"] * 4, strict=True))
    text = "".join(f"{who} wurde am 3. Mai in {where} geboren.\n" for who, where in facts)
    Path("de.txt").write_text(text * 3)
    Path("de.tsv").write_text("".join(f"{who}\tborn_in\t{where}\n" for who, where in facts))
    relsift.run("de.txt", *QUICK, facts="de.tsv", language="de", output="de")
    scored = relsift.score("de/model", "de.txt", facts="de.tsv").result
    assert (scored.headline["f1"], scored.headline["gold"]) == (1, len(facts))
    assert scored.config["language"] == "de"
