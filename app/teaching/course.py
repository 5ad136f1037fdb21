"""All of a run's lessons, and the model that they and a person's own rules make."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from relsift.core import Candidates, Corpus, Evidence, Proposals, Relations, Rules, Symbols, Weights
from relsift.core.data.columns import strings
from relsift.core.model.model import Rejection
from relsift.core.run.preparer import Preparer
from relsift.plugins.patterns.general import support_of
from relsift.plugins.shared.answers import Answer, number_in
from relsift.plugins.shared.relation_names import relation_key
from relsift.teaching.examples import candidates_in
from relsift.teaching.lesson import Lesson

WEIGHTS = {"always": np.nan, "never": -50.0}
UNUSABLE = "answers whose arguments overlap, or whose sentence is too long"


class Course:
    """Lessons by relation. Each relation's rules are worked out again only when it has changed."""

    def __init__(
        self,
        lessons: Iterable[Lesson],
        preparer: Preparer,
        max_patterns: int,
        threshold: float | None = None,
    ) -> None:
        self.lessons = {lesson.subject.name: lesson for lesson in lessons}
        self.pool = next(iter(self.lessons.values())).pool
        self.skipped = Counter[str]()
        self._preparer, self._most = preparer, max(1, max_patterns // len(self.lessons))
        self._threshold = threshold
        self._names = {relation_key(name): name for name in self.lessons}
        self._matches: dict[tuple[object, ...], csr_array | None] = {}
        self._answers: dict[str, list[Answer]] = {name: [] for name in self.lessons}
        self._learned: dict[str, Weights] = {}

    def grouped(self, answers: Iterable[Answer]) -> dict[str, list[Answer]]:
        """Some answers by the relation that they are about, however they spell it."""
        groups: dict[str, list[Answer]] = {name: [] for name in self.lessons}
        for each in answers:
            if name := self._names.get(relation_key(each.relation)):
                groups[name].append(each)
        return groups

    def learned_threshold(self, relation: str) -> float:
        """A relation's threshold, unless a person moves it."""
        own = self.lessons[relation].subject.threshold
        return own if self._threshold is None else self._threshold

    def answers(self, relation: str, *kinds: str) -> list[Answer]:
        """Those of some kinds that a relation has had."""
        return [each for each in self._answers[relation] if each.kind in kinds]

    def take(self, answers: Sequence[Answer]) -> set[str]:
        """Learn from all of a person's answers so far. Returns the relations that it changes."""
        grouped = self.grouped(answers)
        self._match([each for own in grouped.values() for each in _teaching(own)])
        before, self._answers = self._answers, grouped
        for name, own in grouped.items():
            if _teaching(own) != _teaching(before[name]):
                rows = ((self._matches[_place(each)], each.holds) for each in _teaching(own))
                self.lessons[name].answered = [(x, bool(y)) for x, y in rows if x is not None]
                self.lessons[name].refit()
                self._learned.pop(name, None)
        self.skipped[UNUSABLE] = sum(row is None for row in self._matches.values())
        return {name for name, own in grouped.items() if _deciding(own) != _deciding(before[name])}

    def weights(
        self, relations: Collection[str] | None = None, trying: Sequence[Answer] = ()
    ) -> Weights:
        """Of all relations or of some, and with any further answers on patterns."""
        names = [*(self.lessons if relations is None else relations)]
        for name in names:
            if name not in self._learned:
                self._learned[name] = self.lessons[name].weights(self._most)
        parts, own = [self._learned[name] for name in names], [*map(self.learned_threshold, names)]
        usual = statistics.mode(own)
        weights = Weights(
            Rules.concat([part.rules for part in parts]),
            usual,
            intercepts={name: x for part in parts for name, x in part.intercepts.items()},
            thresholds={name: x for name, x in zip(names, own, strict=True) if x != usual},
            classes={k: v for name in names for k, v in self.lessons[name].subject.classes.items()},
        )
        return self.with_own_rules(weights, names, trying)

    def with_own_rules(
        self,
        weights: Weights,
        relations: Iterable[str] | None = None,
        trying: Sequence[Answer] = (),
    ) -> Weights:
        """With a person's thresholds, and with their rules in place of learned ones like them."""
        names = [*(self.lessons if relations is None else relations)]
        own = {name: number_in(x.value) for name in names for x in self.answers(name, "threshold")}
        weights = replace(weights, thresholds=weights.thresholds | own)
        edits = {
            (name, x.value): x.verdict for name in names for x in self.answers(name, "pattern")
        }
        edits |= {(x.relation, x.value): x.verdict for x in trying}
        if not edits:
            return weights
        written = {key: verdict for key, verdict in edits.items() if verdict != "removed"}
        added = Rules(
            Symbols.of(name for name, _ in written),
            strings(pattern for _, pattern in written),
            strings(self.lessons[name].subject.types for name, _ in written),
            np.array(
                [WEIGHTS[x] if x in WEIGHTS else number_in(x) for x in written.values()], float
            ),
            np.zeros(len(written), np.int64),
            np.full(len(written), np.nan),
            strings([""] * len(written)),
        )
        keys = zip(weights.rules.relation.tolist(), weights.rules.pattern, strict=True)
        kept = np.array([key not in edits for key in keys], bool)
        return replace(weights, rules=Rules.concat([added, weights.rules[kept]]))

    def labelled_pool(self, relations: Collection[str] | None = None) -> Corpus:
        """The pool, labelled as the students of all relations, or of some, judge it."""
        names = [*(self.lessons if relations is None else relations)]
        corpus, lessons = self.pool.corpus, [self.lessons[name] for name in names]
        rows = [each.rows[expit(each.student.logits) >= each.subject.threshold] for each in lessons]
        relation = Symbols(
            np.repeat(np.arange(len(rows), dtype=np.int32), [*map(len, rows)]), names
        )
        order = np.argsort(every := np.concatenate(rows), kind="stable")
        pairs = corpus.candidates[every[order]]
        return replace(
            corpus.words_only(),
            sentences=replace(corpus.sentences, labelled=np.ones(len(corpus), bool)),
            mentions=corpus.mentions,
            candidates=Candidates(corpus.candidates.head, corpus.candidates.tail),
            relations=Relations(pairs.head, pairs.tail, relation[order].compact()),
            marked=True,
        )

    def to_summarise(
        self, relations: Collection[str] | None = None
    ) -> tuple[Proposals, Evidence] | None:
        """The pool's proposed patterns, with the students' facts as their evidence."""
        proposals = next((each.pool.proposals for each in self.lessons.values()), None)
        if proposals is None or proposals.matches is None:
            return None
        text, matches = self.labelled_pool(relations), proposals.matches
        return replace(proposals, support=support_of(text, matches)), Evidence(text, matches)

    def rejections(self) -> tuple[Rejection, ...]:
        """The facts that a person called wrong, anywhere or in one sentence."""
        found = []
        for name, lesson in self.lessons.items():
            for each in self.answers(name, "fact", "sentence"):
                if each.holds is False:
                    sentence = each.sentence * (each.kind == "sentence")
                    orders = (each.names, each.names[::-1])[
                        : 1 + lesson.subject.description.symmetric
                    ]
                    found += [Rejection(head, name, tail, sentence) for head, tail in orders]
        return tuple(found)

    def _match(self, answers: list[Answer]) -> None:
        if new := [each for each in answers if _place(each) not in self._matches]:
            corpus, usable = candidates_in(new, self._preparer)
            matches = self.pool.match(corpus)
            self._matches |= dict.fromkeys(map(_place, new))
            self._matches |= {_place(new[at]): matches[[row]] for row, at in enumerate(usable)}


def _teaching(answers: list[Answer]) -> list[Answer]:
    """Those that are examples. A random sample's are not, as they must judge what was learned."""
    return [
        x for x in answers if x.kind in ("sentence", "fact") and x.sentence and x.holds is not None
    ]


def _deciding(answers: list[Answer]) -> list[Answer]:
    """Those that the scores of facts depend on."""
    return [x for x in answers if x.kind not in ("sample", "threshold") and x.verdict != "skip"]


def _place(answer: Answer) -> tuple[object, ...]:
    sides = answer.head, answer.head_start, answer.head_type, answer.tail, answer.tail_start
    return answer.sentence, *sides, answer.tail_type
