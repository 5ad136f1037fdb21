"""What each kind of plugin must do. Subclass a contract to inherit its defaults.

A plugin that has a settings class is constructed with an instance of it, else with nothing.
`needs` names the layers of a corpus that it reads, so that the pipeline can skip the stages
that nothing needs, and refuse an impossible combination before any work.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from relsift.core import state
from relsift.core.corpus import Corpus, Layer
from relsift.core.files import Source
from relsift.core.rules import Evidence, Proposals, Weights
from relsift.core.trees import Trees

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from relsift.core.pipeline import Run

Needs: TypeAlias = Set[Layer]
Metrics: TypeAlias = dict[str, Any]


class BadPattern(ValueError):
    """Raised by `PatternType.compile`, with the pattern's index so that its line can be named."""

    def __init__(self, index: int, problem: str, remedy: str) -> None:
        super().__init__(index, problem, remedy)
        self.index, self.problem, self.remedy = index, problem, remedy


class Fitted(Protocol):
    """By default, the state is every public attribute but `settings`: arrays and JSON values."""

    def save(self, folder: Path) -> None:
        state.save(self, folder)

    def load(self, folder: Path) -> None:
        state.load(self, folder)


class Reader(Protocol):
    priority: int = 0  # Of the readers that recognise a file, the highest reads it.
    line_based: bool = False  # Each line stands alone, so pieces of a file can be read at once.

    def recognises(self, source: Source) -> bool:
        """Judge by `source.head` and `source.suffix` alone."""

    def read(self, source: Source) -> Iterator[Corpus]:
        """The input in batches of bounded size, where the format allows."""


class Annotator(Fitted, Protocol):
    """Adds the layer of its group: tokenizer, entities, labeller or tagger.

    It is called whenever that layer is needed, and may return a corpus that has it unchanged.
    """

    needs: Needs = frozenset()

    def fit(self, corpus: Corpus, seed: int) -> None:
        return None

    def annotate(self, corpus: Corpus) -> Corpus: ...


class Parser(Fitted, Protocol):
    """Sees only sentences of 1 to `MAX_TOKENS` tokens, and never their relations.

    The input's own trees are hidden from it, unless it needs "trees" or, in `fit`, is supervised.
    """

    needs: Needs = frozenset()
    supervised: bool = False

    def fit(self, corpus: Corpus, seed: int) -> None:
        return None

    def parse(self, corpus: Corpus) -> Trees: ...


class Matcher(Protocol):
    def __call__(self, corpus: Corpus, trees: Trees | None) -> csr_array:
        """[candidates, patterns], boolean, each match stored once. Trees come if needed."""


class PatternType(Protocol):
    """Here "trees" means the parser's."""

    needs: Needs = frozenset({"trees"})
    needs_to_match: Needs = frozenset()

    def propose(self, corpus: Corpus, trees: Trees | None) -> Proposals: ...

    def compile(self, patterns: Sequence[str]) -> Matcher: ...


class Scorer(Protocol):
    def fit(self, proposals: Proposals, train: Evidence, dev: Evidence, seed: int) -> Weights: ...

    def score(self, fired: csr_array, weights: Weights) -> csr_array:
        """From [candidates, rules] to [candidates, rules.relation.names], with scores in (0, 1].

        Rules with no weight never show in `fired`: the core applies them.
        """


class Evaluator(Protocol):
    """Here "trees" means the input's own."""

    needs: Needs = frozenset()

    def evaluate(self, run: Run) -> Metrics:
        """JSON values. The run is lazy: only the stages that are asked for take place."""
