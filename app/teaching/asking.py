"""Asking a teacher: choose, ask and refit, within a budget, and never the same question twice."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import numpy as np

from relsift.core import PluginError, Question, Teacher, UserError
from relsift.core.choice import Choice
from relsift.core.io.packing import digest_of
from relsift.teaching.lesson import Lesson

BATCH = 20  # questions between refits, for each hundred that were asked
GIVE_UP = 10  # questions in a row with no answer, after which the teacher is taken to be broken
UNANSWERED = "questions that the teacher did not answer"


class Memory:
    """A teacher's answers, each on disk as it comes. They hold hashes, and none of the text."""

    def __init__(self, teacher: str, folders: Sequence[Path]) -> None:
        files = (folder / f"{digest_of(teacher)[:16]}.tsv" for folder in folders)
        self._kept = {file: _read(file) for file in files}
        self.answers = {key: x for kept in self._kept.values() for key, x in kept.items()}

    @staticmethod
    def key(question: Question) -> str:
        """The same wherever the sentence stands."""
        spans = [*question.head_span, *question.tail_span]
        return digest_of([question.relation, question.text, spans, question.statements])[:32]

    def keep(self, key: str, answer: float | None) -> None:
        """Add an answer."""
        self.answers[key] = answer
        self.spread([key])

    def spread(self, keys: Iterable[str]) -> None:
        """See that each folder has these answers. A short write is whole, whoever else appends."""
        answers = {key: self.answers[key] for key in keys if key in self.answers}
        for file, kept in self._kept.items():
            if new := {key: x for key, x in answers.items() if key not in kept}:
                file.parent.mkdir(0o700, parents=True, exist_ok=True)
                with file.open("ab", buffering=0) as stream:
                    stream.write("".join(f"\n{key}\t{x}\t." for key, x in new.items()).encode())
                kept |= new


def _read(file: Path) -> dict[str, float | None]:
    """A line that a full disk cut short lacks its last cell."""
    lines = file.read_text("ascii", "replace").splitlines() if file.is_file() else []
    rows = filter(None, (re.fullmatch(r"(\w+)\t(None|\d[\d.e-]*)\t\.", line) for line in lines))
    return {row[1]: None if row[2] == "None" else float(row[2]) for row in rows}


class Consultation:
    """A teacher at work on some lessons."""

    def __init__(self, choice: Choice, teacher: Teacher, folders: Sequence[Path]) -> None:
        self.choice, self.teacher = choice, teacher
        self.memory = Memory(f"{choice} {teacher.identity or choice.values}", folders)
        self.skipped = Counter[str]()
        self._started, self._unanswered = False, list[str]()

    def teach(self, lessons: Sequence[Lesson], budget: int, say: Callable[[str], None]) -> None:
        """Ask up to `budget` questions about each relation."""
        total, done = sum(min(budget, len(lesson.rows)) for lesson in lessons), 0
        for lesson in lessons:
            while (asked := len(lesson.judged)) < min(budget, len(lesson.rows)):
                say(f"ask {self.choice.plugin.name}: {done:,} of {total:,} questions")
                settled = np.isin(np.arange(len(lesson.rows)), [*lesson.judged])
                rows = lesson.choose(
                    min(BATCH * (1 + asked // 100), budget - asked), settled, asked
                )
                answers = self._answers(lesson.questions(rows), total - done)
                lesson.judged.update(zip(rows.tolist(), answers, strict=True))
                lesson.refit()
                done += len(rows)
        self.skipped[UNANSWERED] = sum(x is None for each in lessons for x in each.judged.values())
        if total and self.skipped[UNANSWERED] == total:
            raise self._silent(total)
        self._settle()

    def recall(self, lessons: Sequence[Lesson]) -> None:
        """Learn from the answers that were given before, and ask nothing."""
        for lesson in lessons if self.memory.answers else ():
            keys = map(self.memory.key, lesson.questions(np.arange(len(lesson.rows))))
            known = self.memory.answers
            lesson.judged = {row: known[key] for row, key in enumerate(keys) if key in known}
            lesson.refit()

    def _answers(self, questions: list[Question], most: int) -> list[float | None]:
        keys = list(map(self.memory.key, questions))
        new = {k: q for k, q in zip(keys, questions, strict=True) if k not in self.memory.answers}
        with self.choice.naming_crashes():
            if new and not self._started:
                self._started = True
                self.teacher.start(most)
            for key, answer in judged(self.teacher, new, self.choice):
                if answer is not None:
                    self.memory.keep(key, answer)
                    self._settle()
                    continue
                self._unanswered.append(key)
                if len(self._unanswered) >= GIVE_UP:
                    raise self._silent(GIVE_UP)
        self.memory.spread(keys)
        return list(map(self.memory.answers.get, keys))

    def _settle(self) -> None:
        """Only a teacher that works has its lack of an answer kept: a broken one may be mended."""
        while self._unanswered:
            self.memory.keep(self._unanswered.pop(), None)

    def _silent(self, count: int) -> UserError:
        problem = f"{self.choice} gave no usable answer to {count:,} questions in a row"
        return UserError(problem, "Check its model and its settings.", topic="settings")


def judged(
    teacher: Teacher, questions: dict[str, Question], choice: Choice
) -> Iterator[tuple[str, float | None]]:
    """Each question's key with its answer, checked, as soon as that comes."""

    def answers(keys: list[str]) -> Iterator[tuple[str, float | None]]:
        given = iter(teacher.judge([questions[key] for key in keys]))
        for key in keys:
            answer = next(given, np.nan)
            if not (answer is None or 0 <= answer <= 1):
                remedy = "For each question, give a probability from 0 to 1, or None."
                raise PluginError(f"{choice} gave too few answers, or one out of range", remedy)
            yield key, None if answer is None else round(float(answer), 6)

    if teacher.concurrency <= 1:
        yield from answers([*questions]) if questions else ()
        return
    threads, failures = ThreadPoolExecutor(teacher.concurrency), list[BaseException]()
    try:
        waiting = [threads.submit(next, answers([key])) for key in questions]
        for future in as_completed(waiting):
            if future.cancelled():
                continue
            if failure := future.exception():  # Those under way may still bring answers.
                failures.append(failure)
                for other in waiting:
                    other.cancel()
            else:
                yield future.result()
    finally:
        threads.shutdown(cancel_futures=True)
    if failures:
        raise failures[0]
