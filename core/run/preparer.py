"""The one way from what a reader gives to what patterns match:

tokens → mentions → entities → labels → tags → trees
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, TypeAlias

from relsift.core.choice import Choice
from relsift.core.contracts import Knowledge, Needs
from relsift.core.data.corpus import Corpus, Layer
from relsift.core.data.trees import Trees
from relsift.core.run.cache import NO_CACHE, Cache
from relsift.core.run.stages import Stage

Watcher: TypeAlias = Callable[[str], AbstractContextManager[Any]]
"""Entered around each step, with its name."""

# For each layer, the group whose plugin adds it, and the name of that step.
_STEPS: dict[Layer, tuple[str, str]] = {
    "tokens": ("tokenizer", "tokenise"),
    "mentions": ("entities", "find entities"),
    "entities": ("linker", "link"),
    "relations": ("labeller", "label"),
    "status": ("status", "judge"),
    "tags": ("tagger", "tag"),
    "trees": ("parser", "parse"),
}


@dataclass(frozen=True, eq=False)
class Preparer:
    """Annotators and a parser, by group. A layer whose group it lacks is left as it is."""

    stages: Mapping[str, Stage]
    watch: Watcher = nullcontext

    @classmethod
    def learning(
        cls,
        choices: Mapping[str, Choice],
        text: Corpus,
        seed: int = 0,
        cache: Cache = NO_CACHE,
        watch: Watcher = nullcontext,
        for_grammar: Callable[[], Corpus] | None = None,
        fitted: Mapping[str, Stage] | None = None,
    ) -> Preparer:
        """Stages that learn when first used, each from what the earlier ones make of `text`.

        The tagger and the parser learn from `for_grammar()`, by default the tokenised text.
        Stages that are `fitted` already are used as they are.
        """
        stages: dict[str, Stage] = {}
        self = cls(stages, watch)
        grammar = for_grammar or (lambda: self.tokenize(text))
        prepared = functools.cache(lambda: self.prepare(text))
        training: dict[str, Callable[[], Corpus]] = {
            "tokenizer": lambda: text,
            "entities": lambda: self.tokenize(text),
            "linker": lambda: self.annotate(text, "tokens", "mentions"),
            "labeller": prepared,
            "status": for_grammar or prepared,
            "tagger": grammar,
            "parser": lambda: self.for_parser(grammar()),
        }
        stages |= {g: Stage(choices[g], training[g], seed, cache) for g in training if g in choices}
        stages |= fitted or {}
        return self

    def annotate(self, corpus: Corpus, *layers: Layer) -> Corpus:
        """Add these layers, in the order given."""
        for group, step in (_STEPS[layer] for layer in layers):
            if group in self.stages:
                with self.watch(step):
                    corpus = self.stages[group].annotate(corpus)
        return corpus

    def tokenize(self, corpus: Corpus) -> Corpus:
        """Cut passages into sentences of tokens."""
        return self.annotate(corpus, "tokens")

    def prepare(self, corpus: Corpus) -> Corpus:
        """Add what makes candidates of a reader's corpus: its tokens, mentions and entities.

        Where the input marks mentions and says nothing of their entities, they stay as they are.
        """
        is_final = corpus.marked and "entities" not in corpus.has
        corpus = self.annotate(corpus, "tokens", "mentions")
        return corpus if is_final else self.annotate(corpus, "entities")

    def for_parser(self, corpus: Corpus) -> Corpus:
        """A tokenised corpus, with tags if the parser needs them."""
        return self.annotate(corpus, "tags") if "tags" in self.stages["parser"].needs else corpus

    def parse(self, corpus: Corpus, only_paired: bool = False) -> Trees:
        """The trees of a tokenised corpus. If `only_paired`, of its sentences with candidates."""
        corpus = self.for_parser(corpus)
        with self.watch("parse"):
            return self.stages["parser"].parse(corpus, only_paired)

    def for_patterns(self, corpus: Corpus, needs: Needs) -> tuple[Corpus, Trees | None]:
        """A prepared corpus and its trees, with tags and trees only if they are needed."""
        tagged = self.annotate(corpus, "tags") if "tags" in needs else corpus
        return tagged, self.parse(corpus, only_paired=True) if "trees" in needs else None

    def keeping(self, layers: Needs) -> Preparer:
        """For new text: just the stages that these layers need, and no cache for it to fill."""
        if "trees" in layers:
            layers = layers | (self.stages["parser"].needs & {"tags"})
        groups = [group for layer, (group, _) in _STEPS.items() if layer in layers]
        return Preparer({g: self.stages[g].uncached() for g in groups if g in self.stages})

    def knowledge(self) -> Knowledge:
        """The facts and names that the annotators of mentions and labels hold."""
        groups = [group for group in ("entities", "labeller") if group in self.stages]
        return Knowledge.merged([self.stages[group].fitted.knowledge() for group in groups])
