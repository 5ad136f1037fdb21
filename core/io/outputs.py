"""Output that appears whole or not at all."""

import io
import os
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec
from filelock import FileLock

from relsift.core.errors import UserError
from relsift.core.io.sources import AnyPath

HIDDEN = ".relsift"
"""How the names of drafts, locks and records begin."""


@contextmanager
def staged(target: AnyPath) -> Iterator[Path]:
    """A path at which to make a file or a new folder, which then takes the place of `target`."""
    target = Path(target).expanduser()
    if target.exists() and not (target.is_file() or target.is_dir()):
        yield target  # A device or a pipe cannot be replaced, and holds nothing to lose.
        return
    if target.is_dir():
        raise UserError("this is a folder", "Name a file to write.", target)
    target = target.resolve()
    with scratch_in(target.parent) as scratch:
        yield (draft := scratch / target.name)
        copy_access(target, draft)
        draft.replace(target)


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A hidden, private folder for drafts. If this process is killed, a later one clears it."""
    folder.mkdir(parents=True, exist_ok=True)
    clear_drafts(folder)
    scratch = folder / f"{HIDDEN}-{uuid.uuid4().hex}"
    with holding(scratch):
        try:
            scratch.mkdir(0o700)
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def clear_drafts(folder: Path) -> None:
    """Remove the drafts that no living process is writing."""
    for name in {path.stem for path in folder.glob(f"{HIDDEN}-{'[0-9a-f]' * 32}*")}:
        with suppress(OSError), holding(folder / name, wait=False):
            shutil.rmtree(folder / name)


@contextmanager
def holding(path: Path, wait: bool = True) -> Iterator[None]:
    """Hold the lock on a path, which the system releases however the process ends."""
    lock = Path(f"{path}.lock")
    with FileLock(lock, blocking=wait):
        try:
            yield
        finally:
            with suppress(OSError):  # Windows removes it on release.
                lock.unlink()


def copy_access(old: Path, new: Path) -> None:
    """Let those use a file who could use the one that it replaces, and no others."""
    if old.is_file():
        if old.stat().st_gid != new.stat().st_gid:
            with suppress(PermissionError):
                os.chown(new, -1, old.stat().st_gid)
        shutil.copymode(old, new)


@contextmanager
def output_stream(path: AnyPath | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that appears only once it is whole."""
    if path is not None and path != "-" and Path(path) != Path("/dev/stdout"):
        with staged(path) as draft, draft.open("wb") as stream:
            yield stream
    elif isinstance(sys.stdout.buffer, io.FileIO):
        # Unbuffered, it would take part of the bytes and raise nothing.
        with os.fdopen(sys.stdout.fileno(), "wb", closefd=False) as stream:
            yield stream
    else:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()


def to_json(value: object) -> bytes:
    """Indented JSON. NumPy's arrays and numbers count as Python's."""
    return msgspec.json.format(msgspec.json.encode(value, enc_hook=lambda x: x.tolist())) + b"\n"
