"""Scorers: from the matches of proposed patterns to the rules that are kept, and their weights."""

from dataclasses import dataclass

from relsift.core import Plugin, hookimpl


@dataclass(frozen=True)
class PrecisionSettings:
    """A pattern's weight is its precision on the training candidates of fitting types.

    Attributes:
        threshold: The least precision of a kept pattern. By default, that with the best F1 on dev.
    """

    threshold: float | None = None

    def __post_init__(self) -> None:
        _check_fraction("threshold", self.threshold)


@dataclass(frozen=True)
class WeightedSettings:
    """The weights of the rules that fire add up to the log-odds of a relation.

    Attributes:
        max_patterns: The most rows of `patterns.tsv`.
        precision: Choose the threshold with the most recall at this precision on dev.
        threshold: The least probability of a fact. By default, that with the best F1 on dev.
    """

    max_patterns: int = 25_000
    precision: float | None = None
    threshold: float | None = None

    def __post_init__(self) -> None:
        if self.max_patterns < 1:
            raise ValueError("max_patterns must be at least 1")
        _check_fraction("precision", self.precision)
        _check_fraction("threshold", self.threshold)
        if self.precision is not None and self.threshold is not None:
            raise ValueError("precision chooses the threshold, so set only one of the two")


def _check_fraction(name: str, value: float | None) -> None:
    if value is not None and not 0 <= value <= 1:
        raise ValueError(f"{name} must be from 0 to 1")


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
