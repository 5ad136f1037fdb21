"""Pattern types: what is proposed from a training corpus, and how it is matched."""

import math
from dataclasses import dataclass

from relsift.core import Plugin, hookimpl
from relsift.plugins.shared.settings import check_bounds


@dataclass(frozen=True)
class RecipeSettings:
    """Patterns from the shortest dependency path between two arguments.

    Attributes:
        min_support: The distinct entity pairs of one relation that must generate a pattern.
    """

    min_support: int = 4

    def __post_init__(self) -> None:
        check_bounds(self, min_support=(1, math.inf))


@dataclass(frozen=True)
class GeneralSettings(RecipeSettings):
    """Many small patterns, with long gaps, types, stems and conditions on the arguments.

    Attributes:
        min_support: The distinct entity pairs that must have a pattern; for one that tests the
            arguments' words, the candidates.
        argument_words: Whether patterns may test the arguments' own words, which helps but can
            merely memorise known facts. Under distant supervision dev decides whether they stay.
        paths: Whether the parser's paths give patterns too. If not, no tagger or parser runs.
        classes: Whether patterns may name word classes: shipped for English, and else induced.
    """

    min_support: int = 2
    argument_words: bool = True
    paths: bool = True
    classes: bool = True
    language: str = "en"


@dataclass(frozen=True)
class MixedSettings(GeneralSettings):
    """General patterns, and conditions on the words, length and arcs of the path in the tree.

    Attributes:
        paths: Whether the paths give surface patterns too, which the conditions make needless.
    """

    paths: bool = False


@hookimpl
def relsift_patterns() -> list[Plugin]:
    return [
        Plugin(
            "general",
            f"{__name__}.general:GeneralPatterns",
            GeneralSettings,
            "Small overlapping patterns to be weighed together; matches without a parser",
            scorer="weighted",
        ),
        Plugin(
            "mixed",
            f"{__name__}.mixed:MixedPatterns",
            MixedSettings,
            "General patterns, and conditions on the path in the tree; matches on a parse",
            scorer="weighted",
        ),
        Plugin(
            "surface",
            f"{__name__}.recipe:SurfacePatterns",
            RecipeSettings,
            "A dependency path's words in sentence order, with gaps; matches without a parser",
            scorer="precision",
        ),
        Plugin(
            "graph",
            f"{__name__}.recipe:GraphPatterns",
            RecipeSettings,
            "A dependency path with its arcs; matches on a parse",
            scorer="precision",
        ),
    ]
