"""How much of the training data gets through each step, and what to do if nothing does."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from relsift.core.data.corpus import Corpus
from relsift.core.errors import UserError
from relsift.core.model.rules import Proposals, Rules

_LOSSES = {
    "candidates": (
        "no training sentence has two entities to pair",
        "Mark the entities, or list their names.",
    ),
    "labelled pairs": (
        "no training candidate has a relation",
        "List the relations, or give facts whose two names share a sentence.",
    ),
    "patterns proposed": (
        "the labelled pairs gave no pattern",
        "Try another parser or pattern type.",
    ),
    "with enough support": (
        "no pattern has enough support: too few distinct entity pairs gave the same one",
        "Lower pattern.min_support, or add data.",
    ),
    "kept": (
        "the scorer kept no pattern",
        "Lower the scorer's threshold or the precision asked of it, or add data.",
    ),
}


@dataclass(frozen=True)
class Funnel:
    steps: dict[str, int]

    @classmethod
    def of(
        cls, train: Corpus, proposals: Proposals | None = None, rules: Rules | None = None
    ) -> Self:
        """The counts for as many steps as have been taken."""
        steps = {
            **train.counts,
            "sentences": len(train),
            "candidates": len(train.candidates),
            "labelled pairs": int(np.count_nonzero(np.diff(train.labels.indptr))),
        }
        if proposals is not None:
            steps["patterns proposed"] = int(proposals.proposed)
            steps["with enough support"] = len(proposals.patterns)
        if rules is not None:
            steps["kept"] = len(rules)  # A pattern counts once for each of its relations.
        return cls(steps)

    def check(self) -> None:
        """Name the step at which everything was lost, if there is one."""
        for step, (problem, remedy) in _LOSSES.items():
            if self.steps.get(step) == 0:
                counts = ", ".join(f"{name}: {count:,}" for name, count in self.steps.items())
                problem = f"no pattern survives, because {problem} ({counts})"
                raise UserError(problem, remedy, topic="names" if step == "candidates" else "")
