"""Work on all cores where much of it is Python, which threads would only take turns at."""

import gc
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection, Pipe
from queue import SimpleQueue
from typing import Any, NoReturn

from relsift.core.run import threads
from relsift.core.run.threads import Item, Result, in_order


def can_fork() -> bool:
    """A fork has none of the other threads: it would wait for their locks, and for PyTorch's."""
    alone = threading.active_count() == 1 and "torch" not in sys.modules
    return sys.platform == "linux" and threads.CORES > 1 and alone


def in_forks(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, in a fork for each core. They share the memory that is filled by now.

    A worker that fails just ends. Its item is then done here, which raises the error itself.
    """
    idle, connections = SimpleQueue[Connection](), list[Connection]()

    def delegate(item: Item) -> Result:
        connection = idle.get()
        try:
            connection.send(item)
            result: Result = connection.recv()
        except Exception:  # The worker has ended, or the item cannot be pickled.
            result = work(item)
        finally:
            idle.put(connection)
        return result

    with ExitStack() as stack:
        for _ in range(threads.CORES):
            ours, theirs = Pipe()
            connections.append(stack.enter_context(ours))
            # A refused fork is as one that has ended. The warnings are of idle libraries' threads.
            with theirs, suppress(OSError), warnings.catch_warnings(action="ignore"):
                if not (worker := os.fork()):
                    _serve(work, theirs, connections)
                stack.callback(_stop, worker)
            idle.put(ours)
        yield from in_order(delegate, items, ahead=threads.CORES + 1)


def _serve(
    work: Callable[[Any], Any], connection: Connection, others: list[Connection]
) -> NoReturn:
    try:
        import pyarrow

        for other in others:  # Then the pipe closes when the parent ends, however it does.
            other.close()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        gc.freeze()  # The collector would write to the shared pages, and so copy them.
        pyarrow.set_memory_pool(pyarrow.system_memory_pool())  # Its own keeps what is freed.
        threads.CORES = 1
        while True:
            connection.send(work(connection.recv()))
    finally:
        os._exit(0)


def _stop(worker: int) -> None:
    with suppress(ProcessLookupError, ChildProcessError):  # The program may reap its own children.
        os.kill(worker, signal.SIGKILL)
        os.waitpid(worker, 0)
