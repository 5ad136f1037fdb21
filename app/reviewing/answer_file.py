"""A run's `answers.tsv`, which several tabs and servers may add to at once."""

from collections.abc import Callable, Iterable
from pathlib import Path

from relsift.core.io.outputs import HIDDEN, holding
from relsift.plugins.shared.answers import ANSWERS, Answer, read_answers, write_answers


class AnswerFile:
    """Each change is made to what the disk has, and is on the disk when it returns."""

    def __init__(self, folder: Path) -> None:
        self.path, self._lock = folder / ANSWERS, folder / f"{HIDDEN}-answers"
        self._seen: tuple[object, dict[object, Answer]] = None, {}

    def read(self) -> list[Answer]:
        """All the answers, the newest last."""
        return [*self._current().values()]

    def add(self, answers: Iterable[Answer], overrule: bool = True) -> None:
        """An answer takes the place of an earlier one to the same question, or yields to it."""

        def change(kept: dict[object, Answer]) -> None:
            for each in answers:
                if overrule and kept.get(each.key) != each:
                    kept.pop(each.key, None)
                kept.setdefault(each.key, each)

        self._change(change)

    def withdraw(self, answer: Answer) -> None:
        """Take back the answer to a question."""
        self._change(lambda kept: kept.pop(answer.key, None))

    def _change(self, change: Callable[[dict[object, Answer]], object]) -> None:
        with holding(self._lock):
            kept = dict(self._current())
            change(kept)
            if kept != self._seen[1]:
                write_answers(self.path, [*kept.values()])
                self._seen = self.stamp(), kept

    def _current(self) -> dict[object, Answer]:
        stamp, seen = self.stamp(), self._seen
        if stamp != seen[0]:
            self._seen = seen = stamp, {x.key: x for x in read_answers(self.path)} if stamp else {}
        return seen[1]

    def stamp(self) -> object:
        """Changes with the file."""
        status = self.path.stat() if self.path.exists() else None
        return status and (status.st_ino, status.st_mtime_ns, status.st_size)
