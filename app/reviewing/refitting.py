"""Refitting in the background, so that the page never waits for it."""

import logging
import threading

from relsift.core import UserError
from relsift.plugins.shared.answers import Answer
from relsift.reviewing.facts import FoundFacts
from relsift.reviewing.review import Review
from relsift.reviewing.views import Json, difference

PATIENCE = 1.0  # seconds between looks at the answers, which another server may add to


class Refitter:
    """Keeps a review up to date with its answers, and says how far it is."""

    def __init__(self, review: Review) -> None:
        self.review, self.stage, self.error, self.version = review, "start", "", 0
        self.change: Json | None = None  # the facts that the last refit gained and lost
        self._learned: list[Answer] | None = None
        self._wanted, self._stopped = threading.Event(), False
        review.progress = lambda stage: setattr(self, "stage", stage)
        threading.Thread(target=self._work, daemon=True).start()

    @property
    def is_busy(self) -> bool:
        """Whether there are answers that it has yet to learn from."""
        return not self.error and self.review.file.read() != self._learned

    def wake(self) -> None:
        """Look at the answers now."""
        self._wanted.set()

    def stop(self) -> None:
        """Start no further refit."""
        self._stopped = True
        self.wake()

    def _work(self) -> None:
        while not self._stopped:
            self._wanted.clear()
            stamp = None
            try:
                stamp = self.review.file.stamp()
                if (answers := self.review.file.read()) != self._learned:
                    self._learned, self.error = self._refit(answers), ""
            except Exception as error:  # The page stays up, to show it and to let it be mended.
                self._report(error)
                self._wait_for_change(stamp)
            self._wanted.wait(PATIENCE)

    def _refit(self, answers: list[Answer]) -> list[Answer]:
        review = self.review
        before: dict[str, FoundFacts] = dict(review.state.found) if review.state else {}
        state = review.update(facts=True)
        changed = [
            (old, new, review.threshold(state, name))
            for name, new in state.found.items()
            if (old := before.get(name, new)) is not new and old.names is new.names
        ]
        if changed:
            self.change = difference(changed)
        self.version += 1
        return answers

    def _report(self, error: Exception) -> None:
        known = isinstance(error, UserError | OSError)
        self.error = str(error) if known else f"{type(error).__name__}: {error}"
        logging.getLogger("relsift").error("error: %s", self.error, exc_info=not known)

    def _wait_for_change(self, stamp: object) -> None:
        """The answers that had this stamp would only fail again."""
        while not self._stopped and stamp == self.review.file.stamp():
            self._wanted.wait(PATIENCE)
            self._wanted.clear()
        self.error, self._learned = "", None
