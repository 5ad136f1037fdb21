"""Scorers: from the matches of proposed patterns to the rules that are kept, and their weights."""

import math
from dataclasses import dataclass

from relsift.core import Plugin, hookimpl
from relsift.plugins.shared.settings import check_bounds

VETO = -1.0  # the weight of one among a few rules


@dataclass(frozen=True)
class PrecisionSettings:
    """A pattern's weight is its precision on the training candidates of fitting types.

    Attributes:
        threshold: The least precision of a kept pattern. By default, that with the best F1 on dev.
    """

    threshold: float | None = None

    def __post_init__(self) -> None:
        check_bounds(self, threshold=(0, 1))


@dataclass(frozen=True)
class WeightedSettings:
    """The weights of the rules that fire add up to the log-odds of a relation.

    Attributes:
        max_patterns: The most rows of `patterns.tsv`.
        precision: Choose the threshold with the most recall at this precision on dev.
        threshold: The least probability of a fact. By default, that with the best F1 on dev.
        compete: Whether relations compete for a candidate, where hardly any has several.
    """

    max_patterns: int = 25_000
    precision: float | None = None
    threshold: float | None = None
    compete: bool = True

    def __post_init__(self) -> None:
        check_bounds(self, max_patterns=(1, math.inf), precision=(0, 1), threshold=(0, 1))
        if self.precision is not None and self.threshold is not None:
            raise ValueError("precision chooses the threshold, so set only one of the two")


@dataclass(frozen=True)
class RulesSettings:
    """A few rules for each relation, any one of which makes a fact unless a veto fires.

    Attributes:
        max_rules: The most rules of a relation.
        max_vetoes: The most vetoes of a relation.
        threshold: The least weight of a kept rule, which is about its precision in training.
    """

    max_rules: int = 10
    max_vetoes: int = 2
    threshold: float = 0.0

    def __post_init__(self) -> None:
        check_bounds(self, max_rules=(1, math.inf), max_vetoes=(0, math.inf), threshold=(0, 1))


@hookimpl
def relsift_scorers() -> list[Plugin]:
    return [
        Plugin(
            "weighted",
            f"{__name__}.weighted:WeightedScorer",
            WeightedSettings,
            "Sparse weights, negative ones too, that add up to a calibrated probability",
        ),
        Plugin(
            "rules",
            f"{__name__}.summary:RulesScorer",
            RulesSettings,
            "At most ten rules a relation, each of which makes a fact by itself, and a few vetoes",
        ),
        Plugin(
            "precision",
            f"{__name__}.precision:PrecisionScorer",
            PrecisionSettings,
            "Keeps the patterns above a training precision; any one of them makes a fact",
        ),
    ]
