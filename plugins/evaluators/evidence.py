"""What a run's scores rest on: each relation's examples, and what a table is able to judge."""

from collections import Counter

import numpy as np

from relsift.core import Corpus, Metrics
from relsift.core.data.columns import Bools, among
from relsift.core.model.facts import ENOUGH_EXAMPLES, examples_of_relations
from relsift.core.model.rules import Predictions
from relsift.core.run.pipeline import Run


def evidence_of(run: Run, scores: Metrics) -> Metrics:
    """For each relation of the data or the table: whether it was learned or, if not, what helps."""
    train, rules = run.splits["train"], run.model.weights.rules
    examples = examples_of_relations(train)
    patterns = rules.relation[~(rules.weight <= 0)].counter()
    listed = Counter(relation for _, relation, _ in run.preparer.knowledge().facts)
    more = "add facts that the text states" if train.distant else "label more"

    def advice(name: str) -> str:
        held_out = scores.get(name, {"gold": 0, "correct": 0})
        if train.distant and not examples[name] + held_out["gold"]:
            return (
                f"no sentence has both names of any of its facts ({listed[name]:,}); "
                "check their spelling and types, or list aliases among the names"
            )
        if examples[name] < ENOUGH_EXAMPLES:
            return f"{more}, to have {ENOUGH_EXAMPLES} examples at the least"
        if not patterns[name] or (held_out["gold"] and not held_out["correct"]):
            return f"its examples share no reliable wording; {more}, or write a pattern"
        return ""

    advised = {name: advice(name) for name in sorted({*examples, *listed, *scores})}
    return {
        name: {
            "examples": examples[name],
            "outcome": f"too little evidence: {remedy}" if remedy else "learned",
        }
        for name, remedy in advised.items()
    }


def about_known_heads(found: Predictions, corpus: Corpus) -> Bools:
    """[predictions]: whether the labels give its head that relation to anything.

    A table that has one such fact tends to have them all (Galárraga et al. 2013).
    """
    relations, width = corpus.relations, np.int64(len(corpus.relations.type.names) + 1)
    relation = found.relation.encode(relations.type.names, missing=int(width) - 1)
    heads = corpus.names.ids[corpus.candidates.head[found.candidate]]
    known = corpus.names.ids[relations.head] * width + relations.type.ids
    return among(heads * width + relation, known)
