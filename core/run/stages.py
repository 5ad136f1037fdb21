"""Plugins at work: fitted at most once, shown only what they may see, and checked."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from relsift.core.choice import Choice
from relsift.core.contracts import Needs
from relsift.core.data.columns import Bools, Symbols
from relsift.core.data.corpus import MAX_TOKENS, Corpus
from relsift.core.data.trees import Trees, chain, find_non_tree
from relsift.core.errors import PluginError
from relsift.core.run.cache import NO_CACHE, Cache
from relsift.core.run.chain import AnnotatorChain


@dataclass(eq=False)
class Stage:
    """An annotator or a parser, which is fitted only when the cache lacks a result of it."""

    choice: Choice
    training: Callable[[], Corpus] | None = None  # None: it is loaded, or needs no fitting
    seed: int = 0
    cache: Cache = NO_CACHE
    origin: Stage | None = None  # whose plugin this one shares

    @classmethod
    def load(cls, choice: Choice, folder: Path) -> Stage:
        """A plugin as it was saved."""
        stage = cls(choice)
        with choice.naming_crashes():
            stage.plugin.load(folder)
        return stage

    def uncached(self) -> Stage:
        """The same plugin for other corpora, whose batches should not fill the cache."""
        return Stage(self.choice, origin=self)

    def __getstate__(self) -> dict[str, Any]:
        """Another process gets the fitted plugin, and not what it was fitted on."""
        return {"choice": self.choice, "plugin": self.fitted, "cache": NO_CACHE}

    def save(self, folder: Path) -> None:
        """Write the fitted plugin into a new folder."""
        folder.mkdir()
        with self.choice.naming_crashes():
            self.fitted.save(folder)

    @cached_property
    def plugin(self) -> Any:
        if self.origin:
            return self.origin.fitted
        steps = [each.create() for each in (self.choice, *self.choice.then)]
        return AnnotatorChain(steps) if self.choice.then else steps[0]

    @property
    def needs(self) -> Needs:
        return frozenset(self.plugin.needs)

    @cached_property
    def fitted(self) -> Any:
        if self.training is None:
            return self.plugin
        corpus, fresh = self._training, False

        def fit() -> None:
            nonlocal fresh
            self.plugin.fit(corpus, self.seed)
            fresh = True

        def fit_and_pack() -> dict[str, bytes] | None:
            fit()
            return _packed(self.plugin) if self.cache.folder else None

        with self.choice.naming_crashes():
            files = self.cache.get(self._key, fit_and_pack, dict[str, bytes] | None)
            if not fresh and files is not None:
                _unpack(self.plugin, files)
            elif not fresh:
                fit()
        return self.plugin

    def annotate(self, corpus: Corpus) -> Corpus:
        """The corpus with this annotator's layer."""
        return self.output if self.training and corpus is self._training else self._annotate(corpus)

    @cached_property
    def output(self) -> Corpus:
        """The training corpus annotated, from which the next stage learns."""
        return self._annotate(self._training)

    def _annotate(self, corpus: Corpus) -> Corpus:
        def changed() -> Corpus | None:
            with self.choice.naming_crashes():
                annotated: Corpus = self.fitted.annotate(corpus)
            if annotated is corpus:
                return None
            return replace(annotated) if self.training else annotated  # less cached properties

        annotated = self.cache.get(lambda: (self._key(), corpus.digest), changed, Corpus | None)
        return corpus if annotated is None else annotated

    def parse(self, corpus: Corpus, only_paired: bool = False) -> Trees:
        """A tree for each sentence.

        One that is past the length limit or, if `only_paired`, has no candidate, is made a chain.
        """
        parsed = _parsable(corpus)
        if only_paired:
            paired = corpus.mentions.sentence[corpus.candidates.head]
            parsed &= np.bincount(paired, minlength=len(corpus)) > 0
        view = _parsers_view(corpus, parsed, "trees" in self.needs)

        def checked() -> Trees:
            with self.choice.naming_crashes():
                return _checked(self.fitted.parse(view), view, self.choice)

        lengths = corpus.sentences.length
        if not len(view):
            return chain(lengths)
        trees = self.cache.get(lambda: (self._key(), view.digest), checked, Trees)
        if len(view) == len(corpus):
            return trees
        return _spliced(trees, chain(lengths), np.repeat(parsed, lengths))

    @cached_property
    def _training(self) -> Corpus:
        assert self.training is not None
        if self.choice.group != "parser":
            return self.training()
        corpus = self.training()
        return _parsers_view(
            corpus, _parsable(corpus), self.plugin.supervised or "trees" in self.needs
        )

    def _key(self) -> Any:
        return self.choice.fingerprint, self._training.digest, self.seed


def _packed(plugin: Any) -> dict[str, bytes] | None:
    """The plugin's saved files. One that cannot be saved still works, and is fitted each time."""
    with tempfile.TemporaryDirectory() as name, suppress(PluginError):
        plugin.save(folder := Path(name))
        files = filter(Path.is_file, folder.rglob("*"))
        return {str(file.relative_to(folder)): file.read_bytes() for file in files}
    return None


def _unpack(plugin: Any, files: dict[str, bytes]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        plugin.load(Path(folder))


def _parsable(corpus: Corpus) -> Bools:
    return (corpus.sentences.length > 0) & (corpus.sentences.length <= MAX_TOKENS)


def _parsers_view(corpus: Corpus, parsed: Bools, with_trees: bool) -> Corpus:
    corpus = (corpus if with_trees else corpus.without_trees()).take(parsed)
    unlabelled = np.zeros(len(corpus), bool)
    return Corpus(
        replace(corpus.sentences, labelled=unlabelled, conllu=None),
        corpus.tokens,
        corpus.mentions,
        tagset=corpus.tagset,
        marked=corpus.marked,
    )


def _checked(trees: object, corpus: Corpus, parser: Choice) -> Trees:
    def fault(sentence: int, problem: str) -> PluginError:
        rows = corpus.sentences
        return PluginError(
            f"{parser} gave no tree for sentence {rows.id[sentence]}: {problem}",
            "A tree has a head for each token, counted from 1, and 0 for its one root.",
            rows.source.at(sentence),
            int(rows.line[sentence]),
        )

    if not isinstance(trees, Trees):
        raise fault(0, f"it returned {type(trees).__name__}, not Trees")
    head, others = np.asarray(trees.head), trees.runners_up
    for heads in [head, *([] if others is None else others.T)]:
        if heads.shape != (len(corpus.tokens),) or heads.dtype.kind != "i":
            raise fault(0, f"{heads.size} heads of {heads.dtype} for {len(corpus.tokens)} tokens")
        if found := find_non_tree(heads, corpus.offsets):
            raise fault(*found)
    if trees.deprel is not None and len(trees.deprel) != len(head):
        raise fault(0, f"{len(trees.deprel)} labels for {len(head)} tokens")
    runners_up = None if others is None else others.astype(np.int32)
    return Trees(head.astype(np.int32), trees.deprel, runners_up)


def _spliced(trees: Trees, chains: Trees, parsed: Bools) -> Trees:
    rest = chains.head[~parsed]
    filler = Trees(
        rest,
        Symbols((rest == 0).astype(np.int32), ["dep", "root"]),
        None if trees.runners_up is None else np.tile(rest[:, None], trees.runners_up.shape[1]),
    )
    row = np.where(parsed, np.cumsum(parsed), np.cumsum(~parsed) + len(trees)) - 1
    return Trees.concat([trees, filler])[row]
