import numpy as np

from relsift.core import Mention, Relation, Sentence, Symbols, Weights, corpus_of
from relsift.core.model.rules import Predictions
from relsift.plugins.scorers.thresholds import by_evidence, for_table


def labelled(count, scores):
    """A sentence for each score, of which the first `count` have the relation."""
    mentions = [Mention(0, 1), Mention(1, 2)]
    corpus = corpus_of(
        Sentence([f"a{n}", f"b{n}"], mentions, [Relation(0, 1, "r")] * (n < count), [(0, 1)])
        for n in range(len(scores))
    )
    rows = np.arange(len(scores))
    return Predictions(rows, Symbols.repeat("r", len(rows)), np.array(scores)), corpus


def test_a_tables_gaps_lower_the_threshold_with_the_scores():
    full, sparse = (for_table(*labelled(5, [score] * 20)) for score in (0.9, 0.09))
    assert full == 0.5 and 0.02 < sparse < 0.09


def test_a_relation_reports_no_more_than_its_examples_allow():
    scores = np.linspace(0.9, 0.5, 200).round(4)
    weights = Weights(rules=None, threshold=0.4)
    (threshold,) = by_evidence(weights, *labelled(3, scores), sampled=1).values()
    assert (scores >= threshold).sum() == 3 + 3 * 3
    assert not by_evidence(weights, *labelled(20, scores), sampled=1)
