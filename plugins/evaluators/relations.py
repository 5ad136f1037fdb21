"""Micro-averaged scores of the relations found in held-out sentences."""

from dataclasses import replace
from functools import partial

import numpy as np

from relsift.core import Corpus, Evaluator, Metrics
from relsift.core.data.columns import Bools
from relsift.core.data.text import fold
from relsift.core.model.facts import about_known_heads, curve_of, scored, unseen_pairs
from relsift.core.model.firing import are_correct
from relsift.core.model.model import Model
from relsift.core.model.rules import Predictions
from relsift.core.run.curves import precision_recall_f1
from relsift.core.run.pipeline import Run
from relsift.plugins.evaluators.evidence import evidence_of

SAMPLE = 5_000  # sentences that are scored from their words alone


class RelationEvaluator(Evaluator):
    needs = frozenset({"relations"})

    def evaluate(self, run: Run) -> Metrics:
        split = run.held_out
        corpus, dev = run.splits[split], run.splits["dev"]
        found = scored(run.findings(split).predictions, corpus)
        points = curve_of(scored(run.scores(split), corpus), corpus)
        scores = _by_relation(found, corpus)
        if corpus.distant:
            judged = are_correct(found, corpus)[about_known_heads(found, corpus)]
            scores["known_heads"] = figures(judged, len(corpus.expected))
        elif run.data["train"].marked:
            scores["from_text"] = score_from_text(run.model, corpus)
        return {
            **scores,
            "evidence": evidence_of(run, scores["per_relation"]),
            "split": split,
            "threshold": run.model.weights.threshold,
            "unseen_pairs": score_unseen_pairs(found, corpus, run.splits["train"]),
            "dev": figures(
                are_correct(scored(run.findings("dev").predictions, dev), dev), len(dev.expected)
            ),
            "curve": {name: values.round(4).tolist() for name, values in points.columns().items()},
        }


def figures(correct: Bools, gold: int) -> Metrics:
    """Scores and counts, from whether each prediction is correct."""
    return figures_of(int(correct.sum()), len(correct), gold)


def figures_of(correct: int, predicted: int, gold: int) -> Metrics:
    """Precision, recall and F1, beside the counts that they come from."""
    precision, recall, f1 = map(float, precision_recall_f1(correct, predicted, gold))
    counts = {"correct": correct, "predicted": predicted, "gold": gold}
    return {"precision": precision, "recall": recall, "f1": f1, **counts}


def score_relations(found: Predictions, corpus: Corpus) -> Metrics:
    """Overall and per relation. Recall counts the relations that no candidate reaches too."""
    return _by_relation(scored(found, corpus), corpus)


def _by_relation(found: Predictions, corpus: Corpus) -> Metrics:
    correct, gold = are_correct(found, corpus), corpus.expected.type
    names = sorted({*gold.tolist(), *found.relation.tolist()})
    predicted, listed = found.relation.encode(names), gold.encode(names)
    per_relation = {
        name: figures(correct[predicted == index], int((listed == index).sum()))
        for index, name in enumerate(names)
    }
    attested = [scores["f1"] for scores in per_relation.values() if scores["gold"]]
    return {
        **figures(correct, len(gold)),
        "macro_f1": sum(attested) / max(len(attested), 1),
        "per_relation": per_relation,
    }


def score_from_text(model: Model, corpus: Corpus) -> Metrics:
    """As `extract` would do on the words alone. A fact counts once for each document."""
    corpus = corpus.take(corpus.sentences.document % (1 + len(corpus) // SAMPLE) == 0)
    document = corpus.sentences.document[corpus.mentions.sentence].tolist()
    entity, spelling = corpus.entities.tolist(), corpus.spellings.map(fold).tolist()
    entity_of = dict(zip(zip(document, spelling, strict=True), entity, strict=True))
    relations = corpus.relations
    ends = corpus.entities[[relations.head, relations.tail]].tolist()
    expected, reported = set(zip(*ends, relations.type.tolist(), strict=True)), set()
    for findings in model.predict_in_parts(model.prepare(corpus.words_only())):
        text, found = findings.corpus, findings.predictions
        pairs = text.candidates[found.candidate]
        rows = np.r_[pairs.head, pairs.tail]
        documents = text.sentences.document[text.mentions.sentence[rows]].tolist()
        names = text.names_of(rows).tolist(), text.spellings[rows].compact().map(fold).tolist()
        named = [
            entity_of.get((where, name), entity_of.get((where, written), (where, name)))
            for where, name, written in zip(documents, *names, strict=True)
        ]
        reported |= set(zip(named, named[len(found) :], found.relation.tolist(), strict=False))
    gold = len(expected) + len(corpus.unreachable)
    return figures_of(len(reported & expected), len(reported), gold)


def score_unseen_pairs(found: Predictions, corpus: Corpus, train: Corpus) -> Metrics:
    """On the entity pairs that were no candidate in training, in either order."""
    unseen = partial(unseen_pairs, corpus, train=train, seen=train.candidates)
    correct = are_correct(found, corpus)[unseen(corpus.candidates[found.candidate])]
    new = replace(corpus, relations=corpus.relations[unseen(corpus.relations)])
    # A table's held-out facts are all new, and so are those that no candidate reaches.
    return figures(correct, len(new.expected) - len(new.unreachable) * (not corpus.distant))
