import json
import re
import shutil
from pathlib import Path

import pytest
from hydra import initialize_config_dir
from hydra.core.global_hydra import GlobalHydra

import relsift
from relsift.core.data.corpus import OVERSIZED
from relsift.runs import execution
from relsift.runs.datasets import EXAMPLE

QUICK = "parser=left_branching", "pattern=surface"


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def test_a_run_shows_its_funnel_scores_and_patterns_and_writes_nothing_unasked(cli):
    done = cli("run", *QUICK)
    assert done.status == 0
    for expected in ("labelled pairs", "with enough support", "micro-average", "$1 was born in $2"):
        assert expected in done.out
    assert "propose" in done.err
    assert not list(Path().iterdir())


def test_the_same_seed_gives_the_same_bytes(cli):
    assert [cli("run", "cache=false", "-o", name).status for name in "ab"] == [0, 0]
    first, second = contents("a"), contents("b")
    assert {
        "config.yaml",
        "metrics.json",
        "predictions.jsonl",
        "model/patterns.tsv",
    } <= first.keys()
    assert {name for name in first if first[name] != second[name]} <= {
        "timings.json",
        "report.html",
    }


def test_paths_stay_paths(cli):
    odd = "données (1), John's a=b ${x}"
    shutil.copytree(EXAMPLE, odd)
    assert cli("run", "--data", odd, "-o", f"{odd} out", *QUICK, "language=no").status == 0
    assert cli("extract", f"{odd} out/model", f"{odd}/test.jsonl").out.count("\n") > 5
    config = relsift.report(f"{odd} out").results[0].config
    assert (config["data"]["path"], config["language"]) == (odd, "no")


def test_one_file_is_split_and_the_figures_say_dev(cli):
    assert "Scores on dev" in cli("run", "--data", EXAMPLE / "train.jsonl", *QUICK).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["parser=dvm"], "no parser 'dvm'. Choose from: "),
        (["parsr=dmv"], "no setting 'parsr'"),
        (["parser.nonsense=1"], "no setting 'parser.nonsense'"),
        (["+parser.nonsense=1"], "has no setting 'nonsense'"),
        (["pattern.min_support=many"], "pattern.min_support"),
        (["seed=-1"], "seed"),
        (["data=nowhere"], "no data 'nowhere'"),
        (["data.format=nothing"], "no reader 'nothing'"),
        (["parser=dmv,malt"], "Add -m"),
        (["corpus.jsonl"], "--data"),
        (["--frobnicate"], "--frobnicate"),
        (["--data", "missing"], "missing: no such file"),
        (["--data", "empty"], "empty: there is no text"),
        (["--data", "unlabelled"], "unlabelled:1: this sentence has no relation labels"),
        (["evaluator=attachment"], "needs the input's own trees"),
        ([*QUICK, "pattern.min_support=999"], "enough support.*Lower pattern.min_support"),
    ],
)
def test_a_mistake_gets_one_message_and_no_output(cli, arguments, message):
    Path("empty").touch()
    Path("unlabelled").write_text('{"tokens": ["a"], "entities": []}')
    failed = cli("run", "-o", "out", *arguments)
    (error,) = (line for line in failed.err.splitlines() if "error" in line)
    assert (failed.status, failed.out, Path("out").exists()) == (2, "", False)
    assert re.search(message, error)


def test_a_very_long_sentence_is_counted(cli):
    shutil.copytree(EXAMPLE, "data")
    entities = [{"start": n, "end": n + 1} for n in range(5000)]
    row = {"tokens": ["a"] * 50_000, "tags": ["X"] * 50_000, "entities": entities, "relations": []}
    with Path("data/train.jsonl").open("a") as stream:
        stream.write(json.dumps(row))
    assert relsift.run("data", pattern="surface").metrics["skipped"] == {OVERSIZED: 1}


def test_what_a_user_made_is_never_overwritten_unasked(cli, recipe_run):
    Path("mine").mkdir()
    Path("mine/config.yaml").write_text("precious")
    assert "not a run's" in cli("run", *QUICK, "-o", "mine").err
    assert contents("mine") == {"config.yaml": b"precious"}

    shutil.copytree(recipe_run, "out")
    notes = [Path("out/notes.txt"), Path("out/model/backup.tsv")]
    for note in notes:
        note.write_text("mine")
    assert cli("run", *QUICK, "-o", "out").status == 0
    with Path("out/model/patterns.tsv").open("a") as stream:
        stream.write("born_in\t$1 hails from $2\n")
    edited = contents("out")
    assert "patterns.tsv: this pattern file was edited" in cli("run", *QUICK, "-o", "out").err
    assert contents("out") == edited
    assert cli("run", *QUICK, "-o", "out", "--overwrite").status == 0
    assert b"hails" not in contents("out")["model/patterns.tsv"]
    assert [note.read_text() for note in notes] == ["mine", "mine"]


def test_a_full_disk_leaves_the_earlier_run_whole(cli, recipe_run, monkeypatch):
    def full(extractions):
        raise OSError(28, "No space left on device")

    shutil.copytree(recipe_run, "out")
    monkeypatch.setattr(execution, "to_json_lines", full)
    for folder in ("out", "new"):
        failed = cli("run", *QUICK, "pattern.min_support=2", "-o", folder)
        assert (failed.status, "No space left" in failed.err) == (2, True)
    assert contents("out") == contents(recipe_run)
    assert [path.name for path in Path().iterdir()] == ["out"]


def test_a_caller_keeps_its_own_hydra(tmp_path):
    with initialize_config_dir(str(tmp_path), version_base=None):
        theirs = GlobalHydra.instance().hydra
        assert relsift.run(None, "experiment=paper").config["scorer"]["name"] == "precision"
        assert GlobalHydra.instance().hydra is theirs


def test_tables_and_results_in_the_data_folder_are_not_read_as_text(cli):
    own_text = Path(__file__).parents[3] / "examples" / "own_text"
    shutil.copytree(own_text / "news", "news")
    command = "run", "--data", "news", *QUICK
    clean = cli(*command, "--facts", own_text / "facts.tsv", "-o", "news/out").out
    Path("news/facts.txt").write_bytes((own_text / "facts.tsv").read_bytes().replace(b"\t", b";"))
    assert cli(*command, "--facts", "news/facts.txt").out == clean != ""
