"""Micro-averaged scores of the relations found in held-out sentences."""

import numpy as np

from relsift.core import Corpus, Evaluator, Metrics
from relsift.core.data.columns import Bools, among
from relsift.core.data.tables import Pairs
from relsift.core.model.facts import scored
from relsift.core.model.firing import are_correct
from relsift.core.model.rules import Predictions
from relsift.core.run.curves import curve, precision_recall_f1
from relsift.core.run.pipeline import Run


class RelationEvaluator(Evaluator):
    needs = frozenset({"relations"})

    def evaluate(self, run: Run) -> Metrics:
        split = run.held_out
        corpus, dev = run.splits[split], run.splits["dev"]
        found = scored(run.findings(split).predictions, corpus)
        at_any_score = scored(run.scores(split), corpus)
        points = curve(at_any_score.score, are_correct(at_any_score, corpus), len(corpus.expected))
        return {
            **score_relations(found, corpus),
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


def score_unseen_pairs(found: Predictions, corpus: Corpus, train: Corpus) -> Metrics:
    """On the entity pairs that were no candidate in training, in either order."""
    in_train = corpus.names.encode(train.names.names)
    seen = train.entity_pairs(train.candidates, ordered=False)

    def unseen(pairs: Pairs) -> Bools:
        ends = in_train[pairs.head], in_train[pairs.tail]
        low, high = np.minimum(*ends), np.maximum(*ends)
        return (low < 0) | ~among(low * np.int64(len(train.names.names)) + high, seen)

    correct = are_correct(found, corpus)[unseen(corpus.candidates[found.candidate])]
    return figures(
        correct, len(corpus.expected) if corpus.distant else int(unseen(corpus.relations).sum())
    )
