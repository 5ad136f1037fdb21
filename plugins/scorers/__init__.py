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
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise ValueError("threshold must be from 0 to 1")


@hookimpl
def relsift_scorers() -> list[Plugin]:
    return [
        Plugin(
            "precision",
            f"{__name__}.precision:PrecisionScorer",
            PrecisionSettings,
            "Keeps the patterns above a training precision; any one of them makes a fact",
        ),
    ]
