"""Scorers: from the matches of proposed patterns to the rules that are kept, and their weights."""

import math
from dataclasses import dataclass

from relsift.core import Plugin, hookimpl
from relsift.plugins.shared.settings import check_bounds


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
            "precision",
            f"{__name__}.precision:PrecisionScorer",
            PrecisionSettings,
            "Keeps the patterns above a training precision; any one of them makes a fact",
        ),
    ]
