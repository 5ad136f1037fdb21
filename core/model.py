"""A model: how text is prepared, the rules, and how their matches become facts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from relsift.core.choice import Choice
from relsift.core.columns import Symbols, fold
from relsift.core.contracts import BadPattern, Matcher, PatternType, Scorer
from relsift.core.corpus import Corpus
from relsift.core.errors import PluginError, UserError
from relsift.core.firing import fire, keep_entries, predictions_of, rows_of
from relsift.core.rules import Predictions, Rules, Weights
from relsift.core.stages import Stage
from relsift.core.tables import UNTYPED
from relsift.core.trees import Trees

MATCHED_AT_ONCE = 100_000  # candidates


@dataclass(frozen=True, eq=False)
class Findings:
    """The relations predicted in a corpus, and the rules behind each."""

    corpus: Corpus
    predictions: Predictions
    rules: Rules
    fired: csr_array  # [candidates, rules]
    reasons: csr_array  # [predictions, rules]


@dataclass(frozen=True, eq=False)
class Model:
    stages: dict[str, Stage]  # by group; a tagger and a parser only if matching needs them
    pattern: Choice
    scorer: Choice
    weights: Weights
    entity_types: tuple[str, ...] = ()  # those seen in training
    place_of: Callable[[int], tuple[Any, int]] | None = None  # a rule's file and line

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process compiles the patterns for itself."""
        return Model, (self.stages, self.pattern, self.scorer, self.weights, self.entity_types)

    @property
    def choices(self) -> list[Choice]:
        return [*(stage.choice for stage in self.stages.values()), self.pattern, self.scorer]

    def extract(self, corpus: Corpus) -> Findings:
        """Find relations in a corpus as a reader gives it."""
        corpus = self.prepare(corpus)
        return self.predict(corpus, self.trees(corpus))

    def predict_in_parts(self, corpus: Corpus) -> Iterator[Findings]:
        """For a prepared corpus of any size, in bounded memory."""
        return (self.predict(part, self.trees(part)) for part in corpus.parts(MATCHED_AT_ONCE))

    def prepare(self, corpus: Corpus) -> Corpus:
        """Add the layers that matching needs, as was done in training."""
        for group in ("tokenizer", "entities", "tagger"):
            if group in self.stages:
                corpus = self.stages[group].annotate(corpus)
        return replace(corpus, skipped=corpus.skipped + self._strange_types(corpus))

    def trees(self, corpus: Corpus) -> Trees | None:
        return self.stages["parser"].parse(corpus) if "parser" in self.stages else None

    def predict(self, corpus: Corpus, trees: Trees | None) -> Findings:
        """Find relations in a prepared corpus."""
        fired = self.fire(corpus, trees)
        found, rules = self.score(fired), self.weights.rules
        found = found[found.score >= self.weights.threshold]
        if (least := corpus.mentions.least_score) is not None:
            pairs = corpus.candidates[found.candidate]
            found = found[found.score >= np.maximum(least[pairs.head], least[pairs.tail])]
        reasons = fired[found.candidate]
        same = rules.relation.ids[reasons.indices] == found.relation.ids[rows_of(reasons)]
        return Findings(corpus, found, rules, fired, keep_entries(reasons, same))

    def fire(self, corpus: Corpus, trees: Trees | None) -> csr_array:
        """[candidates, rules]"""
        patterns = self._patterns
        matches = checked_matches(self.pattern, self.matcher, corpus, trees, len(patterns.names))
        return fire(matches, patterns.ids, self.weights.rules, corpus)

    def score(self, fired: csr_array) -> Predictions:
        """The relations that the fired rules suggest, at any score."""
        rules, exclusive = self.weights.rules, self.weights.exclusive
        relations, certain = rules.relation.names, np.isnan(rules.weight)
        if not certain.any():
            with self.scorer.blamed():
                return predictions_of(self._scorer.score(fired, self.weights), relations, exclusive)

        # A rule with no weight always fires: no veto or rival relation can stop it.
        forced = keep_entries(fired, certain[fired.indices])
        entries = forced.data, (rows_of(forced), rules.relation.ids[forced.indices])
        sure = csr_array(entries, shape=(fired.shape[0], len(relations))).astype(float)
        if certain.all():
            return predictions_of(sure, relations, exclusive=False)
        weighed = replace(self.weights, rules=replace(rules, weight=np.nan_to_num(rules.weight)))
        with self.scorer.blamed():
            scores = self._scorer.score(keep_entries(fired, ~certain[fired.indices]), weighed)
        found = predictions_of(scores, relations, exclusive)
        if exclusive:
            found = found[np.diff(sure.indptr)[found.candidate] == 0]
        scores = csr_array((found.score, (found.candidate, found.relation.ids)), shape=sure.shape)
        return predictions_of(scores.maximum(sure), relations, exclusive=False)

    @cached_property
    def matcher(self) -> Matcher:
        pattern_type: PatternType = self.pattern.create()
        with self.pattern.blamed():
            try:
                return pattern_type.compile(self._patterns.names)
            except BadPattern as bad:
                rule = int(np.argmax(self._patterns.ids == bad.index))
                place = self.place_of(rule) if self.place_of else (None, None)
                raise UserError(bad.problem, bad.remedy, *place) from None

    @cached_property
    def _patterns(self) -> Symbols:
        return Symbols.of(self.weights.rules.pattern)

    @cached_property
    def _scorer(self) -> Scorer:
        scorer: Scorer = self.scorer.create()
        return scorer

    def _strange_types(self, corpus: Corpus) -> Counter[str]:
        known, types = {fold(name) for name in self.entity_types}, corpus.mentions.type
        if known <= {fold(UNTYPED)}:
            return Counter()
        note = f"which the model does not know (it knows {', '.join(self.entity_types)})"
        return +Counter(
            {
                f"mentions of type {name}, {note}": count
                for name, count in zip(types.names, types.counts().tolist(), strict=True)
                if fold(name) not in known and name != UNTYPED
            }
        )


def checked_matches(
    choice: Choice, matcher: Matcher, corpus: Corpus, trees: Trees | None, patterns: int
) -> csr_array:
    """Run a matcher, and refuse a matrix that later stages could not safely index."""
    shape = len(corpus.candidates), patterns
    if not all(shape):
        return csr_array(shape, dtype=bool)
    with choice.blamed():
        matches = csr_array(matcher(corpus, trees), dtype=bool)
        matches.check_format()
        matches.eliminate_zeros()
    if matches.shape != shape:
        problem = f"{choice} gave matches of shape {matches.shape}, not {shape}"
        raise PluginError(problem, "Give a row per candidate and a column per pattern.")
    return matches
