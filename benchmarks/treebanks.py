"""Every parser on every treebank: python benchmarks/treebanks.py [--dev] [TREEBANK...]

Directed accuracy without punctuation, with gold universal tags. A parser trains on the train
split, else on dev, else on the test split's text, which leaves `malt` nothing to learn from.
"""

import argparse
import logging
from dataclasses import replace

import numpy as np
from harness import DATA, table

from relsift.config import compose
from relsift.core import Trees
from relsift.core.io.inputs import Inputs
from relsift.core.run.pipeline import Run
from relsift.plugins.evaluators.attachment import attachment
from relsift.plugins.parsers.induction import training_set
from relsift.plugins.parsers.settings import InductionSettings


def adjacent(step):
    """Each word's head is the next or the previous word that is not punctuation."""

    def parse(train, test):
        words = np.flatnonzero(test.tags.encode(["PUNCT"]) < 0)
        start = np.repeat(test.offsets[:-1], test.sentences.length)
        neighbour, head = np.roll(words, -step), np.zeros(len(start), int)
        head[words] = np.where(start[neighbour] == start[words], neighbour - start[words] + 1, 0)
        return Trees(head)

    return parse


def untrained(priors):
    def parse(train, test):
        found = training_set(train, InductionSettings(priors), seed=0)
        return found.prior.parse(found.alphabet.encode(test), test.sentences.length)

    return parse


def chosen(overrides):
    def parse(train, test):
        choices = compose(["evaluator=attachment", *overrides.split()]).choices
        return Run(choices, {"train": train, "test": test}).trees("test")

    return parse


def supervised(train, test):
    return chosen("parser=malt")(train, test) if "trees" in train.has else None


PARSERS = {
    "previous word": adjacent(-1),
    "next word": adjacent(+1),
    "`left_branching`": chosen("parser=left_branching"),
    "`dmv`": chosen("parser=dmv"),
    "closed-class prior, untrained": untrained("closed_class"),
    "`dmv`, closed-class prior": chosen("parser=dmv parser.priors=closed_class"),
    "`ncmi_mst`": chosen("parser=ncmi_mst"),
    "`ncmi_mst`, NCMI as printed": chosen("parser=ncmi_mst parser.association=printed"),
    "`subtree_dop`": chosen("parser=subtree_dop"),
    "UD prior, untrained": untrained("ud"),
    "`dmv_ud`": chosen("parser=dmv_ud"),
    "`ncmi_mst`, UD prior": chosen("parser=ncmi_mst parser.priors=ud"),
    "`subtree_dop`, UD prior": chosen("parser=subtree_dop parser.priors=ud"),
    "`malt` (supervised)": supervised,
}


def splits(name, held_out):
    files = {s: DATA / "treebanks" / name / f"{s}.conllu.gz" for s in ("train", "dev", "test")}
    source, target = next(file for file in files.values() if file.exists()), files[held_out]
    train, test = Inputs([source]).read(), Inputs([target]).read()
    if source == target:
        train = replace(train, tokens=replace(train.tokens, head=None, deprel=None))
    return train, test


def row(label, parse, treebanks):
    scores = [
        None
        if (trees := parse(train, test)) is None
        else 100 * attachment(test, trees)["without_punctuation"]["uas"]
        for train, test in treebanks
    ]
    mean = None if None in scores else np.mean(scores)
    return label, *("–" if score is None else f"{score:.1f}" for score in [*scores, mean])


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("treebanks", nargs="*")
    arguments.add_argument("--dev", action="store_true", help="score dev, where there is one")
    options = arguments.parse_args()
    logging.getLogger("relsift").setLevel(logging.ERROR)
    held_out = "dev" if options.dev else "test"
    found = DATA.glob(f"treebanks/*/{held_out}.conllu.gz")
    names = options.treebanks or sorted(file.parent.name for file in found)
    treebanks = [splits(name, held_out) for name in names]
    table(("parser", *names, "mean"), (row(*parser, treebanks) for parser in PARSERS.items()))
