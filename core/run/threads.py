"""Work on all cores, for steps that are compiled and release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from itertools import chain, islice, pairwise
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(
    work: Callable[[Item], Result], items: Iterable[Item], ahead: int = CORES
) -> Iterator[Result]:
    """Like `map`, on a thread for each core. At most `ahead` further items are under way."""
    items = iter(items)
    first = list(islice(items, 2))
    if len(first) < 2 or CORES == 1:  # Starting a thread takes longer than a small task does.
        yield from map(work, chain(first, items))
        return
    with ThreadPoolExecutor(CORES) as pool:
        pending = deque[Future[Result]]()
        for item in chain(first, items):
            pending.append(pool.submit(copy_context().run, work, item))
            if len(pending) > ahead:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def in_shares(work: Callable[[int, int], Result], count: int, least: int = 1024) -> list[Result]:
    """`work(start, stop)` for consecutive shares of `range(count)`, of `least` items or more."""
    shares = max(1, min(count // least, 4 * CORES - 3))
    bounds = pairwise(count * share // shares for share in range(shares + 1))
    return (
        list(in_order(lambda pair: work(*pair), bounds, shares)) if shares > 1 else [work(0, count)]
    )
