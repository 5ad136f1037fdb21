"""Test F1 of relation extraction, as docs/accuracy.md gives it. Thresholds are chosen on dev.

python benchmarks/accuracy.py [general | context | rules | recipe] [CORPUS ...]
"""

import argparse

import numpy as np
from classifier import CORPORA, Classifier, pipeline
from harness import DATA, ENGLISH, table

from relsift.cli.summary import print_rules
from relsift.core.io.inputs import Inputs
from relsift.core.model.firing import are_correct
from relsift.core.run.curves import curve
from relsift.plugins.evaluators.relations import score_relations, score_unseen_pairs
from relsift.reporting.bootstrap import p_value, resampled_f1

SIZES = (100, 1000, 5000)


def f1(found, corpus):
    return 100 * score_relations(found, corpus)["f1"]


def test_f1(run):
    return f1(run.findings("test").predictions, run.splits["test"])


def variant(run, name, setting):
    """The same run with another setting of its scorer."""
    other = pipeline(name, setting)
    for shared in ("splits", "preparer", "pattern_type", "proposals", "evidence"):
        setattr(other, shared, getattr(run, shared))
    return other


def by_sentence(found, corpus):
    """[sentences, (correct, predicted, gold)]"""
    predicted = corpus.candidates.head[found.candidate]
    heads = predicted[are_correct(found, corpus)], predicted, corpus.relations.head
    sentence = corpus.mentions.sentence
    return np.column_stack([np.bincount(sentence[each], minlength=len(corpus)) for each in heads])


def remarks(name, run, classifier):
    test = run.splits["test"]
    if name == "conll04":
        scored = run.scores("test")
        points = curve(scored.score, are_correct(scored, test), len(test.relations))
        yield f"recall at 85% precision: {points.recall[points.precision >= 0.85].max():.1%}"
        for wanted in (0.85, 0.9):
            found = variant(run, name, f"scorer.precision={wanted}").findings("test").predictions
            got = score_relations(found, test)
            yield f"scorer.precision={wanted}: P {got['precision']:.1%}, R {got['recall']:.1%}"
    if name == "semeval":
        yield f"macro-F1: {score_relations(run.findings('test').predictions, test)['macro_f1']:.1%}"
    if name == "nyt":
        manual = run.extract(Inputs([DATA / "relations/nyt/manual.jsonl.gz"]).read())
        ours, theirs = manual.predictions, classifier.predict(classifier.table(manual.corpus))
        yield f"manual: {f1(ours, manual.corpus):.1f}, classifier {f1(theirs, manual.corpus):.1f}"


def general(names):
    notes = []

    def row(name):
        run = pipeline(name)
        train, test, classifier = run.splits["train"], run.splits["test"], Classifier(run)
        both = run.findings("test").predictions, classifier.predict(classifier.table(test))
        samples = resampled_f1(np.stack([by_sentence(found, test) for found in both], axis=1))
        p, count = p_value(samples[:, 0] - samples[:, 1]), len(run.model.weights.rules)
        theirs = f"{classifier.weights[0].size:,} weights, C = {classifier.c:.2g}"
        notes.append(f"{name}: p = {p:.3f}, {count:,} rules; {theirs}")
        few = variant(run, name, "scorer=rules")
        notes.append(f"{name}: scorer=rules has {len(few.model.weights.rules)} rows")
        notes.extend(f"{name}: {remark}" for remark in remarks(name, run, classifier))
        return (
            *(f1(found, test) for found in both),
            *(100 * score_unseen_pairs(found, test, train)["f1"] for found in both),
            *(test_f1(variant(run, name, f"scorer.max_patterns={size}")) for size in SIZES),
            test_f1(few),
        )

    header = "relsift", "classifier", "relsift, unseen pairs", "classifier, unseen pairs"
    by_corpus(
        [*header, *(f"{size:,} rules" for size in SIZES), "scorer=rules"], names or CORPORA, row
    )
    print(*notes, sep="\n")


def context(names):
    settings = "pattern.argument_words=false", "pattern.classes=false"
    compare({each: each for each in settings}, names or CORPORA)


def rules(names):
    """A whole model of a few rules."""
    for name in names or ["conll04"]:
        run = pipeline(name, "scorer=rules")
        print(f"{name}: F1 {test_f1(run):.1f}")
        print_rules(run.model.weights.rules, count=1000)


def recipe(names):
    settings = {"left_branching": "parser=left_branching pattern=surface"} | {
        f"{parser}, {pattern}": f"parser={parser} pattern={pattern}"
        for parser in ("dmv", "malt")
        for pattern in ("graph", "surface")
    }
    compare(settings, names or ENGLISH)


def compare(settings, names):
    def row(name):
        return [test_f1(pipeline(name, *each.split())) for each in settings.values()]

    by_corpus(settings, names, row)


def by_corpus(header, names, row):
    def rows():
        figures = []
        for name in names:
            figures.append(row(name))
            yield name, *(f"{figure:.1f}" for figure in figures[-1])
        yield "mean", *(f"{figure:.1f}" for figure in np.mean(figures, axis=0))

    table(("corpus", *header), rows())


if __name__ == "__main__":
    tables = {each.__name__: each for each in (general, context, rules, recipe)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", choices=tables, default="general")
    parser.add_argument("corpora", nargs="*")
    arguments = parser.parse_args()
    tables[arguments.table](arguments.corpora)
