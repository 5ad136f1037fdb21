import csv
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import relsift
from relsift.plugins.parsers.dmv.parser import Dmv
from relsift.reporting.bootstrap import interval, p_value, resampled_f1
from relsift.reporting.transfer import Pool
from relsift.runs import execution
from relsift.runs.comparison import sentence_counts
from relsift.runs.datasets import EXAMPLE


def rows(folder):
    with Path(folder, "results.tsv").open(newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def test_every_parser_works_with_both_pattern_types(cli):
    parsers = "left_branching,dmv,dmv_ud,malt,ncmi_mst,subtree_dop"
    done = cli("run", "-m", f"parser={parsers}", "pattern=graph,surface", "-o", "grid")
    assert done.status == 0
    assert [row["status"] for row in rows("grid")] == ["ok"] * 12
    assert all(float(r["f1_low"]) <= float(r["f1"]) <= float(r["f1_high"]) for r in rows("grid"))
    assert Path("grid/figures/precision-recall.pdf").read_bytes().startswith(b"%PDF")
    assert [path.name for path in Path().iterdir()] == ["grid"]


def test_a_failed_cell_shows_its_cause_while_the_rest_finish(cli):
    done = cli(
        "run", "-m", "parser=given,left_branching", "pattern=surface", "seed=0,1", "-o", "grid"
    )
    assert done.status == 1
    assert [row["status"] for row in rows("grid")] == ["failed", "failed", "ok", "ok"]
    assert "own trees" in rows("grid")[0]["error"]
    assert "Spread over seeds" in done.out
    assert len(relsift.report("grid").results) == 2


def test_a_grid_parses_once_resumes_and_notices_new_data(cli, monkeypatch):
    shutil.copytree(EXAMPLE, "data")
    calls, evaluate, fit = Counter(), execution.evaluate, Dmv.fit

    def interrupted(run, config, watch):
        calls["cells"] += 1
        if calls["cells"] == 2:
            raise KeyboardInterrupt
        return evaluate(run, config, watch)

    monkeypatch.setattr(execution, "evaluate", interrupted)
    monkeypatch.setattr(Dmv, "fit", lambda *arguments: calls.update(["fits"]) or fit(*arguments))
    command = "run", "-m", "--data", "data", "pattern=graph,surface", "-o", "grid"
    assert [cli(*command).status for _ in range(3)] == [130, 0, 0]
    assert calls == {"cells": 3, "fits": 1}
    shutil.copy("data/dev.jsonl", "data/test.jsonl")
    before = rows("grid")
    assert cli(*command).status == 0
    assert calls == {"cells": 5, "fits": 1}
    assert rows("grid")[0]["gold"] != before[0]["gold"] or rows("grid")[0]["f1"] != before[0]["f1"]


def test_the_joblib_launcher_gives_the_same_table(tmp_path):
    pytest.importorskip("hydra_plugins.hydra_joblib_launcher")
    sweep = "parser=left_branching", "pattern=surface", "pattern.min_support=2,4"
    alone = relsift.run(None, *sweep, multirun=True)
    launched = relsift.run(
        None, *sweep, "hydra/launcher=joblib", multirun=True, output=tmp_path / "g"
    )
    assert launched.labels == [
        f"left_branching · surface · pattern.min_support={n}" for n in (2, 4)
    ]
    assert [r.metrics for r in launched.results] == [r.metrics for r in alone.results]


def test_the_bootstrap_agrees_with_resampling_sentence_by_sentence():
    rng = np.random.default_rng(0)
    gold, predicted = rng.integers(0, 3, (200, 1)), rng.integers(0, 3, (200, 2))
    correct = rng.binomial(np.minimum(gold, predicted), [0.9, 0.5])
    counts = np.stack([correct, predicted, np.tile(gold, 2)], axis=2)
    totals = counts[rng.integers(200, size=(4000, 200))].sum(axis=1)
    plain, ours = 2 * totals[..., 0] / (totals[..., 1] + totals[..., 2]), resampled_f1(counts)
    for weights in ([1, 0], [1, -1]):
        assert interval(ours @ weights) == pytest.approx(interval(plain @ weights), abs=0.01)
    assert p_value(ours @ [1, -1]) < 0.01
    assert p_value(ours @ [0, 0]) == 1


def test_a_borrowed_pattern_changes_the_scores_as_the_report_says(tmp_path):
    grid = relsift.run(
        multirun=True, parser=["left_branching", "dmv"], pattern="surface", output=tmp_path / "g"
    )
    base, donor = grid.results
    counts = sentence_counts(base.analysis).sum(axis=0).tolist()
    assert counts == [base.headline[name] for name in ("correct", "predicted", "gold")]
    transfer = Pool([base.analysis, donor.analysis]).transfer(0, 1)
    relation, pattern, _, _, gain = transfer["rules"][0]

    def f1_with(rules):
        lines = [f"{row['relation']}\t{row['pattern']}\t{row['types']}" for row in rules]
        (tmp_path / "p.tsv").write_text("\n".join(["relation\tpattern\ttypes", *lines]), "utf-8")
        return relsift.score(tmp_path / "p.tsv", EXAMPLE).result.headline["f1"]

    borrowed = [
        row for row in donor.patterns if (row["relation"], row["pattern"]) == (relation, pattern)
    ]
    assert f1_with(base.patterns + borrowed) == pytest.approx(base.headline["f1"] + gain)
    assert f1_with(base.patterns + donor.patterns) == pytest.approx(transfer["union"][2])
