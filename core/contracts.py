"""What each kind of plugin must do. Subclass a contract to inherit its defaults.

A plugin that has a settings class is constructed with an instance of it, else with nothing.
`needs` names the layers of a corpus that it reads, so that the pipeline can skip the stages
that nothing needs, and refuse an impossible combination before any work.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from relsift.core.data.columns import Ints
from relsift.core.data.corpus import Corpus, Layer
from relsift.core.data.trees import Trees
from relsift.core.io import state
from relsift.core.io.sources import Source
from relsift.core.model.classes import NO_CLASSES, Classes
from relsift.core.model.rules import Evidence, Fitting, Proposals, Weights

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from relsift.core.model.questions import Question
    from relsift.core.run.pipeline import Run

Needs: TypeAlias = Set[Layer]
Metrics: TypeAlias = dict[str, Any]


class BadPattern(ValueError):
    """Raised by `PatternType.compile`, with the pattern's index so that its line can be named."""

    def __init__(self, index: int, problem: str, remedy: str) -> None:
        super().__init__(index, problem, remedy)
        self.index, self.problem, self.remedy = index, problem, remedy


@dataclass(frozen=True)
class Knowledge:
    """What an annotator was told about the world, under the names that it was given."""

    facts: Iterable[tuple[str, str, str]] = ()  # head, relation and tail
    aliases: Iterable[tuple[str, str]] = ()  # a further name, and its entity's own
    symmetric: Collection[str] = ()  # the relations that hold both ways
    types: Collection[str] = ()  # those that it can give a mention
    names: Iterable[str] = ()  # all that it finds by their spelling

    @classmethod
    def merged(cls, parts: Sequence[Knowledge]) -> Knowledge:
        """All that several annotators know."""
        return cls(
            chain.from_iterable(part.facts for part in parts),
            chain.from_iterable(part.aliases for part in parts),
            {relation for part in parts for relation in part.symmetric},
            {name for part in parts for name in part.types},
            chain.from_iterable(part.names for part in parts),
        )


class Fitted(Protocol):
    """By default, the state is every public attribute but `settings`: arrays and JSON values."""

    def save(self, folder: Path) -> None:
        state.save(self, folder)

    def load(self, folder: Path) -> None:
        state.load(self, folder)

    def forget(self, is_private: Callable[[str], bool]) -> list[str] | None:
        """For `export`: drop the user's facts and names, and each word that `is_private`.

        Say, a phrase each, what is still held of the user's text. By default nothing is dropped,
        and `export` refuses the model if it finds a private word in what this plugin saves.
        """
        return None


class Reader(Protocol):
    priority: int = 0  # Of the readers that recognise a file, the highest reads it.
    line_based: bool = False  # Each line stands alone, so pieces of a file can be read at once.
    of_documents: bool = False  # A file that it fails on is named, and does not stop the others.
    tokenizer: Callable[[Corpus], Corpus] | None = None
    """The run's, which is set before reading, for a format that marks characters in plain text."""

    def recognises(self, source: Source) -> bool:
        """Judge by `source.head` and `source.suffix` alone."""

    def objection(self, source: Source) -> str:
        """Why it does not recognise a source, if that is worth telling the user."""
        return ""

    def read(self, source: Source) -> Iterator[Corpus]:
        """The input in batches of whole documents: of bounded size, where the format allows."""


class Annotator(Fitted, Protocol):
    """Adds the layer of its group: tokenizer, entities, linker, labeller, status or tagger.

    It is called whenever that layer is needed, and may return a corpus that has it unchanged.
    A linker sets the mentions' `cluster` and `name`. One of the group `status` is shown what was
    found as the corpus's relations, and sets their `status` and `cue`.
    """

    needs: Needs = frozenset()

    def fit(self, corpus: Corpus, seed: int) -> None:
        """Learn from the training corpus. By default, there is nothing to learn."""
        return

    def annotate(self, corpus: Corpus) -> Corpus:
        """The corpus with this annotator's layer."""

    def knowledge(self) -> Knowledge:
        """The facts and names that it holds, by which output is merged and marked as known."""
        return Knowledge()


class Parser(Fitted, Protocol):
    """Sees only sentences of 1 to `MAX_TOKENS` tokens, and never their relations.

    The input's own trees are hidden from it, unless it needs "trees" or, in `fit`, is supervised.
    """

    needs: Needs = frozenset()
    supervised: bool = False
    has_tagger: bool = False  # It chooses its tags in `tag`, and is given no other tagger's.

    def fit(self, corpus: Corpus, seed: int) -> None:
        """Learn from the training corpus. By default, there is nothing to learn."""
        return

    def tag(self, corpus: Corpus) -> Corpus:
        """The corpus with the tags by which it is parsed."""
        return corpus

    def parse(self, corpus: Corpus) -> Trees:
        """A tree for each sentence."""


class Matcher(Protocol):
    def __call__(self, corpus: Corpus, trees: Trees | None) -> csr_array:
        """[candidates, patterns], boolean, each match stored once. Trees come if needed."""


class RuleMatcher(Protocol):
    def __call__(self, corpus: Corpus, trees: Trees | None, fitting: Fitting) -> csr_array:
        """As a `Matcher`, but only with the matches of patterns whose group fits the candidate."""


class PatternType(Protocol):
    """Here "trees" means the parser's."""

    needs: Needs = frozenset({"trees"})
    needs_to_match: Needs = frozenset()
    classes: Classes = NO_CLASSES
    """The word classes that patterns may name. `propose` may set them, and else a model does."""

    def propose(self, corpus: Corpus, trees: Trees | None) -> Proposals:
        """The patterns that the labelled candidates suggest."""

    def compile(self, patterns: Sequence[str]) -> Matcher:
        """A matcher for these patterns. Raises `BadPattern`."""

    def compile_rules(self, patterns: Sequence[str], groups: Ints) -> RuleMatcher | None:
        """Optional: a quicker way to fire rules, of which several may have one pattern.

        `groups` has each rule's column of `Fitting.fits`. With None, `compile` is used.
        """
        return None

    def entity_types(self, patterns: Sequence[str]) -> Set[str]:
        """The types that these patterns ask for, so that one which cannot occur is reported."""
        return frozenset()


class Scorer(Protocol):
    def fit(self, proposals: Proposals, train: Evidence, dev: Evidence, seed: int) -> Weights:
        """Choose and weigh rules on train, and their threshold on dev."""

    def score(self, fired: csr_array, weights: Weights) -> csr_array:
        """From [candidates, rules] to [candidates, rules.relation.names], with scores in (0, 1].

        Rules with no weight never show in `fired`: the core applies them.
        """


class Teacher(Protocol):
    """Judges candidates while a model is learned. Extraction never needs it."""

    concurrency: int = 1  # If above 1, so many threads ask it at once, a question at a time.
    identity: str = (
        ""  # Its answers are reused while this stays the same; by default, its settings.
    )

    def start(self, questions: int) -> None:
        """Called before it is first asked, with the most questions that will follow."""
        return

    def judge(self, questions: Sequence[Question]) -> Iterable[float | None]:
        """For each question in turn, the probability of yes, or None if it cannot say.

        An answer is kept as soon as it is yielded.
        """


class Evaluator(Protocol):
    """Here "trees" means the input's own."""

    needs: Needs = frozenset()

    def evaluate(self, run: Run) -> Metrics:
        """JSON values. The run is lazy: only the stages that are asked for take place."""
