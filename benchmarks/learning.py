"""Learning from many raw documents and a table: python benchmarks/learning.py [DOCUMENTS ...]

The documents are Wikipedia introductions. The largest size is run again with one relation cut to
five facts, which is then taught, and for which the whole text is searched.
"""

import sys
import tempfile
from pathlib import Path

from collection import collection
from harness import DATA, measure, table

FACTS = DATA / "documents" / "wiki" / "facts.tsv"


def row(documents, facts, name):
    path, words = collection("wiki", documents=documents)
    with tempfile.TemporaryDirectory() as folder:
        command = "run", "--data", path, "--facts", facts, "-o", Path(folder, "out")
        time, memory = measure(*command, environment={"RELSIFT_CACHE": folder})
    return f"{documents:,}", f"{words:,}", name, f"{time:.0f} s", f"{memory:,.0f} MB"


def rows(sizes):
    yield from (row(size, FACTS, "whole") for size in sizes)
    lines = FACTS.read_text("utf-8").splitlines(keepends=True)
    dropped = set([line for line in lines if "\tspouse\t" in line][5:])
    with tempfile.TemporaryDirectory() as folder:
        few = Path(folder, "facts.tsv")
        few.write_text("".join(line for line in lines if line not in dropped), "utf-8")
        yield row(max(sizes), few, "a rare relation")


if __name__ == "__main__":
    sizes = list(map(int, sys.argv[1:])) or [25_000, 100_000]
    table(("documents", "words", "table", "time", "peak memory"), rows(sizes))
