"""Few rules, word classes and conditions on the tree, as users meet them."""

import shutil
from collections import Counter

import numpy as np
import pytest

import relsift
from relsift.core import Plugin, UserError
from relsift.core.model.classes import names_in
from relsift.models.pattern_file import read_patterns
from relsift.plugins.parsers.toolkit import SentenceParser
from relsift.plugins.patterns import classes
from relsift.plugins.shared.sheets import read_sheet, write_sheet
from relsift.reviewing.folder import edits_in
from relsift.runs.datasets import EXAMPLE
from relsift.runs.results import Result

TEST = EXAMPLE / "test.jsonl"
TEXT = "Ada Byron bought Acme Corp. Tom Hill never bought Zeta Inc. Eve Ray sold Beta Ltd."


@pytest.fixture(scope="module")
def default_run(tmp_path_factory):
    return relsift.run(output=tmp_path_factory.mktemp("default") / "run")


def facts(model, *inputs, **options):
    found = relsift.extract(model, *inputs, **options)
    return [(each.head.text, each.relation, each.tail.text, each.score) for each in found]


def test_a_model_of_few_rules_is_short_and_is_every_runs_summary(default_run, cli, tmp_path):
    done = cli("run", "scorer=rules", "-o", "few")
    few = Result.load(tmp_path / "few")
    rules = few.rules
    assert few.headline["f1"] > 0.7 and any("|" in pattern for pattern in rules.pattern)
    assert max(Counter(rules.relation[rules.weight > 0].tolist()).values()) <= 10
    for summary in (few.summary, default_run.summary, Result.load(default_run.folder).summary):
        assert summary.rules.pattern.tolist() == rules.pattern.tolist()
    assert all(pattern in done.out for pattern in rules.pattern)
    assert facts(default_run.folder / "summary.tsv", TEST) == facts("few", TEST) != []


@pytest.mark.parametrize("pattern", ["surface", "graph"])
def test_the_recipe_has_a_summary_too(pattern):
    result = relsift.run(parser="left_branching", pattern=pattern)
    best = {row["pattern"] for row in result.best_patterns}
    assert len(best & {row["pattern"] for row in result.patterns}) > 5


def test_a_bare_file_has_vetoes_and_classes_of_its_own(tmp_path):
    (file := tmp_path / "mine.tsv").write_text(
        "relation\tpattern\tweight\tclasses\n"
        "owns\t$1 ** {like:buy} $2\t0.9\t{like:buy} = Bought, acquired\n"
        "owns\t$1 never ** $2\t-1\n"
    )
    assert facts(file, text=TEXT, status="all") == [("Ada Byron", "owns", "Acme Corp.", 0.9)]


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (["", ""], "not listed"),
        (["{like:buy}=buy~", ""], "plain words"),
        (["{like:buy}=", ""], "plain words"),
        (["{like:buy} buy", ""], "not of the form"),
        (["{like:buy}=buy", "{like:buy}=get"], "twice"),
    ],
)
def test_a_class_that_is_listed_badly_or_not_at_all_is_refused(tmp_path, cells, said):
    rows = [["owns", "$1 {like:buy} $2", cell] for cell in cells]
    write_sheet(tmp_path / "mine.tsv", ["relation", "pattern", "classes"], rows)
    with pytest.raises(UserError, match=f"mine.tsv.*{said}"):
        relsift.extract(tmp_path / "mine.tsv", text=TEXT)


def test_a_stored_model_does_not_depend_on_the_shipped_classes(default_run, tmp_path, monkeypatch):
    before, stored = facts(default_run.model, TEST), default_run.folder / "model" / "patterns.tsv"
    weights = read_patterns(stored).weights
    assert set(names_in(weights.rules.pattern)) == set(weights.classes) != set()
    monkeypatch.setattr(classes, "english_vocabulary", None)
    monkeypatch.setattr(classes, "_english", None)
    assert facts(default_run.folder, TEST) == before
    assert facts(shutil.copy(stored, tmp_path), TEST) == before


def test_the_file_decides_a_class_and_a_deleted_one_is_taken_as_learned(default_run, tmp_path):
    model = shutil.copytree(default_run.folder / "model", tmp_path / "model")
    header, *rows = (row.cells for row in read_sheet(model / "patterns.tsv"))
    before = facts(model, TEST)
    write_sheet(model / "patterns.tsv", header[:-1], (row[: len(header) - 1] for row in rows))
    assert facts(model, TEST) == before
    for row in (row for row in rows if len(row) == len(header)):
        row[-1] = row[-1].partition("=")[0] + "=nothing"
    write_sheet(model / "patterns.tsv", header, rows)
    assert facts(model, TEST) != before


def test_try_says_what_a_class_holds_and_what_the_path_is(cli):
    done = cli("try", "$1 {like:killed} $2", "--sentence", "[$1 Cain] murdered [$2 Abel].")
    assert "matches 1 of 1" in done.out and "{like:killed} is killed|" in done.out
    sentence = "[$1 Ada] has founded [$2 Acme]."
    done = cli("try", "{path} $1 has $2", "--sentence", sentence, "parser=malt")
    assert "the path is 'Ada <-nsubj founded ->obj Acme'" in done.out


def test_any_parser_serves_mixed_and_sees_only_sentences_with_candidates(plug_in, tmp_path):
    seen = []

    class Star(SentenceParser):
        def parse_sentence(self, sentence):
            seen.append(" ".join(sentence.forms))
            return np.where(np.arange(len(sentence)) == 1, 0, 2).tolist()

    plug_in("parsers", Plugin("star", Star))
    result = relsift.run(parser="star", pattern="mixed", output=tmp_path / "run", cache=False)
    assert any(pattern.startswith("{path}") for pattern in result.rules.pattern)
    seen.clear()
    found = facts(
        result.folder, text="It rained. Ada Byron founded Acme Corp in the end. So it is."
    )
    assert seen == ["Ada Byron founded Acme Corp in the end ."]
    assert [fact[1] for fact in found] == ["founder_of"]


def test_a_condition_on_the_tree_is_refused_where_nothing_parses(tmp_path):
    (tmp_path / "mine.tsv").write_text("owns\t{path} $1 bought $2\n")
    with pytest.raises(UserError, match="needs a parse"):
        relsift.extract(tmp_path / "mine.tsv", text=TEXT)


def test_an_edited_class_survives_a_review_as_alternatives(default_run, tmp_path):
    run = shutil.copytree(default_run.folder, tmp_path / "run")
    header, *rows = (row.cells for row in read_sheet(run / "model" / "patterns.tsv"))
    mine = ["founder_of", "$1 {like:make} $2", *[""] * (len(header) - 3), "{like:make}=made|built"]
    write_sheet(run / "model" / "patterns.tsv", header, [*rows, mine])
    assert [(x.value, x.verdict) for x in edits_in(run)] == [("$1 made|built $2", "always")]
