"""What a run's scores rest on: each relation's examples, and what it lacks."""

from collections import Counter

from relsift.core import Metrics
from relsift.core.model.facts import ENOUGH_EXAMPLES
from relsift.core.run.pipeline import Run


def evidence_of(run: Run, scores: Metrics) -> Metrics:
    """For each relation of the data or the table: whether it was learned or, if not, what helps."""
    train, rules = run.splits["train"], run.model.weights.rules
    examples = train.distinct_relations.type.counter()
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
