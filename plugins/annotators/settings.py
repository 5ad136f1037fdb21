"""The annotators' settings, apart from their code so that listing them imports nothing heavy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from relsift.plugins.shared.descriptions import Description
from relsift.plugins.shared.settings import check_bounds

DateOrder: TypeAlias = Literal["unknown", "day_first", "month_first"]


@dataclass(frozen=True)
class TokenizerSettings:
    """Splits text into sentences and tokens, with abbreviations learned from the training text.

    Attributes:
        abbreviations: Further ones, each with its full stop: `tokenizer.abbreviations=[Hbf.,Str.]`.
        facts, names: The run's tables. No sentence ends within a name of theirs.
    """

    abbreviations: tuple[str, ...] = ()
    facts: Path | None = None
    names: Path | None = None
    language: str = "en"


@dataclass(frozen=True)
class EntitySettings:
    """The input's own mentions; else the tables' names, values, and what the recogniser finds.

    Attributes:
        recogniser: Whether a tagger finds the names that no table lists. It learns from the run's
            annotation or tables, and starts from the shipped English model.
        capitals: Whether runs of capitalised words are names, where there is no recogniser.
        guess_score: In a run with `--names`, scores are learned on listed names alone. A fact about
            an unlisted name must then reach this score, besides the model's threshold.
        values: Dates, numbers and web addresses. `auto` finds the kinds that the facts are about.
        case: Whether a listed name's capitals must be in the text. With `auto` they must, except
            for a type whose names the training text mostly has in lower case.
        forget_unseen: Whether to drop the facts' names that the training text lacks. A run does
            so to score held-out documents as new ones.
    """

    recogniser: bool = True
    capitals: bool = True
    forget_unseen: bool = False
    guess_score: float = 0.5
    values: Literal["auto", "all", "none"] = "auto"
    case: Literal["auto", "match", "ignore"] = "auto"
    described_relations: tuple[Description, ...] = ()
    corrected_names: tuple[tuple[str, str], ...] = ()
    facts: Path | None = None
    names: Path | None = None
    language: str = "en"
    dates: DateOrder = "unknown"

    def __post_init__(self) -> None:
        check_bounds(self, guess_score=(0, 1))


@dataclass(frozen=True)
class CapitalsSettings(EntitySettings):
    """The input's own mentions; else the tables' names, values, and runs of capitalised words."""

    recogniser: bool = False


@dataclass(frozen=True)
class NameSettings(EntitySettings):
    """The input's own mentions; else only the names in the tables. See `entities=auto`."""

    recogniser: bool = False
    capitals: bool = False
    values: Literal["auto", "all", "none"] = "none"


@dataclass(frozen=True)
class TransformersSettings(EntitySettings):
    """As `auto`, but a pretrained model teaches the recogniser. It needs the `teacher` extra.

    Attributes:
        model: A token-classification model's name on the Hugging Face Hub, or its folder.
        sentences: How many of the training text's it reads.
    """

    model: str = "dslim/bert-base-NER"
    sentences: int = 3000

    def __post_init__(self) -> None:
        check_bounds(self, guess_score=(0, 1), sentences=(1, 20_000))


@dataclass(frozen=True)
class SpacySettings:
    """A spaCy pipeline, run on relsift's tokens. It needs the `spacy` extra.

    Attributes:
        model: The name of an installed pipeline, such as `de_core_news_sm`.
    """

    model: str = "en_core_web_sm"


@dataclass(frozen=True)
class DistantSettings:
    """Labels each pair of mentions by the table of `--facts`. Without one, the input's labels stay.

    Attributes:
        symmetric: The relations that hold both ways: `labeller.symmetric=[spouse,sibling]`.
        negatives: The pairs that have no relation unless the table says so: those whose two names
            are `listed` in either table, or `known` from some fact, or `all`.
        unknown_weight: How much any other pair counts as a negative, from 0 for not at all to 1.
    """

    symmetric: tuple[str, ...] = ()
    negatives: Literal["listed", "known", "all"] = "listed"
    unknown_weight: float = 0.3
    described_relations: tuple[Description, ...] = ()
    facts: Path | None = None
    names: Path | None = None
    language: str = "en"
    dates: DateOrder = "unknown"

    def __post_init__(self) -> None:
        check_bounds(self, unknown_weight=(0, 1))


@dataclass(frozen=True)
class LinkSettings:
    """Joins the mentions of one entity within a document, and reports it by its fullest name.

    Attributes:
        pronouns: Whether pronouns, and phrases such as "the company", are mentions too.
    """

    pronouns: bool = True
    language: str = "en"


@dataclass(frozen=True)
class CueSettings:
    """Tells what a sentence states from what it denies, supposes, or says of someone else.

    Attributes:
        file: Cues of your own, in place of those that are shipped for the language.
    """

    file: Path | None = None
    language: str = "en"


@dataclass(frozen=True)
class InducedSettings:
    """Word classes that are learned from the training text, in any language.

    Attributes:
        classes: How many there are.
    """

    classes: int = 32

    def __post_init__(self) -> None:
        check_bounds(self, classes=(2, 512))


@dataclass(frozen=True)
class AutoTaggerSettings:
    """The input's own tags; else, for English, the shipped tagger's; else induced word classes.

    The training text decides. Any other text is then given tags of the same set.
    """

    language: str = "en"
