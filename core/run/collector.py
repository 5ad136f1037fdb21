"""Python's collector of cycles, where it costs much and finds nothing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

RARELY = 200_000  # new objects between collections, where Python's own setting is 700 or 2,000


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """For work that makes millions of small objects, and next to no cycles."""
    before = gc.get_threshold()
    if not 0 < before[0] < RARELY:  # Another thread has seen to it, or the program has.
        yield
        return
    gc.set_threshold(RARELY)
    try:
        yield
    finally:
        gc.set_threshold(*before)
