"""Teaching one relation: which question to ask next, and the rules that the answers give."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logit

from relsift.core import Question, Rules, Symbols, Weights
from relsift.core.data.columns import Bools, Ints, Strings, among, strings
from relsift.core.model.firing import DIGITS, rows_of
from relsift.core.model.questions import questions_of
from relsift.teaching.bootstrap import THRESHOLD, bootstrapped
from relsift.teaching.pool import Pool
from relsift.teaching.student import Examples, Student
from relsift.teaching.subjects import Subject

# How far a weight is likely to move: a first rule's, a proposed pattern's, and a learned one's.
PHRASE_SPREAD, PROPOSED_SPREAD, LEARNED_SPREAD = 0.7, 0.22, 0.05
ANSWER_WEIGHT = 3.0
# The first answers would sway everything, so some candidates are held in place while they are few.
ANCHORS, ANCHOR_WEIGHT, HALF_LIFE = 500, 400.0, 12
LIKELIEST_EVERY = 10  # questions; the others are the most doubtful
LEAST_WEIGHT = 0.01  # A lighter rule is left out of the model.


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
        self.answered: list[tuple[csr_array, bool]] = []  # by a person: matches, and verdict
        self._anchors = np.random.default_rng(seed).permutation(len(self.rows))[:ANCHORS]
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
        # A teacher who is not sure gives evidence, which adds to what the phrases say.
        odds = logit(np.array([*sure.values()], float)) + start.logits[rows] - logit(THRESHOLD)
        if not (count := len(rows) + len(self.answered)):
            self.student = start
            return
        held = ANCHOR_WEIGHT * 0.5 ** (count / HALF_LIFE) / ANCHORS
        self.student = start.taught(
            start.examples(rows, expit(odds), ANSWER_WEIGHT),
            start.examples(self._anchors, expit(start.logits[self._anchors]), held),
            *(
                Examples(row, np.full(1, float(x)), np.full(1, ANSWER_WEIGHT))
                for row, x in self.answered
            ),
        )

    def limit(self, facts: int) -> None:
        """Raise the threshold so that about this many pairs of names reach it, if more do."""
        order = np.argsort(-self.student.logits)
        best = order[np.sort(np.unique(self.pairs[order], return_index=True)[1])]
        if len(best) > facts:
            least = round(float(expit(self.student.logits[best[facts]])), 3)
            self.subject = replace(self.subject, threshold=max(self.subject.threshold, least))

    def choose(self, count: int, settled: Bools, asked: int) -> Ints:
        """The candidates that are most worth asking about, none of them `settled`.

        Mostly those nearest the threshold, and no two with the same names while there are others.
        """
        logits, open_rows = self.student.logits, ~settled
        fresh = ~among(self.pairs, self.pairs[settled])
        doubt = -np.abs(logits - logit(np.clip(self.subject.threshold, 0.05, 0.5)))
        chosen = []
        for turn in range(asked, asked + min(count, int(open_rows.sum()))):
            worth = doubt if turn % LIKELIEST_EVERY else logits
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
            patterns = self.pool.patterns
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
    own = pool.patterns.among(subject.rules) & ~pool.proposed
    weight = np.zeros(len(own))
    weight[own] = [subject.rules[pattern] for pattern in pool.patterns[own].tolist()]
    spread = own * PHRASE_SPREAD + pool.proposed * PROPOSED_SPREAD
    if subject.learned:
        spread = (own | pool.proposed) * LEARNED_SPREAD
    return Student(pool.matches[pool.rows[subject.name]], weight, subject.intercept, spread)
