import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import relsift

EXAMPLE = Path(relsift.__file__).parent / "example"
TEST = EXAMPLE / "test.jsonl"
ADA = {
    "id": "s1",
    "tokens": ["Ada", "Founded", "Acme", "."],
    "entities": [{"start": 0, "end": 1, "type": "PER"}, {"start": 2, "end": 3, "type": "ORG"}],
}


def test_a_stored_model_finds_what_its_run_predicted(cli, recipe_run):
    assert cli("extract", recipe_run / "model", TEST).out == (
        recipe_run / "predictions.jsonl"
    ).read_text("utf-8")


def test_a_hand_written_file_fires_on_every_match(cli):
    Path("mine.tsv").write_text("founder_of\t$1 founded $2\nlinked\t$1 * $2\n")
    Path("a=b.jsonl").write_text(json.dumps(ADA))
    first, second = map(json.loads, cli("extract", "mine.tsv", "a=b.jsonl").out.splitlines())
    assert second["relation"] == "linked"
    assert first == {
        "sentence_id": "s1",
        "relation": "founder_of",
        "head": {"text": "Ada", "type": "PER", "start": 0, "end": 1},
        "tail": {"text": "Acme", "type": "ORG", "start": 2, "end": 3},
        "score": 1.0,
        "patterns": ["$1 founded $2"],
        "weights": [None],
        "text": "Ada Founded Acme .",
        "status": "stated",
    }


@pytest.mark.parametrize("pattern", ["surface", "general"])
def test_edits_to_a_model_take_effect(tmp_path, pattern):
    model = (
        relsift.run(parser="left_branching", pattern=pattern, output=tmp_path / "run").folder
        / "model"
    )
    rows = (model / "patterns.tsv").read_text("utf-8").splitlines()
    kept = [row for row in rows if not row.startswith("born_in")]
    assert "born_in" in {found.relation for found in relsift.extract(model, TEST)}
    (model / "patterns.tsv").write_text("\n".join([*kept, "started\t$1 founded $2"]), "utf-8")
    assert "born_in" not in {found.relation for found in relsift.extract(model, TEST)}
    (found,) = relsift.extract(model, text="Ada Lovelace founded Acme Engines.")
    assert (found.relation, found.score, found.tail.start_char) == ("started", 1.0, 21)


def test_surface_patterns_load_neither_a_parser_nor_jax(tmp_path):
    model = relsift.run(pattern="surface", output=tmp_path / "run").folder
    code = f"import relsift, sys; assert relsift.extract({str(model)!r}, '-'); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code], input=TEST.read_bytes(), capture_output=True, check=True
    )
    heavy = {"jax", "hydra", "nltk", "sklearn", "pandas", "relsift.plugins.parsers.dmv.parser"}
    assert not heavy & set(done.stdout.decode().split())


def test_a_graph_model_brings_its_parser(tmp_path):
    folder = relsift.run(pattern="graph", output=tmp_path / "run").folder
    relsift.extract(folder, TEST, output=tmp_path / "again.jsonl")
    assert (
        (tmp_path / "again.jsonl").read_bytes()
        == (folder / "predictions.jsonl").read_bytes()
        != b""
    )


def test_a_fault_leaves_no_output_and_spares_the_old(cli, recipe_run):
    Path("bad.tsv").write_text("r\t$1 a $2\n\nr\t$1 alone\n")
    Path("bad.jsonl").write_bytes(TEST.read_bytes() + b"{\n")
    Path("out").write_text("old")
    for arguments, message in [
        (["bad.tsv", TEST, "-o", "out"], "bad.tsv:3: "),
        ([recipe_run, TEST, "bad.jsonl", "-o", "out"], "bad.jsonl:70: "),
        ([recipe_run, "out", "-o", "out"], "an input"),
        ([".", TEST, "-o", "out"], "not a model"),
    ]:
        failed = cli("extract", *arguments)
        assert (failed.status, message in failed.err, Path("out").read_text()) == (2, True, "old")
    assert len(list(Path().iterdir())) == 3


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("model.json", lambda text: text.replace('"format": 2', '"format": 3'), "Upgrade relsift"),
        ("model.json", lambda text: text[:50], "damaged model"),
        ("model.json", lambda text: text.replace('"surface"', '"gone"'), "no pattern 'gone'"),
        ("entities/state.json", lambda text: text[:50], "entities=auto"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(cli, recipe_run, file, damage, message):
    path = shutil.copytree(recipe_run / "model", Path("model")) / file
    path.write_text(damage(path.read_text("utf-8")), "utf-8")
    failed = cli("extract", "model", TEST)
    assert (failed.status, message in failed.err) == (2, True)


def test_types_that_the_model_does_not_know_are_reported(cli, recipe_run):
    Path("in.jsonl").write_text(json.dumps(ADA).replace("PER", "Robot"))
    assert "mentions of type Robot" in cli("extract", recipe_run, "in.jsonl").err


def test_a_closed_pipe_ends_it_quietly(recipe_run, tmp_path):
    (tmp_path / "in.jsonl").write_bytes(TEST.read_bytes() * 100)
    command = [sys.executable, "-m", "relsift", "extract", recipe_run, tmp_path / "in.jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("start", ["News:\t", '["', '{"a": 1} ', "<?xml ", "\ufeff", "\ud83d "])
def test_text_is_text(project, start):
    text = f"{start}Ada Lovelace was born in London."
    (found,) = relsift.extract("out", text=text)
    assert text[found.tail.start_char : found.tail.end_char] == "London"


@pytest.mark.parametrize("text", ["", " \n", "Nothing happened."])
def test_a_table_with_no_rows_keeps_its_columns(project, text):
    full = relsift.extract("out", text="Ada Lovelace was born in London.").to_pandas()
    empty = relsift.extract("out", text=text).to_pandas()
    assert (len(full), len(empty), list(empty.columns)) == (1, 0, list(full.columns))
    assert "filler" in relsift.query("out", "ix", "Nobody").to_pandas()
