"""SIGKILL at twenty seeded moments leaves the earlier results or the new ones, whole.

Each command is tried by this file as a script, which loads the libraries once and forks a process
for each kill. Half of the moments are times, and half are steps that change the disk, which take
too little time to be hit by chance.
"""

import gc
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import relsift

EXAMPLE = Path(relsift.__file__).parent / "example"
QUICK = "parser=left_branching", "pattern=surface"
CHANGES = {"os.rename", "os.symlink", "os.link", "os.remove", "os.rmdir", "os.mkdir"}
KILLS = 20


@pytest.mark.parametrize("command", ["run", "grid", "extract", "index"])
def test_a_kill_leaves_the_earlier_results_or_the_new_ones(command, tmp_path):
    done = subprocess.run(
        [sys.executable, __file__, command], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    outcomes = done.stdout.split()
    assert (len(outcomes), set(outcomes)) == (KILLS, {"earlier", "new"})


def run(new):
    relsift.run(None, *QUICK, f"pattern.min_support={2 if new else 4}", output="out")


def grid(new):
    sweep = f"pattern.min_support={2 if new else 4}", "seed=0,1"
    relsift.run(None, *QUICK, *sweep, multirun=True, output="out")


def extract(new):
    Path("p.tsv").write_text("born_in\t$1 * born in $2\n")
    inputs = [EXAMPLE / "train.jsonl"] * (30 if new else 1)
    relsift.extract("p.tsv", *inputs, output="out/found.jsonl")


def index(new):
    for name in ("train", "test") if new else ("train", "dev"):
        Path("docs", str(new)).mkdir(parents=True, exist_ok=True)
        Path("docs", str(new), name).write_bytes((EXAMPLE / f"{name}.jsonl").read_bytes() * 3)
    shutil.rmtree(Path("docs", str(not new)), ignore_errors=True)
    relsift.index("docs", output="out/ix")


def results():
    """All that is visible, as any program would read it, but for the times that were taken."""
    if Path("out/ix").exists():
        with closing(sqlite3.connect("out/ix")) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            tables = "files", "passages", "terms_data"
            return [connection.execute(f"SELECT * FROM {name}").fetchall() for name in tables]
    files = [file for file in Path("out").rglob("*") if file.is_file() and "/." not in str(file)]
    found = {str(f): f.name in ("timings.json", "report.html") or f.read_bytes() for f in files}
    if table := found.get("out/results.tsv"):
        header, *rows = (line.split(b"\t") for line in table.splitlines())
        found["out/results.tsv"] = [row[header.index(b"f1")] for row in rows]
    return found


def in_a_child(work, step=None, seconds=None):
    """Work until a step or a time, and give the exit code."""
    if not (child := os.fork()):
        steps, connect = [], sqlite3.connect

        def advance(*_):
            steps.append(None)
            if len(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        def connect_and_watch(path, **options):
            connection = connect(path, **options)
            connection.set_trace_callback(lambda sql: sql[:6] in ("COMMIT", "VACUUM") and advance())
            return connection

        def audit(event, arguments):
            if event in CHANGES and any("out" in Path(str(x)).parts for x in arguments[:2]):
                advance()

        if work is index:
            sqlite3.connect = connect_and_watch
        sys.addaudithook(audit)
        work(new=True)
        advance()
        Path("steps").write_text(str(len(steps)))
        time.sleep(60 * bool(seconds))
        os._exit(0)
    if seconds:
        time.sleep(seconds)
        os.kill(child, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def main(work):
    Figure.savefig = lambda figure, file, **options: file.write(b"<svg/>")  # It is half the time.
    work(new=False)
    Path("out/answers.tsv").write_text("a person's work")
    shutil.copytree("out", "earlier")
    earlier, start = results(), time.perf_counter()
    gc.freeze()
    assert in_a_child(work) == 0
    new, seconds, steps = results(), time.perf_counter() - start, int(Path("steps").read_text())
    assert new != earlier

    rng, half = random.Random(0), KILLS // 2
    moments = [{"seconds": (n + rng.random()) / half * seconds} for n in range(half)]
    moments += [{"step": steps - int((n + rng.random()) / half * steps)} for n in range(half - 1)]
    for number, moment in enumerate([*moments, {"step": steps}]):
        shutil.rmtree("out")
        shutil.copytree("earlier", "out")
        assert in_a_child(work, **moment) == -signal.SIGKILL
        found = results()
        assert found in (earlier, new), moment
        print("new" if found == new else "earlier", flush=True)
        if number % 5 == 3:
            assert in_a_child(work) == 0
            assert results() == new
            left = [p for p in Path().rglob("*") if p.is_symlink() or ".relsift-" in p.name]
            assert not left, (moment, left)


if __name__ == "__main__":
    main(globals()[sys.argv[1]])
