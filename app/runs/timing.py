"""Time per stage, where stages call one another."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Stopwatch:
    """Charges each moment to the innermost stage under way, and says when that changes."""

    def __init__(self, announce: Callable[[str], None] | None = None) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._announce = announce
        self._stages: list[str] = []
        self._since = time.perf_counter()

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        self._charge()
        self._stages.append(stage)
        self.say(stage)
        try:
            yield
        finally:
            self._charge()
            self.seconds[stage] = self.seconds.pop(self._stages.pop())  # In order of ending.

    def say(self, progress: str) -> None:
        """Tell how far the current stage has got."""
        if self._announce:
            self._announce(progress)

    def _charge(self) -> None:
        now = time.perf_counter()
        if self._stages:
            self.seconds[self._stages[-1]] += now - self._since
        self._since = now
