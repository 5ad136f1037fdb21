"""Accuracy of parser=malt: python benchmarks/malt_accuracy.py [treebanks] [scorer] [extraction]

`scorer` checks evaluator=attachment against the CoNLL 2018 scorer (pip install udtools).
"""

import gzip
import io
import sys

from harness import DATA, ENGLISH, table

import relsift
from relsift.core.io.inputs import Inputs
from relsift.plugins.evaluators.attachment import attachment
from relsift.plugins.parsers.malt.model import MaltModel

TREEBANKS = DATA / "treebanks"


def percent(*shares):
    return " / ".join(f"{100 * share:.1f}" for share in shares)


def treebanks():
    def row(folder):
        split = "train" if (folder / "train.conllu.gz").exists() else "dev"
        train, test = (Inputs([folder / f"{name}.conllu.gz"]).read() for name in (split, "test"))
        model = MaltModel.train(train, seed=0)
        tagged = model.encoder.tag(test)
        gold, own = (attachment(test, model.parse(corpus)) for corpus in (test, tagged))
        return (
            f"{folder.name} ({split}, {len(train):,})",
            percent((tagged.tags.encode(test.tags.names) == test.tags.ids).mean()),
            percent(gold["uas"], gold["las"]),
            percent(gold["without_punctuation"]["uas"]),
            percent(own["uas"], own["las"]),
        )

    header = "trained on", "tags", "UAS / LAS, gold tags", "UAS, no punctuation", "own tags"
    table(header, (row(dev.parent) for dev in sorted(TREEBANKS.glob("*/dev.conllu.gz"))))


def scorer():
    from udtools import udeval

    path = TREEBANKS / "en_ewt" / "test.conllu.gz"
    parsed = relsift.parse(path, parser="malt")
    texts = gzip.decompress(path.read_bytes()).decode(), parsed.conllu()
    official = udeval.evaluate(*(udeval.load_conllu(io.StringIO(t), "", {}) for t in texts))
    ours = attachment(parsed.corpus, parsed.trees)
    rows = ((key, f"{official[key].f1:.6f}", f"{ours[key.lower()]:.6f}") for key in ("UAS", "LAS"))
    table(("shipped model", "official scorer", "evaluator=attachment"), rows)


def extraction():
    def row(pattern, style):
        settings = {"parser": "malt", "parser.adpositions": style, "pattern": pattern}
        runs = (relsift.run(DATA / "relations" / name, **settings) for name in ENGLISH)
        scores = [run.metrics["relations"]["f1"] for run in runs]
        return pattern, style, *map(percent, [*scores, sum(scores) / len(scores)])

    cells = [
        (pattern, style) for pattern in ("surface", "graph") for style in ("treebank", "heads")
    ]
    table(("pattern", "adpositions", *ENGLISH, "mean"), (row(*cell) for cell in cells))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (treebanks, scorer, extraction)}
    for name in sys.argv[1:] or parts:
        parts[name]()
