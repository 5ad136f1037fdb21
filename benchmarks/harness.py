"""What the benchmarks share: the public data, a stopwatch and a table."""

import os
import time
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
