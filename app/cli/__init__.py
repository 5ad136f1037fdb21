"""The command line. Each command is a module here, with `define(parser)` and `main(arguments)`."""

import argparse
import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NoReturn

from relsift.cli.advice import ADVICE

COMMANDS = {
    "run": "learn patterns and evaluate them; with -m, a grid of settings",
    "review": "check the facts on a page, and teach by yes and no",
    "extract": "find facts in new text with a model or a pattern file",
    "export": "write a model to share, without your sentences, facts and names",
    "parse": "write dependency trees as CoNLL-U",
    "try": "show what one pattern matches, or why it fails on a sentence",
    "score": "evaluate an edited pattern file against the original",
    "report": "compare finished runs",
    "index": "build a full-text index of documents, or add to one",
    "query": "fill an entity's slots from an index",
    "mwe": "rank multiword expressions",
    "correct": "suggest repairs of word order and prepositions in machine-translated text",
    "plugins": "list what is installed, with its settings",
}
_NO_HOME = "Could not determine home directory."  # from `Path.expanduser`, as a RuntimeError


class _Arguments(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"relsift: error: {message}. See `{self.prog} --help`.\n")


class _Once(logging.Filter):
    """Several stages may read one file, and each would say the same about it."""

    def __init__(self) -> None:
        self._said: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        new = record.getMessage() not in self._said
        self._said.add(record.getMessage())
        return new


class _Unread(logging.Filter):
    """Notices a document that could not be read, whichever command was reading."""

    noticed = False

    def filter(self, record: logging.LogRecord) -> bool:
        if error := vars(record).get("unreadable"):
            self.noticed, record.args = True, (f"{error} {ADVICE.get(error.topic, '')}".strip(),)
        return True


def program() -> int:
    """`main`, in a process that is ours alone, and so may be tuned."""
    gc.set_threshold(200_000)  # Millions of small objects are made, and next to no cycles.
    sys.setswitchinterval(0.0005)  # A thread that returns from compiled code should not wait long.
    if isinstance(sys.stdout, io.TextIOWrapper) and isinstance(sys.stdout.buffer, io.FileIO):
        # Unbuffered, it would lose what does not fit on the disk, and raise nothing.
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", 1, sys.stdout.encoding, closefd=False)
    try:
        return main()
    finally:
        try:
            sys.stdout.flush()
        except OSError:  # That has been reported, and Python need not complain again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        gc.freeze()  # Nothing needs collecting on the way out.


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    top = _Arguments(prog="relsift", description="Readable patterns that find facts in text.")
    top.add_argument("--version", action="store_true", help="show the version")
    commands = top.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    chosen = top.parse_args(argv[:1])
    if chosen.version:
        print("relsift", import_module("importlib.metadata").version("relsift"))
        return 0
    if chosen.command is None:
        top.print_help()
        return 0

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # For a terminal that is not UTF-8.
    command = import_module(f"{__name__}.{'try_pattern' if argv[0] == 'try' else argv[0]}")
    parser = _Arguments(prog=f"relsift {argv[0]}", description=COMMANDS[argv[0]])
    command.define(parser)
    return _guarded(lambda: command.main(parser.parse_intermixed_args(argv[1:])))


def _guarded(command: Callable[[], int | None]) -> int:
    """Run a command with its notes on stderr, and with one message for what stops it."""
    log, handler = logging.getLogger("relsift"), logging.StreamHandler()
    handler.setFormatter(logging.Formatter("relsift: %(message)s"))
    handler.addFilter(unread := _Unread())
    handler.addFilter(_Once())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # So drafts are removed.
    try:
        status = command() or 0
        sys.stdout.flush()
        return status or (3 if unread.noticed else 0)
    except BrokenPipeError:  # The reader has all that it wants.
        return 141
    except KeyboardInterrupt:
        log.error("interrupted")
        return 130
    except Exception as error:
        from relsift.core import Unreadable, UserError

        if str(error) == _NO_HOME:
            error = UserError("a path starts with ~, and there is no such user", "Write ~/ or ./~")
        if os.environ.get("RELSIFT_DEBUG") or not isinstance(
            error, UserError | OSError | MemoryError
        ):
            raise
        advice = ADVICE.get(error.topic, "") if isinstance(error, UserError) else ""
        message = "out of memory" if isinstance(error, MemoryError) else f"{error} {advice}"
        log.error("error: %s", message.strip())
        return 3 if isinstance(error, Unreadable) else 2
    finally:
        signal.signal(signal.SIGTERM, before)
        log.removeHandler(handler)
        log.propagate = True
