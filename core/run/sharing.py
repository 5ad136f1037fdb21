"""How extraction spreads its input over the cores."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from relsift.core.io.inputs import SHARE, Batch
from relsift.core.run.processes import can_fork, in_forks
from relsift.core.run.threads import CORES, Result, in_order

LEAST_SHARE = 20_000  # characters
WORTH_FORKING = 500_000


def on_all_cores(
    work: Callable[[Batch], Result], batches: Iterable[Batch], may_fork: bool
) -> Iterator[Result]:
    """Like `map`, for batches that may be cut between their documents."""
    batches = iter(batches)
    if (first := next(batches, None)) is None:
        return
    size = first.characters()
    spread: Callable[..., Iterator[Result]] = in_order
    if size >= WORTH_FORKING and may_fork and can_fork():
        start, *rest = first.cut([LEAST_SHARE])
        yield work(start)  # This loads all that the forks will share.
        spread, size = in_forks if can_fork() else in_order, size - start.characters()
    else:
        rest = [first]
    early = shares_of(rest, min(CORES, size // LEAST_SHARE))
    yield from spread(work, chain(early, shares_of(batches)))


def shares_of(batches: Iterable[Batch], least: int = 1) -> Iterator[Batch]:
    """Each batch of plain text in even shares of bounded size, and at least so many."""
    for batch in batches:
        size = batch.characters()
        count = max(round(size / SHARE), least)
        yield from batch.cut(size * n / count for n in range(1, count)) if count > 1 else [batch]
