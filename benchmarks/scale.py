"""Learning, extraction and queries at the paper's scale, against T: a bare loop of `json.loads`.

Name any of the parts to run those alone: recipe, default, parsers, extract, query.
"""

import json
import random
import statistics
import sys
import tempfile
from pathlib import Path

from harness import measure, seconds, table
from splice import FOLDER, spliced

RECIPE, DEFAULT, INDEX = FOLDER / "recipe", FOLDER / "default", FOLDER / "index"


def bare_loop():
    with spliced().open(encoding="utf-8") as stream:
        for line in stream:
            json.loads(line)


def run(*settings):
    with tempfile.TemporaryDirectory() as cold:
        return measure("run", "--data", spliced(), *settings, environment={"RELSIFT_CACHE": cold})


def recipe():
    yield "run parser=dmv pattern=surface", *run("experiment=paper", "-o", RECIPE)


def default():
    yield "run", *run("-o", DEFAULT)
    yield "extract, default model", *measure("extract", DEFAULT, spliced(), "-o", "/dev/null")


def parsers():
    for parser in ("left_branching", "dmv_ud", "malt", "ncmi_mst", "subtree_dop"):
        yield f"run parser={parser} pattern=surface", *run(f"parser={parser}", "pattern=surface")


def extract():
    # Nothing is kept from one batch to the next, so reading the file again gains nothing.
    for times in (1, 10):
        inputs = [spliced()] * times
        yield (
            f"extract, recipe, {times}× the input",
            *measure("extract", RECIPE, *inputs, "-o", "/dev/null"),
        )


def query():
    INDEX.unlink(missing_ok=True)
    yield "index", *measure("index", spliced(), "-o", INDEX)


def query_times():
    import relsift

    rng = random.Random(0)
    with spliced().open(encoding="utf-8") as stream:
        rows = [json.loads(line) for line in stream if rng.random() < 0.001]
    spans = [
        (row["tokens"], row["entities"][link["head"]])
        for row in rows
        for link in row["relations"][:1]
    ]
    names = [" ".join(tokens[span["start"] : span["end"]]) for tokens, span in spans][:200]
    for model in filter(Path.exists, (RECIPE, DEFAULT)):
        relsift.query(model, INDEX, *names[:5])
        times = [1000 * seconds(lambda: relsift.query(model, INDEX, name), 1) for name in names]  # noqa: B023
        deciles = statistics.quantiles(times, n=10)
        under = sum(time < 50 for time in times) / len(times)
        yield (
            model.name,
            *(f"{x:.0f} ms" for x in (deciles[4], deciles[8], max(times))),
            f"{under:.0%}",
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (recipe, default, parsers, extract, query)}
    chosen = sys.argv[1:] or list(parts)
    spliced()
    unit = seconds(bare_loop, 2)
    print(f"T = {unit:.2f} s\n")
    table(
        ("command", "time", "in T", "peak memory"),
        (
            (name, f"{time:.1f} s", f"{time / unit:.1f}", f"{memory:,.0f} MB")
            for part in chosen
            for name, time, memory in parts[part]()
        ),
    )
    if "query" in chosen:
        table(("queries with model", "median", "9 in 10", "slowest", "under 50 ms"), query_times())
