"""The user's input, apart from what relsift itself wrote beside it."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from relsift.core import Corpus
from relsift.core.io.inputs import Input, Inputs
from relsift.core.io.sources import AnyPath

MARK = ".relsift"
"""Marks a run's folder. It is empty while the run is written, and then holds its stamp."""


def open_inputs(
    items: Sequence[Input],
    format: str | None = None,
    apart: Iterable[AnyPath | None] = (),
    tokenizer: Callable[[Corpus], Corpus] | None = None,
) -> Inputs:
    """Files and folders to read. `apart` are tables and outputs, which may lie in those folders."""
    return Inputs(items, format, not_input(apart), tokenizer)


def not_input(apart: Iterable[AnyPath | None] = ()) -> Callable[[Path], bool]:
    """A test for runs' folders, and for the files that are `apart`."""
    paths = {Path(path).expanduser().resolve() for path in apart if path}
    return lambda path: path.resolve() in paths or (path / MARK).exists()
