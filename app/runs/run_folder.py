"""Writing a run's folder, without harm to anything that a user made."""

import logging
import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import msgspec

from relsift.core import UserError
from relsift.core.io.folders import drafting, names_in, recover, replace_files
from relsift.core.io.outputs import HIDDEN, to_json
from relsift.core.io.record import Record, content_digest
from relsift.core.model.store import MODELS, TABLES
from relsift.models.folder import PATTERNS, STATE_FILES, is_model_part, was_edited
from relsift.plugins.shared.answers import ANSWERS
from relsift.plugins.shared.inputs import MARK

CONFIG, METRICS, PREDICTIONS, MODEL = "config.yaml", "metrics.json", "predictions.jsonl", "model"
TIMINGS, ANALYSIS, REPORT, FIGURES = "timings.json", "analysis.json.gz", "report.html", "figures"
RESULTS, SUMMARY = "results.tsv", "summary.tsv"
WAITING = f"{HIDDEN}-cells"
"""In a grid's folder: new cells, which take the old ones' place together with the new table."""

_TIMED = (TIMINGS, REPORT)  # Their digests would make the records of equal runs differ.
_REMEDY = "Choose another folder with -o, or pass --overwrite."


def check_writable(
    folder: Path, overwrite: bool, inputs: Iterable[Path] = (), rescoring: bool = False
) -> None:
    """Refuse a folder in which a run would replace one of its `inputs`, or harm a user's work.

    If `rescoring`, edits are being tried, and may take the place of those tried before.
    """
    if not folder.exists():
        return
    if not folder.is_dir():
        raise UserError("this is a file, not a folder", "Name a folder with -o.", folder)
    recover(folder)
    record = record_of(folder)
    own = {(folder / name).resolve() for name in record.files}
    for path in inputs:
        if path.resolve() in own:
            raise UserError("this file is an input", "Choose another folder with -o.", path)
    if overwrite:
        return
    occupied = any(not x.name.startswith((HIDDEN, ANSWERS)) for x in folder.iterdir())
    if occupied and not (folder / MARK).exists():
        raise UserError("this folder is not empty, and not a run's", _REMEDY, folder)
    if edited := edited_files(folder):
        kind = "pattern file" if edited[0].name == PATTERNS else "file"
        raise UserError(f"this {kind} was edited", _REMEDY, edited[0])
    if record.by_hand and not rescoring:
        raise UserError("this pattern file was edited", _REMEDY, folder / MODEL / PATTERNS)


def write_run(folder: Path, overwrite: bool, fill: Callable[[Path], None], record: Record) -> None:
    """Let `fill` make the run's files elsewhere, and put them in the old ones' place at once.

    Only files that relsift wrote are removed. `fill` may bring cells, each with its own record.
    """
    check_writable(folder, overwrite, rescoring=True)  # It may have been edited meanwhile.
    with drafting(folder) as draft:
        draft.mkdir()
        fill(draft)
        cells = [mark.parent.name for mark in draft.glob(f"*/{MARK}")]
        own = (name for name in names_in(draft) if name.partition("/")[0] not in cells)
        record.files = {n: "" if n in _TIMED else content_digest(draft / n) for n in own}
        (draft / MARK).write_bytes(to_json(record))

        old = {MARK, *record_of(folder).files}
        for cell in cells:
            check_writable(folder / cell, overwrite)
            old |= {f"{cell}/{name}" for name in (MARK, *record_of(folder / cell).files)}
        for name in set(names_in(draft)) - old:
            _set_aside(folder / name, overwrite)
        replace_files(folder, draft, old)


def record_of(folder: Path) -> Record:
    """What relsift wrote in a folder; nothing, if it is not a run's."""
    if not (folder / MARK).is_file():
        return Record()
    return Record.read(folder / MARK) or _record_of_first_release(folder)


def edited_files(folder: Path) -> list[Path]:
    """The files of a run that are no longer as they were written."""
    record = record_of(folder)
    return [folder / name for name in record.files if record.was_edited(folder, name)]


def bases_for(folder: Path, paths: Iterable[Path]) -> list[str]:
    """How a run finds its relative paths again, if it moves with them, or moves without them."""
    if all(path.is_absolute() for path in paths):
        return []
    with suppress(ValueError):  # They lie on different drives.
        return [os.path.relpath(Path.cwd(), folder.resolve()), str(Path.cwd())]
    return [str(Path.cwd())]


def base_of(folder: Path, paths: list[Path]) -> Path:
    """The folder in which the most of a run's relative paths are found, if not the current one."""
    folder = folder.resolve()
    recorded = [(folder / base).resolve() for base in record_of(folder).bases]
    bases = [*recorded, Path.cwd(), *folder.parents]
    best = max(bases, key=lambda base: sum((base / path).exists() for path in paths))
    return Path() if best == Path.cwd() else best


def tables_of(path: Path) -> list[Path]:
    """The tables of the run that a folder is, or that a model or its file lies in."""
    path = path.resolve()
    for folder in (path, *path.parents[:2]):
        if (folder / MARK).is_file():
            config = decoded(folder / CONFIG)
            tables = [Path(config[k]).expanduser() for k in TABLES if config.get(k)]
            return [base_of(folder, tables) / table for table in tables]
    return []


def _set_aside(path: Path, overwrite: bool) -> None:
    """Make room for a run's file where a person's has the same name."""
    if not os.path.lexists(path):
        return
    if not overwrite:
        raise UserError("relsift did not write this, and the run needs its name", _REMEDY, path)
    names = (path.with_stem(f"{path.stem}.kept{number or ''}") for number in count())
    kept = shutil.move(path, next(name for name in names if not os.path.lexists(name)))
    logging.getLogger("relsift").warning("your %s is now %s", path, kept)


def _record_of_first_release(folder: Path) -> Record:
    """0.1.0 kept no record, so its files are known by their names, and edits by their traces."""
    single = (folder / METRICS).is_file()
    names = [CONFIG, METRICS, TIMINGS, ANALYSIS, PREDICTIONS] if single else [RESULTS]
    plots = ("f1-threshold", "precision-recall")
    names += [REPORT, *(f"{FIGURES}/{plot}.{end}" for plot in plots for end in ("svg", "pdf"))]
    parts = filter(is_model_part, names_in(folder / MODEL) if single else [])
    names += [f"{MODEL}/{p}" for p in parts if "/" not in p or p.endswith(STATE_FILES)]
    times = {name: (folder / name).stat().st_mtime for name in names if (folder / name).is_file()}

    # The report was written last, and a copy of the folder takes a moment.
    latest = times.get(REPORT, max(times.values(), default=0)) + 0.25
    patterns, manifest = f"{MODEL}/{PATTERNS}", f"{MODEL}/{MODELS.manifest}"
    edited = {name: time > latest for name, time in times.items()}
    edited[patterns] = was_edited(folder / MODEL)
    scored = decoded(folder / METRICS).get("relations", {}).get("threshold")
    if scored is not None and decoded(folder / manifest).get("threshold", scored) != scored:
        edited[manifest] = True
    by_hand = patterns in times and "propose" not in decoded(folder / TIMINGS)  # by `score`
    return Record({name: "unknown" if edited[name] else "" for name in times}, by_hand=by_hand)


def decoded(file: Path) -> dict[str, Any]:
    """A run's file of YAML or JSON; empty if it is missing or damaged."""
    decode = msgspec.yaml.decode if file.suffix == ".yaml" else msgspec.json.decode
    try:
        return decode(file.read_bytes(), type=dict[str, Any])
    except (OSError, msgspec.DecodeError):
        return {}
