"""The facts that a relation's rules find in a text, as columns, so that there may be millions."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from relsift.core import Corpus, Question, Symbols
from relsift.core.data.columns import (
    Bools,
    Floats,
    Ints,
    Strings,
    among,
    changes,
    offsets_of,
    strings,
)
from relsift.core.model.extractions import texts_of
from relsift.core.model.facts import LEAST_POOLED
from relsift.core.model.model import Model
from relsift.core.model.questions import questions_of
from relsift.plugins.shared.names import name_key
from relsift.teaching.pool import candidates_for
from relsift.teaching.subjects import Subject


@dataclass(frozen=True, eq=False)
class Names:
    """A text's entities by name. A fact's key is a number made of its two names."""

    text: Corpus

    @cached_property
    def shown(self) -> Symbols:
        """[mentions]"""
        return self.text.mentions.name or self.text.spellings

    @cached_property
    def keys(self) -> Symbols:
        """[mentions]"""
        return self.shown.map(name_key)

    def of_candidates(self, rows: Ints, symmetric: bool) -> Ints:
        """The key of each candidate's fact."""
        pairs = self.text.candidates[rows]
        return self._key(self.keys.ids[pairs.head], self.keys.ids[pairs.tail], symmetric)

    def of_names(self, pairs: Iterable[tuple[str, str]], symmetric: bool) -> Ints:
        """The key of each pair of names; below 0 if the text lacks one of them."""
        ids = [self._ids.get(name_key(name), -1) for pair in pairs for name in pair]
        head, tail = np.array(ids, np.int64).reshape(-1, 2).T
        return np.where((head < 0) | (tail < 0), -1, self._key(head, tail, symmetric))

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {key: number for number, key in enumerate(self.keys.names)}

    def _key(self, head: Ints, tail: Ints, symmetric: bool) -> Ints:
        if symmetric:
            head, tail = np.minimum(head, tail), np.maximum(head, tail)
        keys: Ints = head * np.int64(len(self.keys.names)) + tail
        return keys


@dataclass(frozen=True, eq=False)
class FoundFacts:
    """Down to a score below the threshold, so that moving that needs no new extraction."""

    names: Names
    subject: Subject
    model: Model
    floor: float
    candidates: Ints  # of all the facts' mentions, by fact and then from the best score down
    scores: Floats
    starts: Ints  # [facts]: each one's first place among those
    keys: Ints  # [facts], rising

    @classmethod
    def of(cls, names: Names, subject: Subject, model: Model, threshold: float) -> FoundFacts:
        """What a model with one relation's rules finds."""
        text, floor = names.text, min(threshold, LEAST_POOLED)
        fitting = candidates_for(subject, text)
        found, scores, done = [fitting[:0]], list[Floats]([np.zeros(0)]), 0
        model = model.with_options(floor)
        for part in model.predict_in_parts(replace(text, candidates=text.candidates[fitting])):
            found.append(fitting[done + part.predictions.candidate])
            scores.append(part.predictions.score)
            done += len(part.corpus.candidates)
        rows, score = np.concatenate(found), np.concatenate(scores)
        keys = names.of_candidates(rows, subject.description.symmetric)
        order = np.lexsort((-score, keys))
        starts = np.flatnonzero(changes(keys[order]))
        return cls(
            names, subject, model, floor, rows[order], score[order], starts, keys[order][starts]
        )

    @cached_property
    def score(self) -> Floats:
        """[facts]"""
        return self.scores[self.starts]

    @cached_property
    def best(self) -> Ints:
        """[facts]: the candidate with the best score."""
        return self.candidates[self.starts]

    @cached_property
    def head(self) -> Strings:
        """[facts]"""
        return strings(self.names.shown[self.names.text.candidates.head[self.best]].tolist())

    @cached_property
    def tail(self) -> Strings:
        """[facts]"""
        return strings(self.names.shown[self.names.text.candidates.tail[self.best]].tolist())

    @cached_property
    def sentence(self) -> Ints:
        """[facts]: the row of the best one."""
        text = self.names.text
        return text.mentions.sentence[text.candidates.head[self.best]]

    @cached_property
    def text(self) -> Strings:
        """[facts]: the best sentence."""
        return strings(texts_of(self.names.text, self.sentence))

    def mentions(self, threshold: float) -> Ints:
        """[facts]: how many of each one's mentions reach a threshold."""
        before = offsets_of((self.scores >= threshold).astype(np.int8))
        counts: Ints = np.diff(before[np.append(self.starts, len(self.scores))])
        return counts

    def mentions_of(self, pair: tuple[str, str]) -> slice:
        """The places of one fact's mentions."""
        ends = np.append(self.starts, len(self.candidates))
        row = np.flatnonzero(self.among([pair]))
        return slice(ends[row[0]], ends[row[0] + 1]) if len(row) else slice(0)

    def among(self, pairs: Iterable[tuple[str, str]]) -> Bools:
        """[facts]: whether each has one of these pairs of names."""
        return among(self.keys, self.keys_of(pairs))

    def keys_of(self, pairs: Iterable[tuple[str, str]]) -> Ints:
        """Those that facts with these names have."""
        return self.names.of_names(pairs, self.subject.description.symmetric)

    def beyond(self, other: FoundFacts, threshold: float) -> Ints:
        """The facts that reach a threshold here and not there, the best first."""
        theirs = other.keys[other.score >= threshold]
        rows = np.flatnonzero((self.score >= threshold) & ~among(self.keys, theirs))
        return rows[np.argsort(-self.score[rows], kind="stable")]

    def questions(self, candidates: Ints) -> list[Question]:
        """About some of its mentions."""
        subject = self.subject
        return questions_of(self.names.text, candidates, subject.name, subject.description.phrases)
