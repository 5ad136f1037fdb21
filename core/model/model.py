"""A model: how text is prepared, the rules, and how their matches become facts."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from relsift.core.choice import Choice
from relsift.core.contracts import BadPattern, Matcher, PatternType, RuleMatcher, Scorer
from relsift.core.data.columns import Bools, Ints, Symbols
from relsift.core.data.corpus import Corpus
from relsift.core.data.entity_types import broad_type, nearest_type, type_key
from relsift.core.data.tables import UNTYPED, Relations, Status
from relsift.core.data.text import fold
from relsift.core.data.trees import Trees
from relsift.core.errors import PluginError, UserError
from relsift.core.model.extractions import texts_of
from relsift.core.model.facts import LEAST_POOLED, may_reach, reportable
from relsift.core.model.firing import (
    Firing,
    TypeTest,
    keep_entries,
    predictions_of,
    reasons_for,
    rows_of,
)
from relsift.core.model.rules import Predictions, Rules, Weights
from relsift.core.run.preparer import Preparer

MATCHED_AT_ONCE = 200_000  # candidates, which bounds the memory for their matches
WORTH_SIFTING = 200  # From so many, it pays to match only those whose types fit some rule.


@dataclass(frozen=True, eq=False)
class Findings:
    """The relations predicted in a corpus, and the rules behind each."""

    corpus: Corpus
    predictions: Predictions
    rules: Rules
    fired: csr_array  # [candidates, rules]
    reasons: csr_array  # [predictions, rules]
    unstated: Predictions  # those that are denied or uncertain, reported or not


class Rejection(NamedTuple):
    """A fact that a person called wrong: in one sentence or, with none, in any."""

    head: str
    relation: str
    tail: str
    sentence: str = ""


@dataclass(frozen=True, eq=False)
class Model:
    """Rules, with the plugins that prepare text for them, match them and score them."""

    preparer: Preparer  # with a tagger and a parser only if matching needs them
    pattern: Choice
    scorer: Choice
    weights: Weights
    entity_types: tuple[str, ...] = ()  # those seen in training
    place_of: Callable[[int], tuple[Any, int]] | None = None  # a rule's file and line
    learned_from: tuple[str, ...] = ()  # digests of the tables, which no output may replace
    any_status: bool = False  # whether it reports what is denied or uncertain too
    rejected: tuple[Rejection, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process compiles the patterns for itself."""
        parts = self.preparer, self.pattern, self.scorer, self.weights, self.entity_types
        return Model, (*parts, None, self.learned_from, self.any_status, self.rejected)

    @property
    def is_built_in(self) -> bool:
        """Whether all its plugins are relsift's own, which are known to work in a fork."""
        chosen = [self.pattern, self.scorer, *(s.choice for s in self.preparer.stages.values())]
        factories = (each.plugin.factory for choice in chosen for each in (choice, *choice.then))
        return all(str(factory).startswith("relsift.plugins.") for factory in factories)

    def extract(self, corpus: Corpus) -> Findings:
        """Find relations in a corpus as a reader gives it."""
        return self.predict(*self.for_patterns(self.prepare(corpus)))

    def predict_in_parts(self, corpus: Corpus) -> Iterator[Findings]:
        """For a prepared corpus of any size, in bounded memory."""
        return (self.predict(*self.for_patterns(part)) for part in corpus.parts(MATCHED_AT_ONCE))

    def prepare(self, corpus: Corpus) -> Corpus:
        """Find the candidates of a reader's corpus, as was done in training."""
        corpus = self.preparer.prepare(corpus)
        strange = self._strange_types(corpus)
        return replace(corpus, skipped=corpus.skipped + strange) if strange else corpus

    def for_patterns(self, corpus: Corpus) -> tuple[Corpus, Trees | None]:
        """A prepared corpus and its trees, as the patterns need them."""
        return self.preparer.for_patterns(corpus, self._pattern_type.needs_to_match)

    def predict(self, corpus: Corpus, trees: Trees | None) -> Findings:
        """Find relations in a prepared corpus."""
        fired = self.fire(corpus, trees)
        found, rules = self.score(fired), self.weights.rules
        found = found[may_reach(found, self.weights.thresholds_of(found.relation), corpus)]
        found = self._judged(found, fired, corpus)
        found = found[found.score >= self.weights.thresholds_of(found.relation)]
        found = found[~self._are_rejected(found, corpus)] if self.rejected else found
        unstated = found[doubted := found.filled("status") != Status.STATED]
        found = found[~doubted] if len(unstated) and not self.any_status else found
        return Findings(corpus, found, rules, fired, reasons_for(found, fired, rules), unstated)

    def weigh(self, fired: csr_array, corpus: Corpus) -> Predictions:
        """What the fired rules suggest at any score; with its status, where that can matter."""
        return self._judged(self.score(fired), fired, corpus)

    def _judged(self, found: Predictions, fired: csr_array, corpus: Corpus) -> Predictions:
        weights, pooled = self.weights, [LEAST_POOLED] * ("entities" in corpus.has)
        least = min([weights.threshold, *weights.thresholds.values(), *pooled])
        if "status" in self.preparer.stages and len(rows := np.flatnonzero(found.score >= least)):
            some, status = found[rows], np.zeros(len(found), np.int8)
            pairs = corpus.candidates[some.candidate]
            claimed = replace(corpus, relations=Relations(pairs.head, pairs.tail, some.relation))
            judged = self.preparer.annotate(claimed, "status").relations
            status[rows] = judged.filled("status") * ~self._intends(fired, some, judged)
            found = replace(found, status=status)
        return reportable(found, corpus)

    def with_options(self, threshold: float | None = None, any_status: bool = False) -> Model:
        """The model with one threshold for all relations, or reporting facts of any status."""
        weights = self.weights
        if threshold is not None:
            weights = replace(weights, threshold=threshold, thresholds={})
        return self._with(weights=weights, any_status=any_status)

    def with_preparer(self, preparer: Preparer) -> Model:
        """The same rules, on text that is prepared in another way."""
        return self._with(preparer=preparer)

    def fire(self, corpus: Corpus, trees: Trees | None) -> csr_array:
        """[candidates, rules]"""
        count, fitting = len(corpus.candidates), self._type_test(corpus)
        if count < WORTH_SIFTING or (possible := fitting.fits.sum(axis=1)[fitting.pair] > 0).all():
            return self.matcher(corpus, trees, fitting)
        corpus = replace(corpus, candidates=corpus.candidates[possible])
        fired = self.matcher(corpus, trees, fitting._replace(pair=fitting.pair[possible]))
        offsets = fired.indptr[np.append(0, possible.cumsum())]
        return csr_array((fired.data, fired.indices, offsets), (count, fired.shape[1]))

    def score(self, fired: csr_array) -> Predictions:
        """The relations that the fired rules suggest, at any score."""
        rules, exclusive = self.weights.rules, self.weights.exclusive
        relations, certain = rules.relation.names, np.isnan(rules.weight)
        if not certain.any():
            with self.scorer.naming_crashes():
                return predictions_of(self._scorer.score(fired, self.weights), relations, exclusive)

        # A rule with no weight always fires: no veto or rival relation can stop it.
        forced = keep_entries(fired, certain[fired.indices])
        entries = forced.data, (rows_of(forced), rules.relation.ids[forced.indices])
        sure = csr_array(entries, shape=(fired.shape[0], len(relations))).astype(float)
        if certain.all():
            return predictions_of(sure, relations, exclusive=False)
        weighed = replace(self.weights, rules=replace(rules, weight=np.nan_to_num(rules.weight)))
        with self.scorer.naming_crashes():
            scores = self._scorer.score(keep_entries(fired, ~certain[fired.indices]), weighed)
        found = predictions_of(scores, relations, exclusive)
        if exclusive:
            found = found[np.diff(sure.indptr)[found.candidate] == 0]
        scores = csr_array((found.score, (found.candidate, found.relation.ids)), shape=sure.shape)
        return predictions_of(scores.maximum(sure), relations, exclusive=False)

    @cached_property
    def matcher(self) -> RuleMatcher:
        """The rules, compiled."""
        rules, patterns, groups = self.weights.rules, self._patterns, self._cells.ids
        with self._naming_rules(np.arange(len(rules))):
            direct = self._pattern_type.compile_rules(rules.pattern.tolist(), groups)
        if direct:
            return lambda corpus, trees, fitting: checked_matches(
                self.pattern, partial(direct, fitting=fitting), corpus, trees, len(rules)
            )
        with self._naming_rules(patterns.ids):
            match = self._pattern_type.compile(patterns.names)
        firing = Firing(patterns.ids, len(patterns.names), groups)
        return lambda corpus, trees, fitting: firing(
            checked_matches(self.pattern, match, corpus, trees, len(patterns.names)), fitting
        )

    @contextmanager
    def _naming_rules(self, columns: Ints) -> Iterator[None]:
        """Say where the first rule stands whose pattern is bad."""
        with self.pattern.naming_crashes():
            try:
                yield
            except BadPattern as bad:
                rule = int(np.argmax(columns == bad.index))
                place = self.place_of(rule) if self.place_of else (None, None)
                raise UserError(bad.problem, bad.remedy, *place) from None

    @cached_property
    def _pattern_type(self) -> PatternType:
        pattern_type: PatternType = self.pattern.create()
        if self.weights.classes:
            pattern_type.classes = self.weights.classes
        return pattern_type

    @cached_property
    def _patterns(self) -> Symbols:
        return Symbols.of(self.weights.rules.pattern)

    @cached_property
    def _cells(self) -> Symbols:
        return Symbols.of(self.weights.rules.types)

    @cached_property
    def _type_test(self) -> TypeTest:
        return TypeTest(self._cells.names)

    @cached_property
    def _scorer(self) -> Scorer:
        scorer: Scorer = self.scorer.create()
        return scorer

    @cached_property
    def _rejected_in(self) -> dict[tuple[str, str, str], set[str]]:
        places = defaultdict(set)
        for head, relation, tail, sentence in self.rejected:
            places[_letters(head), relation, _letters(tail)].add(_letters(sentence))
        return dict(places)

    def _are_rejected(self, found: Predictions, corpus: Corpus) -> Bools:
        pairs, rejected = corpus.candidates[found.candidate], np.zeros(len(found), bool)
        head, tail = (corpus.names_of(x).map(_letters).tolist() for x in (pairs.head, pairs.tail))
        for row, fact in enumerate(zip(head, found.relation.tolist(), tail, strict=True)):
            if places := self._rejected_in.get(fact):
                (text,) = texts_of(corpus, corpus.mentions.sentence[pairs.head[row : row + 1]])
                rejected[row] = bool(places & {"", _letters(text)})
        return rejected

    def _with(self, **changes: Any) -> Model:
        """The rules are the same, so nothing is derived from them again."""
        model = replace(self, **changes)
        derived = ["matcher", "_patterns", "_pattern_type", "_scorer", "_type_test", "_asked_types"]
        derived += ["_rejected_in"] * bool(self.rejected)
        derived += ["_impossible_types"] * ("preparer" not in changes)
        vars(model).update({name: getattr(self, name) for name in derived})
        return model

    def _intends(self, fired: csr_array, found: Predictions, judged: Relations) -> Bools:
        """[predictions]: whether a person's rule for it, which always fires, names its very cue."""
        rules, intended = self.weights.rules, np.zeros(len(found), bool)
        if judged.cue is not None and (certain := np.isnan(rules.weight)).any():
            for row in np.flatnonzero(judged.filled("status")).tolist():
                own = fired.indices[slice(*fired.indptr[found.candidate[row] :][:2])]
                own = own[certain[own] & (rules.relation.ids[own] == found.relation.ids[row])]
                words = set(re.split(r"[\s|]", fold(" ".join(rules.pattern[own]))))
                intended[row] = judged.cue.at(row).partition(" ")[0] in words
        return intended

    def _strange_types(self, corpus: Corpus) -> Counter[str]:
        """Mentions of a type that training lacked, and types that only the rules have."""
        known, types = set(map(type_key, self.entity_types)), corpus.mentions.type.counter()
        strange = Counter[str]()
        for name in types.keys() - {UNTYPED} if known - {type_key(UNTYPED)} else ():
            if nearest_type(name, known) not in known:
                note = f"which the model does not know (it knows {', '.join(self.entity_types)})"
                strange[f"mentions of type {name}, {note}"] = types[name]
        for name in self._impossible_types - set(map(broad_type, types)):
            note = (
                f"no mention can have the type '{name}' that a pattern asks for (list such names)"
            )
            strange[f"sentences in which {note}"] = len(corpus)
        return strange

    @cached_property
    def _asked_types(self) -> set[str]:
        return set(map(broad_type, self._pattern_type.entity_types(self._patterns.names)))

    @cached_property
    def _impossible_types(self) -> set[str]:
        asked = self._asked_types - set(map(broad_type, [UNTYPED, *self.entity_types]))
        return asked and asked - set(map(broad_type, self.preparer.knowledge().types))


def _letters(text: str) -> str:
    """The same however the text was cut into tokens."""
    return "".join(map(fold, text.split()))


def checked_matches(
    choice: Choice, matcher: Matcher, corpus: Corpus, trees: Trees | None, patterns: int
) -> csr_array:
    """Run a matcher, and refuse a matrix that later stages could not safely index."""
    shape = len(corpus.candidates), patterns
    if not all(shape):
        return csr_array(shape, dtype=bool)
    with choice.naming_crashes():
        matches = csr_array(matcher(corpus, trees), dtype=bool)
        matches.check_format()
        matches.eliminate_zeros()
    if matches.shape != shape:
        problem = f"{choice} gave matches of shape {matches.shape}, not {shape}"
        raise PluginError(problem, "Give a row per candidate and a column per pattern.")
    return matches
