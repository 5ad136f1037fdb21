"""Progress on stderr, tables on stdout, and users' text as text in both."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from relsift.frames import Frame


def console(stderr: bool = False) -> Console:
    """Where no terminal sets a width, lines are not cut."""
    attached = (sys.stderr if stderr else sys.stdout).isatty()
    width = None if attached else 1000
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def printable(text: str) -> str:
    """Text without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Whole numbers get separators, fractions three decimals, and both stand on the right."""

    def cell(value: object) -> Text:
        if isinstance(value, bool):
            return Text("yes" if value else "no")
        if isinstance(value, int | float):
            return Text(f"{value:,}" if isinstance(value, int) else f"{value:.3f}")
        return Text("" if value is None else printable(str(value)))

    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, show_header=any(header))
    for index, name in enumerate(header):
        numeric = any(isinstance(row[index], int | float) for row in rows)
        table.add_column(name, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(cell, row))
    out = console()
    out.print(Text(printable(title), style="bold"), table, "", sep="\n")


def print_frame(title: str, frame: Frame, limit: int | None = None) -> None:
    """A table's first rows, if it has any."""
    if limit is not None and len(frame) > limit:
        title += f" (the first {limit} of {len(frame):,})"
    if frame:
        columns = frame.columns
        print_table(title, columns, ([row.get(c) for c in columns] for row in frame[:limit]))


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Show the current stage: as a spinner in a terminal, else as a line when it first starts."""
    out = console(stderr=True)
    if out.is_terminal:
        with out.status("start") as status:
            yield lambda stage: status.update(Text(stage))
        return
    seen: set[str] = set()

    def announce(stage: str) -> None:
        if counted := re.search(r"([\d,]+) of ([\d,]+) questions$", stage):
            done, total = (int(number.replace(",", "")) for number in counted.groups())
            if (tenth := f"{stage[: counted.start()]}{10 * done // total}") not in seen:
                seen.add(tenth)
                out.print(f"relsift: {stage}")
            return
        stage = stage.rpartition(": ")[0] or stage  # A grid's cell gets one line for all stages.
        if stage not in seen and stage != "evaluate":  # That one encloses the others.
            seen.add(stage)
            out.print(f"relsift: {stage}")

    yield announce
