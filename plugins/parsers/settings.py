"""The parsers' settings, apart from the parsers so that listing them imports nothing heavy."""

from dataclasses import dataclass

LONGEST_FOR_EM = 60


def _check(settings: object, **bounds: tuple[float, float]) -> None:
    for name, (least, most) in bounds.items():
        if not least <= getattr(settings, name) <= most:
            raise ValueError(f"{name} must be from {least:,} to {most:,}")


@dataclass(frozen=True)
class DmvSettings:
    """Settings of the dependency model with valence.

    Attributes:
        max_length: Train on the sentences of at most this many tokens. Where fewer than 50 are
            so short, the bound is raised.
        max_sentences: Train on a seeded sample of at most this many of them.
        iterations: Rounds of EM.
        smoothing: Added to each expected count.
    """

    max_length: int = 10
    max_sentences: int = 20_000
    iterations: int = 40
    smoothing: float = 0.1
    kbest: int = 1

    def __post_init__(self) -> None:
        _check(
            self,
            max_length=(1, LONGEST_FOR_EM),
            max_sentences=(1, 10**7),
            iterations=(0, 10_000),
            smoothing=(1e-9, 1000),
        )
