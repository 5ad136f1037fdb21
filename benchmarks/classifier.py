"""The baseline: L2 logistic regression in scikit-learn on the usual features of a pair.

They are the 1-3-grams and skip-grams between the arguments, the nearby words, the distance, the
types and the arguments' own words. Its threshold is chosen on dev. As a script, this times it
against the default run, from corpora in memory; benchmarks/accuracy.py compares their F1.

    python benchmarks/classifier.py [CORPUS ...]
"""

import sys
from functools import cache

import numpy as np
from harness import DATA, ENGLISH, compare, seconds
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from relsift.config import compose
from relsift.core import Corpus, sentences_of
from relsift.core.model.firing import are_correct, predictions_of
from relsift.core.run.curves import best_threshold
from relsift.core.run.pipeline import Run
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
    def __init__(self):
        self.vectorizer = CountVectorizer(analyzer=list, binary=True, dtype=float)

    def fit(self, train, dev):
        table = self.vectorizer.fit_transform(self._features(train))
        self.relations = train.relations.type.names
        self.exclusive = train.labels.sum(axis=1).max() <= 1
        models = [
            LogisticRegression(solver="liblinear").fit(table, labels)
            for labels in train.labels.toarray().T
        ]
        self.weights = np.column_stack([model.coef_[0] for model in models])
        self.intercepts = np.array([model.intercept_[0] for model in models])
        found = self.scores(dev)
        self.threshold = best_threshold(found.score, are_correct(found, dev), len(dev.relations))
        return self

    def scores(self, corpus):
        logits = self.vectorizer.transform(self._features(corpus)) @ self.weights + self.intercepts
        return predictions_of(csr_array(1 / (1 + np.exp(-logits))), self.relations, self.exclusive)

    def predict(self, corpus):
        found = self.scores(corpus)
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
    train, dev, test = (read(name)[split] for split in ("train", "dev", "test"))
    classifier, run = Classifier(), pipeline(name)
    theirs, ours = seconds(lambda: classifier.fit(train, dev), 1), seconds(lambda: run.model, 1)
    yield f"learn, {name}", "scikit-learn", theirs, ours
    text = Corpus.concat([train, dev, test])
    theirs, ours = seconds(lambda: classifier.predict(text), 1), seconds(lambda: run.extract(text))
    yield f"extract, {name}", "scikit-learn", theirs, ours


if __name__ == "__main__":
    pipeline("conll04").findings("test")  # Load the compiled kernels.
    compare(row for name in sys.argv[1:] or CORPORA for row in race(name))
