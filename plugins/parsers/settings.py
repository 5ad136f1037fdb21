"""The parsers' settings, apart from the parsers so that listing them imports nothing heavy."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from relsift.plugins.shared.settings import check_bounds

Priors: TypeAlias = Literal["none", "closed_class", "ud"]

LONGEST_TRAINED = 60  # tokens
LARGEST_FRAGMENT = 4
MOST_TREES = 100


@dataclass(frozen=True)
class InductionSettings:
    """What the parsers that learn from tags have in common.

    Attributes:
        priors: `closed_class` finds the function words of any tag set, and lets them head nothing.
            `ud` follows Universal Dependencies, and needs universal or Penn tags.
        prior_weight: How much the priors count beside what is learned.
        max_length: Train on the sentences of at most this many tokens. Where fewer than 50 are
            so short, the bound is raised.
        max_sentences: Train on a seeded sample of at most this many sentences.
        smoothing: Added to each count.
        kbest: Trees to give for each sentence. `pattern=general` proposes from all of them.
    """

    priors: Priors = "closed_class"
    prior_weight: float = 2.0
    max_length: int = 15
    max_sentences: int = 20_000
    smoothing: float = 0.1
    kbest: int = 1

    def __post_init__(self) -> None:
        check_bounds(
            self,
            prior_weight=(0, 10),
            max_length=(1, LONGEST_TRAINED),
            max_sentences=(1, 1_000_000),
            smoothing=(1e-9, 1000),
            kbest=(1, MOST_TREES),
        )


@dataclass(frozen=True)
class DmvSettings(InductionSettings):
    """The dependency model with valence.

    Attributes:
        iterations: Rounds of EM.
    """

    priors: Priors = "none"
    max_length: int = 10
    iterations: int = 40

    def __post_init__(self) -> None:
        super().__post_init__()
        check_bounds(self, iterations=(0, 10_000))


@dataclass(frozen=True)
class DmvUdSettings(DmvSettings):
    """The dependency model with valence, and with priors in training and parsing."""

    priors: Priors = "ud"
    max_length: int = 15
    iterations: int = 10


@dataclass(frozen=True)
class ForestSettings(InductionSettings):
    """How the candidate trees are found, from which arcs and fragments are learned.

    Attributes:
        association: `printed` is the paper's NCMI, under which pairs that never occur rank
            highest. `reversed` is 1 - NCMI.
        distance: With `absolute`, the order of a pair's two words is ignored.
        preposition_count: A preposition seen this often is a symbol of its own. 0 for none.
        trees: Spanning trees for each sentence, weighted by 1 / rank.
    """

    association: Literal["reversed", "printed"] = "reversed"
    distance: Literal["signed", "absolute"] = "signed"
    preposition_count: int = 20
    trees: int = 10

    def __post_init__(self) -> None:
        super().__post_init__()
        check_bounds(self, preposition_count=(0, 10**9), trees=(1, MOST_TREES))


@dataclass(frozen=True)
class NcmiSettings(ForestSettings):
    """The parser that learns dependency relations.

    Attributes:
        decoder: `eisner` gives projective trees. `chu_liu_edmonds` lets arcs cross.
    """

    decoder: Literal["eisner", "chu_liu_edmonds"] = "eisner"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.kbest > 1 and self.decoder != "eisner":
            raise ValueError("kbest above 1 needs decoder=eisner")


@dataclass(frozen=True)
class DopSettings(ForestSettings):
    """The parser that learns subtrees.

    Attributes:
        fragment_size: The most arcs, or decisions to stop, in one fragment.
        support: A fragment is kept if this many training sentences have it.
        iterations: Rounds of EM.
        rerank: How many of the relation model's best trees to choose among; at least `kbest`.
    """

    smoothing: float = 1.0
    fragment_size: int = 2
    support: int = 20
    iterations: int = 10
    rerank: int = 20

    def __post_init__(self) -> None:
        super().__post_init__()
        check_bounds(
            self,
            fragment_size=(1, LARGEST_FRAGMENT),
            support=(1, 10**9),
            iterations=(0, 10_000),
            rerank=(self.kbest, MOST_TREES),
        )
