"""What plain text adds to a small treebank: python benchmarks/malt_learning_curve.py [--dev]

The text is the words of the training split and, for English and Portuguese, of a relation corpus.
Each figure is the UAS with gold tags / with the parser's own tags, as a mean over samples.
"""

import argparse

import numpy as np
from harness import DATA, table

from relsift.core import Corpus
from relsift.core.data.tables import Tokens
from relsift.core.io.inputs import Inputs
from relsift.plugins.evaluators.attachment import attachment
from relsift.plugins.parsers.malt.model import MaltModel
from relsift.plugins.parsers.malt.settings import MaltSettings
from relsift.plugins.parsers.malt.unlabelled import train_with_text, word_classes

MORE_TEXT = {"en_ewt": "kbp37", "fr_sequoia": None, "pt_bosque": "dbpedia_pt"}
MOST_WORDS = 1_000_000


def read(path):
    return Inputs([DATA / path]).read()


def plain_text(treebank, more):
    parts = [treebank, read(f"relations/{more}/train.jsonl.gz")] if more else [treebank]
    text = Corpus.concat([Corpus(part.sentences, Tokens(part.tokens.form)) for part in parts])
    return text.take(np.cumsum(text.sentences.length) <= MOST_WORDS)


def scores(model, test):
    inputs = test, model.encoder.tag(test)
    return [100 * attachment(test, model.parse(corpus))["uas"] for corpus in inputs]


def rows(name, options):
    has_train = (DATA / "treebanks" / name / "train.conllu.gz").exists()
    train = read(f"treebanks/{name}/{'train' if has_train else 'dev'}.conllu.gz")
    test = read(f"treebanks/{name}/{'dev' if options.dev and has_train else 'test'}.conllu.gz")
    text = plain_text(train, None if options.own_text else MORE_TEXT[name])
    classes = word_classes(text, seed=0)
    for size in [min(size or len(train), len(train)) for size in options.sizes]:
        figures, samples = [], 1 if size == len(train) else 5 if size == 100 else 2
        for seed in range(samples):
            sample = train.take(np.random.default_rng(seed).permutation(len(train))[:size])
            models = [MaltModel.train(sample, seed)]
            for grammars in ((), MaltSettings.grammars):
                models.append(train_with_text(sample, text, classes, grammars, seed))
            figures.append([scores(model, test) for model in models])
        means = (f"{gold:.1f} / {own:.1f}" for gold, own in np.mean(figures, axis=0))
        yield name, f"{len(text.tokens):,}", f"{size:,}", samples, *means


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--dev", action="store_true", help="score on dev, where it is held out")
    arguments.add_argument("--own-text", action="store_true", help="no relation corpus as text")
    arguments.add_argument("--treebanks", nargs="+", default=list(MORE_TEXT), choices=MORE_TEXT)
    arguments.add_argument("--sizes", nargs="+", type=int, default=[25, 100, 400, 0], help="0: all")
    options = arguments.parse_args()
    header = "treebank", "words of text", "trees", "samples", "alone", "no grammars", "with text"
    table(header, (row for name in options.treebanks for row in rows(name, options)))
