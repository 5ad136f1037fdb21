import json

import pytest

import relsift
from relsift.runs.datasets import EXAMPLE


def test_the_scores_are_those_of_the_written_predictions(recipe_run):
    def rows(path):
        return [json.loads(line) for line in path.read_text("utf-8").splitlines()]

    def names(row, *spans):
        return frozenset(" ".join(row["tokens"][s["start"] : s["end"]]).lower() for s in spans)

    test = {row["id"]: row for row in rows(EXAMPLE / "test.jsonl")}
    seen = {
        names(r, a, b)
        for r in rows(EXAMPLE / "train.jsonl")
        for a in r["entities"]
        for b in r["entities"]
    }

    def claim(id, relation, head, tail):
        return id, relation, head["start"], tail["start"], names(test[id], head, tail) not in seen

    gold = {
        claim(id, link["type"], row["entities"][link["head"]], row["entities"][link["tail"]])
        for id, row in test.items()
        for link in row["relations"]
    }
    found = rows(recipe_run / "predictions.jsonl")
    said = {claim(p["sentence_id"], p["relation"], p["head"], p["tail"]) for p in found}
    metrics = json.loads((recipe_run / "metrics.json").read_text())["relations"]

    def check(figures, keep):
        ours, theirs = set(filter(keep, said)), set(filter(keep, gold))
        assert figures["precision"] == pytest.approx(len(ours & theirs) / len(ours))
        assert figures["recall"] == pytest.approx(len(ours & theirs) / len(theirs))

    check(metrics, lambda claim: True)
    check(metrics["per_relation"]["born_in"], lambda claim: claim[1] == "born_in")
    check(metrics["unseen_pairs"], lambda claim: claim[4])
    assert round(metrics["f1"], 4) in metrics["curve"]["f1"]


def test_recall_counts_what_no_candidate_reaches_and_unseen_pairs_leave_out_seen_ones(tmp_path):
    def row(head, tail, **more):
        entities = [{"start": 0, "end": 1}, {"start": 2, "end": 3}]
        relations = [{"head": 0, "tail": 1, "type": "r"}]
        return json.dumps(
            {"tokens": [head, "met", tail], "entities": entities, "relations": relations, **more}
        )

    for split in ("train", "dev"):
        (tmp_path / f"{split}.jsonl").write_text("\n".join(row(name, "z") for name in "abcd"))
    (tmp_path / "test.jsonl").write_text(
        "\n".join([row("Z", "A"), row("x", "y"), row("v", "w", candidates=[])])
    )
    figures = relsift.run(tmp_path, parser="left_branching", pattern="surface").figures
    assert (figures["correct"], figures["gold"]) == (2, 3)
    assert (figures["unseen_pairs"]["correct"], figures["unseen_pairs"]["gold"]) == (1, 2)
