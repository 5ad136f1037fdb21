"""The annotators' settings, apart from their code so that listing them imports nothing heavy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class InducedSettings:
    """Word classes that are learned from the training text, in any language.

    Attributes:
        classes: How many there are.
    """

    classes: int = 32

    def __post_init__(self) -> None:
        if not 2 <= self.classes <= 512:
            raise ValueError("classes must be from 2 to 512")


@dataclass(frozen=True)
class AutoTaggerSettings:
    """The input's own tags; else, for English, the shipped tagger's; else induced word classes.

    The training text decides. Any other text is then given tags of the same set.
    """

    language: str = "en"
