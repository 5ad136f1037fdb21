import shutil
from pathlib import Path

import pytest

import relsift
from relsift.runs.datasets import EXAMPLE


def test_try_gives_the_precision_that_a_run_gives(recipe_run):
    rule = next(
        row for row in relsift.report(recipe_run).results[0].patterns if row["support"] > 10
    )
    trial = relsift.try_pattern(rule["pattern"], limit=3)
    assert trial.relations[0]["relation"] == rule["relation"]
    assert trial.relations[0]["matches"] >= rule["support"]
    assert sum(row["precision"] for row in trial.relations) == pytest.approx(1)
    assert len(trial.attempts) == len(trial.to_pandas()) == 3


def test_try_highlights_matches(cli):
    assert "] «was born in» [$2 " in cli("try", "$1 was born in $2").out
    assert (
        "«was born in»" in cli("try", "$1 <- was <- born <- in <- $2", "parser=left_branching").out
    )
    assert cli("try", "$1 alone").status == 2


@pytest.mark.parametrize(
    ("pattern", "sentence", "verdict"),
    [
        ("$1 founded $2", "[$1 Ada] founded [$2 Acme Inc.]", "matches 1 of 1"),
        ("$1 founded $2", "Ada Lovelace founded Acme.", "matches 1 of 2"),
        (
            "$1 founded $2",
            "[$1 Ada] has founded [$2 Acme].",
            "'founded' is wanted where the sentence has 'has'",
        ),
        ("$1 founded $2", "[$2 Ada] founded [$1 Acme].", "$2 comes first"),
        ("$1:ORG founded $2", "[$1:PER Ada] founded [$2 Acme].", "$1 is of type PER"),
    ],
)
def test_try_says_why_a_sentence_fails(cli, pattern, sentence, verdict):
    assert verdict in cli("try", pattern, "--sentence", sentence).out


def test_score_shows_what_an_edit_changed(cli, recipe_run):
    shutil.copytree(recipe_run, "run")
    patterns, learned = Path("run/model/patterns.tsv"), relsift.report("run").results[0].headline
    assert relsift.score(patterns).result.headline == learned
    rows = [row for row in patterns.read_text("utf-8").splitlines() if "\t$1 wrote $2\t" not in row]
    patterns.write_text("\n".join([*rows, "born_in\t$1 ** born ** $2:LOC"]), "utf-8")

    scored = relsift.score(patterns, output="edited")
    edits = {(row["edit"], row["pattern"]) for row in scored.edits}
    assert edits == {("added", "$1 ** born ** $2:LOC"), ("removed", "$1 wrote $2")}
    before, after, on_test, _ = scored.scores
    assert on_test["f1"] == learned["f1"]
    change = sum(1 if row["change"] == "gained" else -1 for row in scored.changes)
    assert change == after["predicted"] - before["predicted"] != 0
    assert (
        len(relsift.extract("edited", EXAMPLE / "test.jsonl"))
        == scored.result.headline["predicted"]
    )
    assert "Before and after" in cli("score", patterns, "--data", EXAMPLE).out


def test_score_takes_a_bare_file_and_all_of_one_data_file(cli):
    Path("mine.csv").write_text('Relation,Pattern\r\nborn_in,"$1 was born in $2"\r\n')
    figures = relsift.score("mine.csv", EXAMPLE / "test.jsonl").result.headline
    assert (figures["gold"], figures["precision"]) == (62, 1.0)
    assert "--data" in cli("score", "mine.csv").err


def test_results_display_in_a_notebook_as_text_and_convert(recipe_run, tmp_path):
    comparison = relsift.report(recipe_run)
    result = comparison.results[0]
    assert "$1 was born in $2" in result._repr_html_()
    assert "<svg" in result.trees[0]._repr_html_()
    assert result.patterns.to_pandas().support.min() >= 4
    assert comparison.to_pandas().f1[0] == result.scores.to_pandas().f1.iloc[-1]
    found = relsift.extract(recipe_run, text="Ada Lovelace was born in London <b>today</b>.")
    assert found.to_pandas()["tail"].tolist() == ["London"]
    assert "&lt;b&gt;" in found._repr_html_()


def test_try_takes_a_sentence_that_is_not_utf8_and_names_one_that_is_too_long():
    assert relsift.try_pattern("$1 ** $2", sentence="[$1 Ada] caf\udce9 [$2 Acme]").matched == 1
    with pytest.raises(relsift.UserError, match="at most 500 tokens"):
        relsift.try_pattern("$1 ** $2", sentence=f"[$1 Ada] {'and ' * 500}[$2 Acme]")
