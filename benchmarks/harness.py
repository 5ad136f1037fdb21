"""What the benchmarks share: the public data, a stopwatch and a table."""

import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

DATA = Path(os.environ.get("RELSIFT_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
ENGLISH = ("conll04", "semeval", "kbp37", "scierc", "nyt")


def seconds(work, repeats=3):
    """The least wall time of some calls, so that loading and compiling do not count."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def table(header, rows):
    """Print a Markdown table, a row as soon as it is known."""
    print("|", " | ".join(header), "|")
    print("|---" * len(header) + "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()


def compare(rows):
    """Print rows of (task, peer's name, peer's seconds, our seconds), with their ratio."""
    table(
        ("task", "peer", "peer's time", "relsift", "ratio"),
        (
            (task, peer, f"{theirs:.3g} s", f"{ours:.3g} s", f"{theirs / ours:.1f}×")
            for task, peer, theirs, ours in rows
        ),
    )


def measure(*arguments, environment=None):
    """The wall seconds and peak megabytes of `relsift ARGUMENTS`, start-up included."""
    return measure_python("-m", "relsift", *arguments, environment=environment)[:2]


def measure_python(*arguments, environment=None):
    """The wall seconds, peak megabytes and output of a new Python process."""
    command, start = [sys.executable, *map(str, arguments)], time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        variables = os.environ | {name: str(value) for name, value in (environment or {}).items()}
        variables.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
        process = subprocess.Popen(command, stdout=output, stderr=output, env=variables)
        shared, ended = [0], threading.Event()
        watcher = threading.Thread(target=_watch, args=(process.pid, shared, ended))
        watcher.start()
        _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - start
        ended.set()
        watcher.join()
        output.seek(0)
        if status:
            raise SystemExit(f"{' '.join(command)} failed:\n{output.read()[-2000:]}")
        peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return elapsed, max(peak, *shared), output.read()


def _watch(pid, samples, ended):
    """On Linux, sample the megabytes of a process with its forks, each shared page counted once."""
    while not ended.wait(0.25):
        with suppress(OSError, TypeError):
            if forks := Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
                tables = (Path(f"/proc/{each}/smaps_rollup").read_text() for each in (pid, *forks))
                samples.append(sum(int(re.search(r"Pss: *(\d+)", t)[1]) for t in tables) / 2**10)
