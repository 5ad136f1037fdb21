"""The user's input, apart from what relsift itself wrote beside it."""

import gzip
import logging
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from os import PathLike
from pathlib import Path

import msgspec

from relsift.core import Corpus
from relsift.core.io.inputs import Input, Inputs
from relsift.core.io.outputs import HIDDEN, holding, staged, to_json
from relsift.core.io.record import Record, content_digest
from relsift.core.io.sources import AnyPath
from relsift.core.model.store import MODELS, PARSERS

MARK = HIDDEN
"""Marks a run's folder, and holds the record of its files."""
INDEX_ID = b"rsft"
"""The application id in an index's SQLite header."""

_OUTPUTS = f"{HIDDEN}-outputs"  # the record of outputs that look like documents, and lie among them
_OWN = "relsift's own output"
_KEYS = {"sentence_id", "relation", "head", "tail", "patterns"}, {"query", "slot", "evidence"}


def open_inputs(
    items: Sequence[Input],
    format: str | None = None,
    apart: Iterable[AnyPath | None] = (),
    tokenizer: Callable[[Corpus], Corpus] | None = None,
    settings: Mapping[str, str | None] | None = None,
) -> Inputs:
    """Files and folders to read. `apart` are tables and outputs, which may lie in those folders."""
    items, ignored = without_results(items, _announce), not_input(apart, _announce)
    return Inputs(items, format, ignored, tokenizer, settings or {})


def without_results(
    items: Sequence[Input], announce: Callable[[AnyPath, str], None] = lambda path, why: None
) -> list[Input]:
    """The items but for relsift's own results, which `docs/*` names along with the documents."""
    kept = []
    for item in items:
        if len(items) > 1 and isinstance(item, str | PathLike) and is_result(Path(item)):
            announce(item, _OWN)
        else:
            kept.append(item)
    return kept or list(items)


def not_input(
    apart: Iterable[AnyPath | None] = (),
    announce: Callable[[AnyPath, str], None] = lambda path, why: None,
) -> Callable[[Path], bool]:
    """A test for the files that are `apart`, and for all that relsift wrote."""
    paths = {Path(path).expanduser().resolve() for path in apart if path}
    record_at = cache(lambda path: Record.read(path) or Record())

    def is_own(path: Path) -> bool:
        if path.is_dir():
            return (path / MARK).exists() or is_store(path)
        noted = record_at(path.parent / _OUTPUTS)
        if path.name in noted.files and not noted.was_edited(path.parent, path.name):
            return True
        return path.name in record_at(path.parent / MARK).files or is_result(path)

    def ignored(path: Path) -> bool:
        if paths and path.resolve() in paths:
            announce(path, "given to another option")
            return True
        if own := is_own(path):
            announce(path, _OWN)
        return own

    return ignored


def is_result(file: Path) -> bool:
    """Whether a file is extractions, answers or an index, whatever it is called."""
    if not file.is_file():
        return False
    with suppress(OSError, EOFError, zlib.error, msgspec.DecodeError, UnicodeDecodeError):
        with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as stream:
            start = stream.read(72)
            if start.startswith((b'{"sentence_id":', b'{"query_id":')):
                line = (start + stream.readline(1 << 20)).partition(b"\n")[0]
                return any(keys <= msgspec.json.decode(line).keys() for keys in _KEYS)
        return start.startswith(b"SQLite format 3") and start.endswith(INDEX_ID)
    return False


def is_store(folder: Path) -> bool:
    """Whether a folder is a saved model or parser."""
    for store in (MODELS, PARSERS):
        with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
            manifest = (folder / store.manifest).read_bytes()
            if {"format", "plugins"} <= msgspec.json.decode(manifest, type=dict).keys():
                return True
    return False


def note_output(file: Path) -> None:
    """Record a file as relsift's own, until someone edits it."""
    path = file.with_name(_OUTPUTS)
    with holding(path), staged(path) as draft:
        record = Record.read(path) or Record()
        record.files[file.name] = content_digest(file)
        draft.write_bytes(to_json(record))


def _announce(path: AnyPath, why: str) -> None:
    logging.getLogger("relsift").info("not read, being %s: %s", why, path)
