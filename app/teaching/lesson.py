"""Teaching one relation: which question to ask next, and the rules that the answers give."""

from __future__ import annotations

import numpy as np
from scipy.special import expit, logit

from relsift.core import Question, Rules, Symbols, Weights
from relsift.core.data.columns import Bools, Ints, Strings, among, strings
from relsift.core.model.firing import DIGITS, rows_of
from relsift.core.model.questions import questions_of
from relsift.teaching.bootstrap import bootstrapped
from relsift.teaching.pool import Pool
from relsift.teaching.student import Examples, Student
from relsift.teaching.subjects import Subject

# How far a weight is likely to move: a first rule's, a proposed pattern's, and a learned one's.
PHRASE_SPREAD, PROPOSED_SPREAD, LEARNED_SPREAD = 0.5, 0.2, 0.05
PERSON_WEIGHT, TEACHER_WEIGHT = 1.5, 3.0
PRIOR_SAY = 0.4  # how much the phrases' log-odds add to those of a teacher who is not sure
STEADY, STEADY_FOR = 0.0, 15  # the weight that holds all in place, and the answers that halve it
RANDOM_TURN, LIKELIEST_TURN = 4, 0  # in each ten questions; the others are the most doubtful
LEAST_WEIGHT = 0.02  # A lighter rule is left out of the model.
ANCHORS = 500


class Lesson:
    """A relation's student, and all that it has been told."""

    def __init__(
        self, subject: Subject, pool: Pool, given: Examples | Bools, denied: Bools, seed: int
    ) -> None:
        """`given` is what annotation says, or which of its candidates have a known fact's names."""
        self.subject, self.pool, self.rows = subject, pool, pool.rows[subject.name]
        self.pairs = pool.corpus.entity_pairs(
            pool.corpus.candidates[self.rows], not subject.description.symmetric
        )
        self.judged: dict[int, float | None] = {}  # by a teacher
        self.answered: list[Examples] = []  # by a person
        self._shuffled = np.random.default_rng(seed).permutation(len(self.rows))
        self.start = prior = first_student(subject, pool)
        if isinstance(given, Examples):
            self.start = prior.taught(given)
        elif not subject.learned:
            self.start = bootstrapped(prior, self.pairs, given, denied, pool.on_path(subject), seed)
        self.student = self.start

    def refit(self) -> None:
        """Learn from all the answers so far, whatever their order."""
        start, sure = self.start, {row: x for row, x in self.judged.items() if x is not None}
        rows = np.array([*sure], np.int64)
        odds = logit(np.array([*sure.values()], float)) + PRIOR_SAY * (start.logits[rows] + 1)
        count = len(rows) + sum(len(each.target) for each in self.answered)
        anchors = self._shuffled[: ANCHORS * bool(count)]
        steady = STEADY * 0.5 ** (count / STEADY_FOR) / ANCHORS
        self.student = start.taught(
            start.examples(rows, expit(odds), TEACHER_WEIGHT),
            start.examples(anchors, expit(start.logits[anchors]), steady),
            *(each._replace(weight=PERSON_WEIGHT * each.weight) for each in self.answered),
        )

    def choose(self, count: int, settled: Bools, asked: int) -> Ints:
        """The candidates that are most worth asking about, none of them `settled`.

        Mostly those nearest the threshold, and no two with the same names while there are others.
        """
        logits, open_rows = self.student.logits, ~settled
        fresh = ~among(self.pairs, self.pairs[settled])
        doubt = -np.abs(logits - logit(np.clip(self.subject.threshold, 0.05, 0.5)))
        chosen = []
        for turn in range(asked, asked + min(count, int(open_rows.sum()))):
            worth = {RANDOM_TURN: self._shuffled, LIKELIEST_TURN: logits}.get(turn % 10, doubt)
            rows = np.flatnonzero(fresh if fresh.any() else open_rows)
            chosen.append(row := rows[worth[rows].argmax()])
            open_rows[row] = False
            fresh &= self.pairs != self.pairs[row]
        return np.array(chosen, np.int64)

    def questions(self, rows: Ints) -> list[Question]:
        """About some of its candidates."""
        subject = self.subject
        return questions_of(
            self.pool.corpus, self.rows[rows], subject.name, subject.description.phrases
        )

    def weights(self, most: int) -> Weights:
        """The student's heaviest rules."""
        subject, student = self.subject, self.student
        if subject.learned and student is self.start:
            rules = subject.learned.rules
        else:
            patterns = Symbols.of(self.pool.patterns)
            weight = np.bincount(patterns.ids, student.weight).astype(float).round(DIGITS)
            kept = np.argsort(-np.abs(weight), kind="stable")[:most]
            kept = kept[np.abs(weight[kept]) >= LEAST_WEIGHT]
            support, example = self._evidence(np.unique(patterns.ids, return_index=True)[1][kept])
            rules = Rules(
                Symbols.repeat(subject.name, len(kept)),
                strings(patterns.names[column] for column in kept.tolist()),
                strings([subject.types] * len(kept)),
                weight[kept],
                support,
                np.full(len(kept), np.nan),
                example,
            )
            rules = rules[np.argsort(-rules.weight * np.log1p(1 + rules.support), kind="stable")]
        intercepts = {subject.name: round(float(student.intercept), DIGITS)}
        return Weights(rules, subject.threshold, intercepts=intercepts)

    def _evidence(self, columns: Ints) -> tuple[Ints, Strings]:
        """For each of some patterns, the reported pairs that it matches, and the likeliest one."""
        logits = self.student.logits
        rows = np.argsort(-logits, kind="stable")[
            : int((expit(logits) >= self.subject.threshold).sum())
        ]
        rows = rows[np.sort(np.unique(self.pairs[rows], return_index=True)[1])]
        matches = self.student.matches[rows][:, columns]
        best = np.full(len(columns), len(rows))
        np.minimum.at(best, matches.indices, rows_of(matches))
        quoted, quote = np.unique(np.append(self.rows[rows], -1)[best], return_inverse=True)
        quotes = strings("" if row < 0 else self.pool.corpus.quote(row) for row in quoted)
        return np.bincount(matches.indices, minlength=len(columns)), quotes[quote]


def first_student(subject: Subject, pool: Pool) -> Student:
    """One that knows a relation's first rules, and may learn any proposed pattern."""
    own = np.array([pattern in subject.rules for pattern in pool.patterns]) & ~pool.proposed
    weight = np.zeros(len(own))
    weight[own] = [subject.rules[pool.patterns[column]] for column in np.flatnonzero(own).tolist()]
    spread = own * PHRASE_SPREAD + pool.proposed * PROPOSED_SPREAD
    if subject.learned:
        spread = (own | pool.proposed) * LEARNED_SPREAD
    return Student(pool.matches[pool.rows[subject.name]], weight, subject.intercept, spread)
