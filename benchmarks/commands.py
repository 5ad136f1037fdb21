"""Every command and its Python function: on two sizes of input, cold and warm, with peak memory.

Cold means an empty stage cache, and warm a repeat. A command's time includes start-up; a
function's is that of a second call in one process, with an empty stage cache. Give a number of
sentences to change the smaller size. The inputs are spliced, so nothing was tuned to them;
`docs.jsonl` has Wikipedia introductions. review_page.py times the review.
"""

import json
import shlex
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from collection import collection
from harness import DATA, measure, measure_python, table
from splice import spliced

WORDS = 35  # of a sentence, so that the raw documents are as long as the other input
PARSERS = ("left_branching", "dmv", "dmv_ud", "malt", "ncmi_mst", "subtree_dop")
CELLS = [(parser, "surface") for parser in PARSERS] + [("dmv", "graph"), ("dmv", "general")]

# Each command, and the same as a call. A later one uses what earlier ones wrote.
TASKS = {
    **{
        f"run --data data.jsonl parser={parser} pattern={pattern} -o {pattern}": (
            f"run('data.jsonl', parser='{parser}', pattern='{pattern}', output='{pattern}')"
        )
        for parser, pattern in CELLS
    },
    "extract surface data.jsonl -o found": "extract('surface', 'data.jsonl', output='found')",
    "extract graph data.jsonl -o found": "extract('graph', 'data.jsonl', output='found')",
    "extract general data.jsonl -o found": "extract('general', 'data.jsonl', output='found')",
    "extract general text.txt -o found": "extract('general', 'text.txt', output='found')",
    "parse text.txt parser=malt -o trees": "parse('text.txt', parser='malt', output='trees')",
    "try '$1 of $2' --data data.jsonl": "try_pattern('$1 of $2', 'data.jsonl')",
    "score surface": "score('surface')",
    "report surface graph general": "report('surface', 'graph', 'general').table",
    "index data.jsonl -o index": "index('data.jsonl', output=os.environ['RELSIFT_CACHE'] + '/ix')",
    "query general index Microsoft": "query('general', 'index', 'Microsoft')",
    "run --data docs.jsonl --relations relations.tsv -o phrases": (
        "run('docs.jsonl', relations='relations.tsv', output='phrases')"
    ),
    "run --data docs.jsonl --facts facts.tsv -o facts": (
        "run('docs.jsonl', facts='facts.tsv', output='facts')"
    ),
    **{
        f"extract facts docs.jsonl -o found --facts-out table.{ending}": (
            f"extract('facts', 'docs.jsonl', output='found', facts_out='table.{ending}')"
        )
        for ending in ("tsv", "xlsx", "ttl")
    },
    "export facts -o NEW": "export('facts', output=os.environ['RELSIFT_CACHE'] + '/shared')",
    "mwe text.txt": "mwe('text.txt')",
    "correct text.txt --train text.txt": "correct('text.txt', train='text.txt')",
}
CALLS = """
import os, tempfile, time, relsift
for _ in range(2):
    os.environ["RELSIFT_CACHE"] = tempfile.mkdtemp(dir=".")
    start = time.perf_counter()
    relsift.{}
print(time.perf_counter() - start)
"""


def timings(sentences):
    """For each task: the command's cold and warm seconds, its megabytes, the function's seconds."""
    data = spliced(sentences)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("data.jsonl").symlink_to(data)
        with data.open(encoding="utf-8") as stream:
            lines = (" ".join(json.loads(line)["tokens"]) for line in stream)
            Path("text.txt").write_text("\n".join(lines), "utf-8")
        Path("docs.jsonl").symlink_to(collection("wiki", WORDS * sentences)[0])
        for name in ("relations.tsv", "facts.tsv"):
            Path(name).symlink_to(DATA / "documents" / "wiki" / name)
        for command, call in TASKS.items():
            cache = {"RELSIFT_CACHE": tempfile.mkdtemp(dir=".")}
            calls = (shlex.split(command.replace("NEW", new)) for new in ("one", "other"))
            (cold, memory), (warm, _) = (measure(*words, environment=cache) for words in calls)
            function = float(measure_python("-c", CALLS.format(call))[2].split()[-1])
            yield cold, warm, function, memory


def first_run():
    """The example with no compiled code on disk, and then with it."""
    with tempfile.TemporaryDirectory() as folder:
        caches = {"NUMBA_CACHE_DIR": Path(folder, "numba"), "RELSIFT_CACHE": folder}
        command = "run", "cache=false", "-o", Path(folder, "out")
        for name in ("the example, compiling", "the example, compiled"):
            yield name, f"{measure(*command, environment=caches)[0]:.1f} s"
    yield "relsift --help", f"{measure('--help')[0]:.2f} s"


if __name__ == "__main__":
    small = int(sys.argv[1]) if sys.argv[1:] else 3000
    table(("start-up", "time"), first_run())
    sizes = [list(timings(size)) for size in (small, 10 * small)]
    rows = (
        (f"`{command}`", *(f"{c:.1f} / {w:.1f} / {f:.2f} s, {mb:,.0f} MB" for c, w, f, mb in cells))
        for command, *cells in zip(TASKS, *sizes, strict=True)
    )
    table(("cold / warm / Python", f"{small:,} sentences", f"{10 * small:,}"), rows)
