"""How long the review page waits for its server, on `wiki` and on many copies of it.

    python benchmarks/review_page.py [DOCUMENTS]

In the copies, names are swapped at random, so that their facts differ.
"""

import json
import re
import resource
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from urllib.request import Request, urlopen

import numpy as np
from harness import DATA, table

from relsift.core import Source
from relsift.reviewing.folder import started
from relsift.reviewing.review import Review
from relsift.reviewing.server import serving

WIKI = DATA / "documents" / "wiki"
NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+ [A-Z][a-z]+")
DOCUMENTS = int(sys.argv[1]) if sys.argv[1:] else 600
ANSWERS = 40 if DOCUMENTS < 10_000 else 5  # Each waits for its refitted table.


def copies(count, file):
    texts = [json.loads(line)["text"] for _, line in Source(WIKI / "train.jsonl.gz").lines()]
    names, random = (
        [name for text in texts for name in NAME.findall(text)],
        np.random.default_rng(0),
    )
    with file.open("w") as out:
        for number in range(count):
            text = texts[number % len(texts)]
            if number >= len(texts):
                text = NAME.sub(lambda _: names[random.integers(len(names))], text)
            print(json.dumps({"id": number, "text": text}), file=out)
    return file


def session(url, times):
    def call(path, body=None, label=None):
        start, data = time.perf_counter(), body and json.dumps(body).encode()
        with urlopen(Request(f"{url}api/{path}", data)) as reply:
            result = json.load(reply)
        times[label].append(time.perf_counter() - start)
        return result

    def settle(label, start):
        while (state := call("state"))["busy"]:
            time.sleep(0.05)
        assert not state["error"], state["error"]
        times[label].append(time.perf_counter() - start)

    settle("opening", time.perf_counter())
    question = call("question")["question"]
    for turn in range(ANSWERS):
        start, answer = (
            time.perf_counter(),
            question["answer"] | {"verdict": ("yes", "no")[turn % 3 > 0]},
        )
        call("answers", {"answers": [answer]})
        question = call("question")["question"]
        times["from an answer to the next question"].append(time.perf_counter() - start)
        settle("from an answer to the refitted table", start)
    for column, word in (("score", "born"), ("head", "university"), ("tail", "film")):
        fact = call(f"facts?column={column}", label="sorting the facts")["rows"][0]
        call(f"facts?column={column}&offset=50", label="their next page")
        call(f"facts?words={word}", label="searching them")
        call("evidence", fact, "a fact's evidence")
        call("document", answer, "a document")
        rule = {
            "kind": "pattern",
            "relation": "born_in",
            "value": f"$1 ** {word} * $2",
            "verdict": "always",
        }
        call("trial", {"answers": [rule]}, "trying a pattern")
        call("trust", label="the next fact of a sample")


if __name__ == "__main__":
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        folder, data = (Path(scratch, "run"), copies(DOCUMENTS, Path(scratch, "text.jsonl")))
        config = started(
            folder, ["cache=false"], {"data": data, "relations": WIKI / "relations.tsv"}
        )
        with serving(Review(folder, config)) as url:
            session(url, times)
    rows = (
        (x, *(f"{1000 * y:,.0f} ms" for y in np.percentile(times[x], [50, 95]))) for x in times if x
    )
    table(("", "median", "95th percentile"), rows)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB")
