"""One run: annotate, label, parse, propose, match, score and evaluate, each when first asked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Set
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, cast

import numpy as np

from relsift.core.choice import Choice
from relsift.core.contracts import Evaluator, Metrics, Needs, PatternType
from relsift.core.data.corpus import Corpus
from relsift.core.data.tables import Status
from relsift.core.data.trees import Trees
from relsift.core.errors import UserError
from relsift.core.model.classes import classes_in
from relsift.core.model.extractions import Extraction, extractions_of
from relsift.core.model.firing import DIGITS
from relsift.core.model.model import Findings, Model, checked_matches
from relsift.core.model.rules import Evidence, Predictions, Proposals, Weights
from relsift.core.run.cache import NO_CACHE, Cache
from relsift.core.run.funnel import Funnel
from relsift.core.run.preparer import Preparer, Watcher
from relsift.core.run.splits import bounded, draw_splits, without_pairs_of
from relsift.core.run.stages import Stage

TO_EXTRACT: Needs = {"tokens", "mentions", "entities", "relations", "status"}


class Run:
    """The chosen plugins applied to a "train" corpus, and to "dev" and "test" if there are any."""

    learns = True

    def __init__(
        self,
        choices: Mapping[str, Choice],
        data: Mapping[str, Corpus],
        seed: int = 0,
        stage_cache: Cache = NO_CACHE,
        watch: Watcher = nullcontext,
    ) -> None:
        self.choices, self.data, self.seed, self.watch = choices, data, seed, watch
        self.evaluator: Evaluator = choices["evaluator"].create()
        self.pattern_type: PatternType = choices["pattern"].create()
        self.preparer = Preparer.learning(
            choices, data["train"], seed, stage_cache, watch, lambda: self.splits["train"]
        )
        self.cache, self._blind = stage_cache, cast(Preparer | None, None)
        self.trees: Callable[[str], Trees] = cache(lambda s: self.preparer.parse(self.splits[s]))
        self._paired_trees: Callable[[str], Trees] = cache(
            lambda split: self.preparer.parse(self.splits[split], only_paired=True)
        )
        self.findings: Callable[[str], Findings] = cache(self._find)

    def evaluate(self) -> Metrics:
        """The evaluator's metrics, for which all that it asks for is done."""
        self._refuse_the_impossible()
        with self.watch("evaluate"), self.choices["evaluator"].naming_crashes():
            return self.evaluator.evaluate(self)

    @property
    def extracts(self) -> bool:
        """Whether the evaluator judges extraction, and not only trees."""
        return bool(self.evaluator.needs & {"mentions", "relations"})

    @property
    def is_scored(self) -> bool:
        """Whether it has labels to be evaluated by."""
        return True

    @property
    def held_out(self) -> str:
        """The split whose figures are reported."""
        return "test" if "test" in self.splits else "dev"

    @cached_property
    def annotated(self) -> dict[str, Corpus]:
        """The corpora with tokens and, for extraction, mentions and labels. Tags come later."""
        if not self.extracts:
            return {name: self.preparer.tokenize(corpus) for name, corpus in self.data.items()}
        prepared = {name: self.preparer.prepare(corpus) for name, corpus in self.data.items()}
        return {
            name: self.preparer.annotate(corpus, "relations") for name, corpus in prepared.items()
        }

    @cached_property
    def splits(self) -> dict[str, Corpus]:
        """The annotated corpora, and any held-out split that had to be drawn from train."""
        splits = {name: bounded(corpus, self.seed) for name, corpus in self.annotated.items()}
        if self.extracts:
            for corpus in splits.values():
                _require_labels(corpus)
        missing = [] if "dev" in splits or ("test" in splits and not self.extracts) else ["dev"]
        if splits["train"].distant and "test" not in splits:
            missing.append("test")
        if splits["train"].distant:
            given = splits.keys() - {"train"}
            splits |= {n: without_pairs_of(splits["train"], splits[n], self._as_new) for n in given}
        if missing:
            splits |= draw_splits(splits["train"], missing, self.seed, self._as_new)
        return splits | {"train": splits["train"].judged()}

    @cached_property
    def proposals(self) -> Proposals:
        corpus, trees = self.inputs("train", self.pattern_type.needs)
        Funnel.of(corpus).check()
        with self.watch("propose"), self.choices["pattern"].naming_crashes():
            proposals = self.pattern_type.propose(corpus, trees)
        Funnel.of(corpus, proposals).check()
        return proposals

    @cached_property
    def evidence(self) -> tuple[Evidence, Evidence]:
        """Where the proposed patterns match, in train and in dev."""
        proposals = self.proposals
        with self.watch("match"):
            with self.choices["pattern"].naming_crashes():
                matcher = self.pattern_type.compile(proposals.patterns)

            def evidence(split: str, known: Any = None) -> Evidence:
                corpus, trees = self.inputs(split, self.pattern_type.needs_to_match)
                match = matcher if known is None else lambda corpus, trees: known
                count = len(proposals.patterns)
                matches = checked_matches(self.choices["pattern"], match, corpus, trees, count)
                return Evidence(corpus, matches)

            return evidence("train", proposals.matches), evidence("dev")

    @cached_property
    def weights(self) -> Weights:
        """Every rule that the scorer weighed, kept or not."""
        proposals, (train, dev), scorer = self.proposals, self.evidence, self.choices["scorer"]
        with self.watch("score"), scorer.naming_crashes():
            weights = _rounded(scorer.create().fit(proposals, train, dev, self.seed))
        return replace(weights, classes=classes_in(weights.rules.pattern, proposals.classes))

    @cached_property
    def model(self) -> Model:
        weights = self.weights
        if weights.kept is not None:
            weights = replace(weights, rules=weights.rules[weights.kept], kept=None)
        Funnel.of(self.splits["train"], self.proposals, weights.rules).check()
        return self.model_of(weights, self.choices)

    @property
    def final(self) -> Model:
        """The model to keep, which may have learned from the held-out splits too."""
        return self.model

    @cached_property
    def extractions(self) -> list[Extraction]:
        """What the run shows of its work: the facts of the held-out split."""
        return extractions_of(self.findings(self.held_out))

    @property
    def to_summarise(self) -> tuple[Proposals, Evidence] | None:
        """What its best patterns are chosen from."""
        return self.proposals, self.evidence[0]

    def further_metrics(self) -> Metrics:
        """Beside the evaluator's."""
        return {}

    def model_of(self, weights: Weights, choices: Mapping[str, Choice]) -> Model:
        """These weights, with the pattern type and the scorer among `choices`."""
        return Model(
            self.preparer.keeping({*TO_EXTRACT, *choices["pattern"].create().needs_to_match}),
            choices["pattern"],
            choices["scorer"],
            weights,
            tuple(sorted(self.entity_types)),
        )

    @property
    def entity_types(self) -> Set[str]:
        """Those that the model knows."""
        return {*self.splits["train"].mentions.type.names}

    @property
    def funnel(self) -> Funnel:
        return Funnel.of(self.splits["train"], self.proposals, self.model.weights.rules)

    @property
    def skipped(self) -> Counter[str]:
        return sum((corpus.skipped for corpus in self.splits.values()), Counter[str]())

    def extract(self, corpus: Corpus) -> Findings:
        """The relations that the learned model finds in any corpus."""
        return self.model.extract(corpus)

    def scores(self, split: str) -> Predictions:
        """What would be predicted at any threshold, by the rules that were not kept too."""
        model = replace(self.model, weights=self.weights)
        corpus, trees = self.inputs(split, self.pattern_type.needs_to_match)
        found = model.weigh(model.fire(corpus, trees), corpus)
        return found[found.filled("status") == Status.STATED]

    def inputs(self, split: str, needs: Needs) -> tuple[Corpus, Trees | None]:
        """A split and its trees, with tags and trees only if they are needed."""
        corpus, _ = self.preparer.for_patterns(self.splits[split], needs - {"trees"})
        return corpus, self._paired_trees(split) if "trees" in needs else None

    def _as_new(self, train: Corpus, held_out: Corpus) -> Corpus:
        """Held-out documents with the mentions that a finder which has not seen them finds."""
        if self.data["train"].marked:
            return held_out
        if self._blind is None:
            choice = self.choices["entities"].with_setting("forget_unseen", True)
            finder = Stage(choice, train.words_only, self.seed, self.cache)
            self._blind = Preparer(
                {**self.preparer.keeping(TO_EXTRACT).stages, "entities": finder}, self.watch
            )
        return self._blind.annotate(self._blind.prepare(held_out.words_only()), "relations")

    def _find(self, split: str) -> Findings:
        return self.model.predict(*self.inputs(split, self.pattern_type.needs_to_match))

    def _refuse_the_impossible(self) -> None:
        wanted = {"evaluator": self.evaluator.needs, "parser": self.preparer.stages["parser"].needs}
        for group, needs in wanted.items():
            for corpus in self.data.values():
                if "trees" in needs - corpus.has:
                    raise UserError(
                        f"{self.choices[group]} needs the input's own trees, and this has none",
                        f"Give a CoNLL-U treebank, or choose another {group}.",
                        corpus.sentences.source.at(0),
                    )


def _require_labels(corpus: Corpus) -> None:
    if not corpus.sentences.labelled.all():
        raise corpus.error(
            corpus.sentences.labelled.argmin(),
            "this sentence has no relation labels to learn from",
            'Give a table of known facts, or list its "relations" ([] if it has none).',
            "facts",
        )


def _rounded(weights: Weights) -> Weights:
    """The weights as the pattern file will hold them, so the stored model is the one scored."""
    rules = weights.rules
    weight, precision = (np.round(x.astype(float), DIGITS) for x in (rules.weight, rules.precision))
    return replace(
        weights,
        rules=replace(rules, weight=weight, precision=precision),
        threshold=float(np.round(weights.threshold, DIGITS)),
        intercepts={name: round(float(x), 2 * DIGITS) for name, x in weights.intercepts.items()},
        thresholds={name: round(float(x), DIGITS) for name, x in weights.thresholds.items()},
    )
