"""From raw documents to facts, against spaCy's small entity recogniser alone on the same cores.

    python benchmarks/extraction.py [WORDS]

Needs Linux, spaCy with en_core_web_sm, and Ray. The models are the defaults, learned from each
corpus's table of facts. Each side gets a loaded model and a file, in a process that has seen none
of its text. spaCy reads a fiftieth of it, in a process for each core and with its best batch size.
"""

import filecmp
import json
import multiprocessing
import os
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from collection import KINDS, collection
from harness import DATA, measure, measure_python, table

CORES = sorted(os.sched_getaffinity(0))
TIMED = """
import os, sys, time
os.sched_setaffinity(0, map(int, sys.argv[4:]))
import relsift
model = relsift.load(sys.argv[1])
model("Ada Lovelace was born in London. She took 5 mg of aspirin.")
start = time.perf_counter()
relsift.extract(model, sys.argv[2], output=sys.argv[3])
print(time.perf_counter() - start)
"""


def ours(model, path, output, cores=CORES):
    """The seconds, and the peak megabytes of all its processes."""
    _, memory, said = measure_python("-c", TIMED, model, path, output, *cores)
    return float(said.split()[-1]), memory


def recognise(texts, batch, barrier):
    import spacy

    pipeline = spacy.load("en_core_web_sm", enable=["ner"])
    pipeline("Ada Lovelace was born in London.")
    barrier.wait()
    start = time.perf_counter()
    sum(len(document.ents) for document in pipeline.pipe(texts, batch_size=batch))
    return sum(len(text.split()) for text in texts) / (time.perf_counter() - start)


def spacy_rate(path):
    """Words a second."""
    lines = path.read_text("utf-8").splitlines()
    texts = [json.loads(line)["text"] for line in islice(lines, len(lines) // 50)]
    os.environ["OMP_NUM_THREADS"] = "1"
    context, count = multiprocessing.get_context("spawn"), len(CORES)
    with context.Manager() as manager, context.Pool(count) as pool:
        del os.environ["OMP_NUM_THREADS"]
        barrier = manager.Barrier(count)
        tasks = ([(texts[n::count], size, barrier) for n in range(count)] for size in (16, 128))
        return max(sum(pool.starmap(recognise, each, chunksize=1)) for each in tasks)


def learned(kind, folder):
    """In a process of its own, as the peak memory of each later one would start from this one's."""
    data = DATA / "documents" / kind
    given = "--data", data / "train.jsonl.gz", "--facts", data / "facts.tsv"
    measure("run", *given, "-o", folder / kind)
    return folder / kind, (folder / kind / "model" / "patterns.tsv").read_bytes().count(b"\n") - 1


def rates(models, words, folder):
    for kind, (model, rules) in models.items():
        path, size = collection(kind, words)
        theirs, (alone, _) = spacy_rate(path), ours(model, path, folder / "one", CORES[:1])
        elapsed, memory = ours(model, path, folder / "all")
        assert filecmp.cmp(folder / "one", folder / "all", shallow=False)
        rate = size / elapsed
        speeds = f"{theirs:,.0f}", f"{rate:,.0f}", f"{rate / theirs:.1f}×"
        yield kind, f"{rules:,}", *speeds, f"{alone / elapsed:.2f}×", f"{memory:.0f} MB"


def commands(model, words, folder):
    """Whole commands, with their start-up."""
    (folder / "small.txt").write_text("Ada Lovelace was born in London. She founded Acme in 1850.")
    measure("run", "-o", folder / "example")
    for name, small in (("the example's", folder / "example"), ("wiki's", model)):
        runs = (measure("extract", small, folder / "small.txt", "-o", os.devnull) for _ in range(5))
        yield f"two sentences, with {name} model", *min(runs)
    for size in (words // 40, words // 4, 4 * words):
        path, _ = collection("wiki", size)
        yield f"{size:,} words", *measure("extract", model, path, "-o", folder / str(size))
    size = words // 4
    spread = "extract", model, collection("wiki", size)[0], "-o", folder / "ray", "--ray", "local"
    figures = measure(*spread)
    assert filecmp.cmp(folder / "ray", folder / str(size), shallow=False)
    yield f"{size:,} words on Ray, with the same output", figures[0], None


if __name__ == "__main__":
    words = int(sys.argv[1]) if sys.argv[1:] else 4_000_000
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        models = {kind: learned(kind, folder) for kind in KINDS}
        header = "text", "rules", "spaCy, words/s", "relsift", "ratio", "against one core", "memory"
        table(header, rates(models, words, folder))
        timed = commands(models["wiki"][0], words, folder)
        rows = ((task, f"{time:.2f} s", f"{mb:.0f} MB" if mb else "") for task, time, mb in timed)
        table(("relsift extract", "time", "memory"), rows)
