"""A run's results in the terminal."""

import logging
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from relsift.cli.terminal import print_frame, print_table
from relsift.core import Metrics, Rules
from relsift.frames import Frame
from relsift.runs.comparison import Comparison
from relsift.runs.results import BOOKKEEPING

log = logging.getLogger("relsift")

_SCORES = ("precision", "recall", "f1", "predicted", "gold")
_FURTHER_ROWS = {
    "unseen_pairs": "entity pairs unseen in training",
    "known_heads": "heads that have the relation in the table",
    "from_text": "from the words alone, as in `extract`",
}


def print_metrics(metrics: Metrics) -> None:
    """A run's funnel, what it left out, and its scores."""
    if "funnel" in metrics:
        print_table("Funnel (training split)", ("", ""), metrics["funnel"].items())
    if metrics.get("skipped"):
        print_table("Left out", ("", ""), metrics["skipped"].items())
    taught = metrics.get("teaching")
    for name, figures in metrics.items():
        if name in BOOKKEEPING or (taught and not taught["measured"]):
            continue
        if "per_relation" in figures:
            _print_relations(figures, taught["relations"] if taught else {})
        else:
            print_table(name.capitalize(), ("", ""), _flattened(figures))
    if taught:
        _print_teaching(taught["relations"])


def print_comparison(comparison: Comparison) -> None:
    """A row for each run, the best of each test set first, and the cause of each failure."""
    hidden = ("folder", "error", "correct", "predicted", "gold", "macro_f1", "threshold")
    rankings, rows = comparison.rankings, Frame()
    test_set = {run: number for number, runs in enumerate(rankings, 1) for run in runs}
    for run in comparison.order:
        row = {"test set": test_set.get(run)} if len(rankings) > 1 else {}
        row |= comparison.table[run] | comparison.short_settings[run]
        rows.append({name: value for name, value in row.items() if name not in hidden})
    apart = f" on {len(rankings)} test sets, whose scores cannot be compared with each other"
    print_frame("Results" + apart * (len(rankings) > 1), rows)
    print_frame("Spread over seeds", comparison.seeds)
    for label, cause in comparison.failures.items():
        log.error("error: %s failed: %s", label, cause)


def print_rules(rules: Rules, count: int = 40, taught: bool = False) -> None:
    """The first rules of as many relations as there is room for."""
    seen: dict[str, int] = {}
    turns = []
    for relation in rules.relation.tolist():
        turns.append(seen.get(relation, 0))
        seen[relation] = turns[-1] + 1
    rows = sorted(sorted(range(len(rules)), key=turns.__getitem__)[:count])
    patterns = ("unless " * bool(rules.weight[row] < 0) + rules.pattern[row] for row in rows)
    shown = rules[np.array(rows, int)]
    types = (re.sub(r"( \| .*?) \| .*", r"\1 | ...", cell) for cell in shown.types)
    columns = {"relation": shown.relation.tolist(), "pattern": [*patterns], "types": [*types]}
    columns |= {"support": shown.support.tolist(), "precision": shown.precision.tolist()}
    columns = {name: column for name, column in columns.items() if name != "types" or any(column)}
    title = "Best patterns" + f" ({count} of {len(rules)})" * (len(rules) > count)
    title += ": precision is agreement with the model's own facts" * taught
    print_table(title, [*columns], zip(*columns.values(), strict=True))


def _print_teaching(relations: Metrics) -> None:
    counts = "examples", "answers", "candidates", "facts"
    print_table(
        "Relations in the training text",
        ("relation", "phrases", *counts, ""),
        (
            [name, " | ".join(row["phrases"]), *(row[key] for key in counts), row["remark"]]
            for name, row in relations.items()
        ),
    )
    shown = max(1, 15 // len(relations))
    print_table(
        "Some of the facts (`relsift review` measures how many are right)",
        ("head", "relation", "tail", "score"),
        (
            [fact["head"], name, fact["tail"], fact["score"]]
            for name, row in relations.items()
            for fact in row["sample"][:shown]
        ),
    )


def _print_relations(figures: Metrics, taught: Metrics) -> None:
    rows = {**figures["per_relation"], "all (micro-average)": figures}
    rows |= {label: figures[key] for key, label in _FURTHER_ROWS.items() if key in figures}
    title, precision = "Scores", "precision"
    if "split" in figures:
        split = "test" if figures["split"] == "test" else "dev, as there is no test split"
        title += f" on {split} (threshold {figures['threshold']:g})"
    if "known_heads" in figures:
        title += ": a true fact that the table lacks counts as wrong"
        precision += " at least"
    print_table(
        title,
        ("relation", precision, "recall", "F1", "reported", "gold"),
        ([name, *(row[key] for key in _SCORES)] for name, row in rows.items()),
    )
    lines = figures.get("evidence", {}).items()
    if evidence := {name: row for name, row in lines if not taught.get(name, {}).get("phrases")}:
        lines = ([name, row["examples"], row["outcome"]] for name, row in evidence.items())
        print_table("Relations", ("relation", "examples", "outcome"), lines)


def _flattened(figures: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in figures.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}.")
        elif not isinstance(value, list):
            yield f"{prefix}{name}", value
