import json
import os
import shutil
from pathlib import Path

import pytest

import relsift

QUICK = "parser=left_branching", "pattern=surface"
RUN = "run", *QUICK, "pattern.min_support=2"
MINE = ["answers.tsv", "results.tsv", "figures/mine.png", "model/entities/notes.txt"]


@pytest.fixture(params=["now", "0.1.0"])
def out(request, cli, recipe_run):
    shutil.copytree(recipe_run, "out")
    if request.param == "0.1.0":
        Path("out/.relsift").write_text("")  # It kept no record.
        Path("out/summary.tsv").unlink()
    return Path("out")


@pytest.mark.parametrize("options", [[], ["--overwrite"]])
def test_files_that_relsift_did_not_write_stay(cli, out, options):
    for name in MINE:
        (out / name).write_text("mine")
    (out / "metrics.json").chmod(0o600)
    assert cli(*RUN, "-o", out, *options).status == 0
    assert [name for name in MINE if not (out / name).exists()] == []
    assert [(out / name).read_text() for name in MINE] == ["mine"] * len(MINE)
    assert (out / "metrics.json").stat().st_mode & 0o777 == 0o600
    assert relsift.report(out).results[0].config["pattern"]["min_support"] == 2


@pytest.mark.parametrize("name", ["model/model.json", "model/entities/state.json", "config.yaml"])
def test_an_edit_of_any_file_is_noticed(cli, out, name):
    edited = (out / name).read_bytes() + b"\n"
    (out / name).write_bytes(edited)
    later = (out / "report.html").stat().st_mtime + 5
    os.utime(out / name, (later, later))
    assert f"{name}: this file was edited" in cli(*RUN, "-o", out).err
    assert (out / name).read_bytes() == edited
    assert cli(*RUN, "-o", out, "--overwrite").status == 0
    assert (out / name).read_bytes() != edited


def test_a_threshold_in_the_manifest_that_is_not_the_scored_one_is_an_edit(cli, out):
    manifest = out / "model/model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"threshold": 0.123}))
    os.utime(manifest, (0, 0))
    assert "model.json: this file was edited" in cli(*RUN, "-o", out).err


def test_edits_that_score_wrote_are_kept(cli, out):
    with (out / "model/patterns.tsv").open("a") as stream:
        stream.write("born_in\t$1 hails from $2\n")
    assert [cli("score", out, "-o", "edited").status for _ in range(2)] == [0, 0]
    assert cli("score", "edited", "-o", "again").status == 0
    for folder in ("edited", "again"):
        assert "was edited" in cli(*RUN, "-o", folder).err
        assert "hails" in Path(folder, "model/patterns.tsv").read_text("utf-8")
    Path("again/.relsift").write_text("")
    assert "was edited" in cli(*RUN, "-o", "again").err


def test_a_run_replaces_none_of_its_inputs(cli, out):
    assert "is an input" in cli("score", out, "-o", out).err
    assert (
        "is an input" in cli(*RUN, "--data", "out/predictions.jsonl", "-o", out, "--overwrite").err
    )


def test_a_persons_file_of_the_same_name_is_set_aside_and_only_when_asked(cli, out):
    (out / "results.tsv").write_text("mine")
    assert cli("run", "-m", *QUICK, "seed=0,1", "-o", out, "--overwrite").status == 0
    assert (out / "results.kept.tsv").read_text() == "mine"
    assert not (out / "model").exists()
    (out / "config.yaml").write_text("mine")
    assert "config.yaml: relsift did not write this" in cli(*RUN, "-o", out).err
    assert (out / "config.yaml").read_text() == "mine"


def test_a_run_can_be_replaced_from_inside_its_folder(cli, out, monkeypatch):
    monkeypatch.chdir(out)
    assert cli(*RUN, "-o", ".").status == 0
    assert "min_support: 2" in Path("config.yaml").read_text()


def test_a_report_takes_the_place_of_a_grids_own_only_if_it_covers_the_grid(cli, recipe_run):
    assert cli("run", "-m", *QUICK, "seed=0,1", "-o", "grid").status == 0
    assert "holds a grid" in cli("report", recipe_run, "-o", "grid").err
    assert cli("report", "grid", recipe_run, "-o", "grid").status == 0


@pytest.mark.parametrize("command", ["report", "score", "review"])
@pytest.mark.parametrize(
    "edit", [("\ndata:", "\ndata: 1\nold:"), ("\nparser:", "\nparser: 1\nold:")]
)
def test_a_damaged_configuration_is_named(cli, out, command, edit):
    (out / "config.yaml").write_text(f"\n{(out / 'config.yaml').read_text()}".replace(*edit))
    assert "config.yaml: damaged run" in cli(command, out).err


def test_a_report_of_nothing_is_refused(cli):
    Path("results.tsv").write_text("")
    assert "no finished run" in cli("report", ".").err
    with pytest.raises(relsift.UserError, match="no run to compare"):
        relsift.report(output="nothing")
