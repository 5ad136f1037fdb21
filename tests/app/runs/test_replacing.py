import gzip
import os
import resource
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import relsift

pytestmark = pytest.mark.usefixtures("project")

WRITERS = {
    "extract": "extract out/model docs -o",
    "facts": "extract out/model docs --facts-out",
    "mwe": "mwe docs -o",
    "parse": "parse docs parser=left_branching -o",
    "correct": "correct docs/a.txt --train docs --apply -o",
    "query": "query out/model ix Microsoft -o",
    "index": "index docs -o",
}
OWN_FILES = ["out/model/patterns.tsv", "out/model/entities/state.json", "out/metrics.json"]


@pytest.mark.parametrize(
    ("command", "target"),
    [
        *((name, "docs/a.txt") for name in WRITERS if name != "query"),
        *((name, target) for name in WRITERS for target in OWN_FILES),
        *((name, "facts.tsv") for name in ("extract", "facts", "query")),
        ("extract", "docs/../docs/a.txt"),
        ("correct", "docs/lives.txt"),
        ("query", "ix"),
    ],
)
def test_no_command_replaces_what_it_would_cost_to_lose(cli, command, target):
    before = Path(target).read_bytes()
    failed = cli(*WRITERS[command].split(), target)
    assert (failed.status, failed.out, Path(target).read_bytes()) == (2, "", before)
    assert f"{target}: this file is" in failed.err


def test_a_file_is_known_under_any_name(cli):
    Path("link").symlink_to("docs/a.txt")
    Path("far.txt").write_text("Niels Bohr was born in Copenhagen.")
    Path("docs/near.txt").symlink_to("../far.txt")
    for target in ("link", "far.txt"):
        assert "a document" in cli("extract", "out", "docs", "-o", target).err
    assert "another output" in cli("extract", "out", "docs", "-o", "x", "--facts-out", "./x").err
    assert "an input" in cli("mwe", "docs", "names=facts.tsv", "-o", "facts.tsv").err
    with Path("far.txt").open() as stream:
        command = [sys.executable, "-m", "relsift", "extract", "out", "-", "-o", "far.txt"]
        assert b"an input" in subprocess.run(command, stdin=stream, capture_output=True).stderr


def test_a_model_knows_its_table_wherever_both_go_and_shows_no_path(monkeypatch, learned):
    shutil.copytree("out/model", "elsewhere/copy")
    monkeypatch.chdir("elsewhere")
    Path("../facts.tsv").rename("renamed.tsv")
    for model in ("copy", "copy/patterns.tsv", relsift.open_model("copy")):
        with pytest.raises(relsift.UserError, match="a table that the model learned from"):
            relsift.extract(model, "../docs", facts_out="renamed.tsv")
    stored = b"".join(file.read_bytes() for file in Path("copy").rglob("*") if file.is_file())
    assert b"facts.tsv" not in stored
    assert bytes(learned) not in stored


def test_a_run_knows_its_table_though_rows_were_added(cli, monkeypatch):
    with Path("facts.tsv").open("a") as stream:
        stream.write("Niels Bohr\tborn_in\tCopenhagen\n")
    monkeypatch.chdir("docs")
    assert "learned from" in cli("extract", "../out", ".", "--facts-out", "../facts.tsv").err


@pytest.mark.parametrize("target", ["old.txt", "out/found.jsonl", "out/model/x", "docs/old.tsv"])
def test_any_other_file_is_replaced_and_keeps_its_mode(cli, target):
    Path(target).write_text("old")
    Path(target).chmod(0o600)
    assert cli("extract", "out", "docs", "-o", target).status == 0
    assert Path(target).read_text("utf-8") == cli("extract", "out", "docs").out
    assert Path(target).stat().st_mode & 0o777 == 0o600


def test_results_among_the_documents_are_not_read(cli):
    clean = cli("extract", "out", "docs").out
    for _ in range(2):
        assert cli("extract", "out", "docs", "-o", "docs/found.jsonl").status == 0
        assert Path("docs/found.jsonl").read_text("utf-8") == clean
    assert cli("extract", "out", "docs").out == clean
    Path("docs/piped.txt.gz").write_bytes(gzip.compress(clean.encode()))
    cli("query", "out", "ix", "Ada Lovelace", "-o", "docs/answers.jsonl")
    shutil.copy("ix", "docs")
    shutil.copytree("out/model", "docs/model")
    again = cli("extract", "out", "docs")
    assert (again.out, "own output: docs/found.jsonl" in again.err) == (clean, True)
    shutil.rmtree("docs/model")
    assert cli("extract", "out", *sorted(Path("docs").iterdir())).out == clean


def test_documents_that_only_resemble_results_are_read():
    Path("docs/b.jsonl").write_text('{"sentence_id":1,"text":"Zed Ames was born in Oslo."}\n')
    assert "Zed Ames" in {found.head.text for found in relsift.extract("out", "docs")}


def test_an_output_that_looks_like_a_document_is_none_until_it_is_edited(cli):
    command = "parse", "docs", "parser=left_branching"
    clean = cli(*command).out
    assert [cli(*command, "-o", "docs/trees.conllu").status for _ in range(2)] == [0, 0]
    assert Path("docs/trees.conllu").read_text("utf-8") == clean == cli(*command).out
    Path("docs/trees.conllu").write_text(f"# checked by hand\n{clean}", "utf-8")
    assert "a document" in cli(*command, "-o", "docs/trees.conllu").err


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", ["extract out docs", "query out ix 'Ada Lovelace'"])
def test_standard_output_that_is_cut_short_is_an_error(cli, command, unbuffered):
    size = len(cli(*shlex.split(command)).out) // 2  # This also compiles all that is needed.
    code = (
        f"import resource, sys, relsift.cli; resource.setrlimit({resource.RLIMIT_FSIZE}, "
        f"({size}, {size})); sys.exit(relsift.cli.program())"
    )
    with Path("piped").open("wb") as stream:
        done = subprocess.run(
            [sys.executable, "-Bc", code, *shlex.split(command)],
            stdout=stream,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
        )
    assert done.returncode == 2
    assert done.stderr.endswith(b"File too large\n")


def test_standard_output_by_its_path_adds_to_the_file_that_the_shell_opened():
    Path("log").write_text("earlier\n")
    with Path("log").open("a") as stream:
        command = [sys.executable, "-m", "relsift", "extract", "out", "docs", "-o", "/dev/stdout"]
        subprocess.run(command, stdout=stream, check=True)
    assert Path("log").read_text("utf-8").startswith("earlier\n{")


@pytest.mark.parametrize("change", ["deleted", "renamed"])
def test_an_index_quotes_only_what_its_folder_still_holds(change):
    def mentions():
        return sum(fill.mentions for fill in relsift.query("out", "ix", "Ada Lovelace"))

    Path("ix").unlink()
    relsift.index("docs", output="ix")
    before = mentions()
    Path("docs/a.txt").rename("docs/b.txt" if change == "renamed" else "gone.txt")
    relsift.index("docs", output="ix")
    assert mentions() == before - (change == "deleted")
