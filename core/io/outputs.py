"""Output that appears whole or not at all."""

import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import msgspec

from relsift.core.errors import UserError
from relsift.core.io.sources import AnyPath


@contextmanager
def staged(target: AnyPath) -> Iterator[Path]:
    """A path at which to make a file or folder, which then takes the place of `target`."""
    target = Path(target)
    if target.exists() and not (target.is_file() or target.is_dir()):
        yield target  # A device or a pipe cannot be replaced, and holds nothing to lose.
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".relsift-{uuid.uuid4().hex}")
    scratch.mkdir()
    try:
        draft = scratch / target.name
        yield draft
        if draft.is_dir() and target.is_dir():
            target.rename(scratch / f"{target.name}.old")
        elif target.is_dir():
            raise UserError("this is a folder", "Name a file to write.", target)
        draft.replace(target)
    finally:
        shutil.rmtree(scratch)


@contextmanager
def output_stream(path: AnyPath | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that appears only once it is whole."""
    if path is None or path == "-":
        yield sys.stdout.buffer
        return
    with staged(path) as draft, draft.open("wb") as stream:
        yield stream


def check_outputs(inputs: Iterable[object], outputs: Iterable[AnyPath | None]) -> None:
    """Refuse an output that would replace an input, or another output."""
    taken = {Path(path).resolve() for path in inputs if isinstance(path, str | PathLike)}
    for output in outputs:
        if output and output != "-" and not Path(output).is_char_device():
            if (target := Path(output).resolve()) in taken:
                raise UserError("this file is an input or output already", "Use another.", output)
            taken.add(target)


def to_json(value: object) -> bytes:
    """Indented JSON. NumPy's arrays and numbers count as Python's."""
    return msgspec.json.format(msgspec.json.encode(value, enc_hook=lambda x: x.tolist())) + b"\n"
