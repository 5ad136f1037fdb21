"""A run's documents and tables, where they are given as objects and not as files."""

import shutil
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from relsift.core import UserError
from relsift.core.io.outputs import HIDDEN, staged
from relsift.core.io.record import content_digest
from relsift.core.io.sources import AnyPath
from relsift.objects import encodable, entities_of, is_path, names_files, records_in, write_table
from relsift.runs.run_folder import check_writable

INPUTS = f"{HIDDEN}-inputs"


def as_files(
    given: Mapping[str, Any], folder: Path | None, overwrite: bool
) -> dict[str, AnyPath | None]:
    """Paths for `data` and any tables. What is no path is saved, so that it is read like one.

    The files stay in the run's folder, where later commands find them; else until Python exits.
    """
    paths = dict(given)
    for key, value in given.items():
        if value is None or is_path(value):
            continue
        with TemporaryDirectory() as scratch:
            file = Path(scratch, "documents.jsonl" if key == "data" else f"{key}.csv")
            if key == "data":
                _write_documents(value, file)
            else:
                write_table(value, file, key)
            if folder:
                check_writable(folder, overwrite)
            home = folder.resolve() / INPUTS if folder else Path(_until_exit().name)
            paths[key] = home / content_digest(file)[:12] / file.name
            with staged(paths[key]) as draft:
                shutil.copyfile(file, draft)
    return paths


def drop_unused(folder: Path | None, used: Mapping[str, AnyPath | None]) -> None:
    """Remove what was saved for the runs that this folder held before."""
    kept = {Path(path).resolve().parent for path in used.values() if path}
    for saved in set((folder.resolve() / INPUTS).glob("*") if folder else ()) - kept:
        shutil.rmtree(saved)


def _write_documents(given: Any, file: Path) -> None:
    if names_files(given):
        raise TypeError("data is one path or the documents themselves; put files in a folder")
    encoder = msgspec.json.Encoder(enc_hook=_plain)
    with file.open("wb") as stream:
        for label, document in records_in(given):
            stream.write(encoder.encode(_record(label, document)) + b"\n")
        if not stream.tell():
            raise UserError("there are no documents", "Give some.")


def _record(label: str, document: Any) -> dict[str, Any]:
    """A dict keeps its keys, since it may be an annotated record of any format."""
    if isinstance(document, Mapping):
        return {key: encodable(x) if isinstance(x, str) else x for key, x in document.items()}
    if isinstance(document, str):
        return {"id": label, "text": encodable(document)}
    if not document.doc.has_annotation("ENT_IOB"):
        return {"id": label, "text": document.text}
    # Prodigy's format is the one that marks characters and judges no relation.
    spans = [{"start": x.start, "end": x.end, "label": x.type} for x in entities_of(document)]
    return {"_input_hash": 0, "text": document.text, "spans": spans}


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


@cache
def _until_exit() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="relsift-")
