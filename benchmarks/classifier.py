"""The baseline: a linear SVM in scikit-learn, with every feature that relsift has and more.

Its features are all the patterns that a run proposes, with their affixes, shapes and word classes,
and beside them the 1-3-grams, skip-grams, nearby words, distance, types and argument words of a
pair, however rare. C and the threshold are chosen on dev. benchmarks/accuracy.py compares the F1.

    python benchmarks/classifier.py [CORPUS ...]

This times it against the default run. Its features are ready before its clock starts, and it is
fitted once, with the best C. relsift's clock starts at a corpus in memory; in the rows "weigh", at
its own ready features.
"""

import sys
from functools import cache

import numpy as np
from harness import DATA, ENGLISH, compare, seconds
from scipy.sparse import csr_array, hstack
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import LinearSVC

from relsift.config import compose
from relsift.core import Corpus, sentences_of
from relsift.core.model.firing import are_correct, predictions_of
from relsift.core.run.curves import curve
from relsift.core.run.pipeline import Run
from relsift.core.run.threads import in_order
from relsift.plugins.scorers.evidence import is_exclusive
from relsift.plugins.scorers.sparse import OVERLAP
from relsift.runs import execution

CORPORA = (*ENGLISH, "indore_hi", "dbpedia_pt")
LANGUAGES = {"indore_hi": "hi", "dbpedia_pt": "pt"}


def features(words, head, tail):
    order = ">" if head.start < tail.start else "<"
    left, right = sorted((head, tail), key=lambda mention: mention.start)
    between = ["^", *words[left.end : right.start], "$"]
    types = f"{head.type} {tail.type}"
    found = [f"types {types}", f"distance {min(len(between), 8 + len(between) // 5)}"]
    for size in (1, 2, 3):
        found += (" ".join(between[at : at + size]) for at in range(len(between) - size + 1))
    for skip in (2, 3):
        found += (f"{one} * {other}" for one, other in zip(between, between[skip:], strict=False))
    found += (f"typed {types} {word}" for word in between)
    found += (f"left{n} {word}" for n, word in enumerate(words[: left.start][:-3:-1]))
    found += (f"right{n} {word}" for n, word in enumerate(words[right.end :][:2]))
    found = [order + feature for feature in found]
    for name, mention in (("head", head), ("tail", tail)):
        found += (f"{name} {word}" for word in words[mention.start : mention.end])
        found.append(f"{name} is {' '.join(words[mention.start : mention.end])}")
    return found


class Classifier:
    """One that is tuned on a run's train and dev."""

    def __init__(self, run):
        train, dev = run.splits["train"], run.splits["dev"]
        self.matcher = run.pattern_type.compile(run.proposals.patterns)
        self.vectorizer = CountVectorizer(analyzer=list, binary=True, dtype=bool)
        self.relations, self.labels = train.relations.type.names, train.labels.toarray()
        self.exclusive = is_exclusive(train, OVERLAP)
        self.train, held = self.table(train, self.vectorizer.fit_transform), self.table(dev)

        @cache
        def tried(step):
            weights = self.fit(10 ** (step / 2))
            found = self.scores(held, weights)
            points = curve(found.score, are_correct(found, dev), len(dev.relations))
            return points.f1.max(), points.threshold[points.f1.argmax()], weights

        step = -4  # C moves by half a power of ten, for as long as dev gains.
        for move in (1, -1):
            while tried(step + move)[0] > tried(step)[0]:
                step += move
        self.c, (_, self.threshold, self.weights) = 10 ** (step / 2), tried(step)

    def table(self, corpus, vectorize=None):
        """[candidates, features]"""
        own = (vectorize or self.vectorizer.transform)(self._features(corpus))
        return hstack([own, self.matcher(corpus, None)], "csr").astype(float)

    def fit(self, c):
        """A relation on each core, with liblinear's own tolerance."""

        def one(labels):
            return LinearSVC(C=c, dual=True, tol=0.1, random_state=0).fit(self.train, labels)

        models = list(in_order(one, self.labels.T))
        return np.column_stack([x.coef_[0] for x in models]), [x.intercept_[0] for x in models]

    def scores(self, table, weights):
        chances = csr_array(expit(table @ weights[0] + weights[1]))
        return predictions_of(chances, self.relations, self.exclusive)

    def predict(self, table):
        found = self.scores(table, self.weights)
        return found[found.score >= self.threshold]

    def _features(self, corpus):
        for sentence in sentences_of(corpus):
            words, mentions = [form.lower() for form in sentence.forms], sentence.mentions
            for head, tail in sentence.candidates:
                yield features(words, mentions[head], mentions[tail])


@cache
def read(name):
    return execution.read_data(compose(data=DATA / "relations" / name), execution.Stopwatch(None))


def pipeline(name, *overrides):
    """A lazy run on one of the corpora, with no cache."""
    return Run(compose([f"language={LANGUAGES.get(name, 'en')}", *overrides]).choices, read(name))


def race(name):
    run = pipeline(name)
    ours = seconds(lambda: run.model, 1)
    classifier = Classifier(run)
    theirs = seconds(lambda: classifier.fit(classifier.c), 1)
    yield f"learn, {name}", "LinearSVC", theirs, ours
    scorer = run.choices["scorer"].create()
    ours = seconds(lambda: scorer.fit(run.proposals, *run.evidence, run.seed), 1)
    yield f"weigh, {name}", "LinearSVC", theirs, ours
    text = Corpus.concat([*run.splits.values()])
    table = classifier.table(text)
    theirs, ours = seconds(lambda: classifier.predict(table)), seconds(lambda: run.extract(text))
    yield f"extract, {name}", "LinearSVC", theirs, ours


if __name__ == "__main__":
    pipeline("conll04").findings("test")  # Load the compiled kernels.
    compare(row for name in sys.argv[1:] or CORPORA for row in race(name))
