"""The one rule for what an output may replace.

It never replaces an input, a document in an input folder, another output, a model's or a run's own
files, or a table that the model learned from. It replaces any other file.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any

from relsift.core import UserError
from relsift.core.io.inputs import Inputs
from relsift.core.io.record import content_digest
from relsift.core.io.sources import AnyPath, files_under, is_visible
from relsift.core.model.model import Model
from relsift.models.folder import is_model_part
from relsift.plugins.shared.answers import ANSWERS
from relsift.plugins.shared.inputs import MARK, is_store, not_input, note_output, without_results
from relsift.runs.run_folder import record_of, tables_of


@contextmanager
def replacing(
    outputs: Iterable[AnyPath | None],
    documents: Sequence[Any],
    others: Iterable[Any] = (),
    models: Iterable[Any] = (),
) -> Iterator[None]:
    """Refuse outputs that would cost a user something. They are to be written inside this block.

    Args:
        documents: The files and folders of text. Here and below, what is no path is passed over.
        others: All else that the command reads, such as tables.
        models: Those in use: loaded, as folders, or both.
    """
    targets = [path for path in _paths(outputs) if not path.exists() or path.is_file()]
    read = _paths([*without_results(documents), *others]) if targets else []
    if any(item == "-" for item in documents if isinstance(item, str)):
        read.append(Path("/dev/stdin"))  # The shell may have opened a file for it.
    models = list(models)
    for number, target in enumerate(targets):
        taken = [other.resolve() for other in targets[:number]]
        what = "another output" if target.resolve() in taken else _why_kept(target, read, models)
        if what:
            raise UserError(f"this file is {what}", "Name another for the output.", target)
    yield
    folders = [path.resolve() for path in read if path.is_dir()]
    for file in (target.resolve() for target in targets):
        if any(map(file.is_relative_to, folders)) and _is_document(file):
            note_output(file)  # Or the same command would read it next time.


def files_named(overrides: Iterable[str]) -> list[str]:
    """The values of KEY=VALUE settings that are files, such as a table or a treebank."""
    values = (override.partition("=")[2].strip("'\"") for override in overrides)
    return [value for value in values if os.path.isfile(os.path.expanduser(value))]  # noqa: PTH111, PTH113


def _why_kept(target: Path, read: list[Path], models: list[Any]) -> str:
    """What the file is, if it may not be replaced."""
    if owner := _owner(target.resolve()) or _owner(Path(os.path.abspath(target))):  # noqa: PTH100
        return f"part of {owner}"
    if not target.exists():
        return ""
    # brat's annotations are read with the text that they lie beside.
    beside = [path.with_suffix(".ann") for path in read if path.suffix == ".txt"]
    if _among(target, [*read, *beside, *_paths(models)]):
        return "an input"
    found = (file for folder in read if folder.is_dir() for file in files_under(folder))
    if _among(target, found) and _is_document(target):
        return "a document in an input folder"
    digests = {d for model in models if isinstance(model, Model) for d in model.learned_from}
    # The paths serve for a table that has changed since, as long as the model is in its run.
    tables = (table for path in _paths(models) for table in tables_of(path))
    if _among(target, tables) or (digests and content_digest(target) in digests):
        return "a table that the model learned from"
    return ""


def _owner(file: Path) -> str:
    for folder in file.parents:
        name = file.relative_to(folder).as_posix()
        if is_model_part(name) and is_store(folder):
            return f"the model or parser in {folder}"
        if (folder / MARK).exists() and name in (MARK, ANSWERS, *record_of(folder).files):
            return f"the run in {folder}"
    return ""


def _is_document(file: Path) -> bool:
    """Anything in an input folder is, but for relsift's own output and tables that are not read."""
    if not (file.is_file() and is_visible(file) and file.stat().st_size) or not_input()(file):
        return False
    if file.suffix.lower() not in (".tsv", ".csv", ".xlsx"):
        return True
    try:
        return any(Inputs([file]).batches())
    except UserError as error:
        return error.topic not in ("format", "empty", "prose")


def _among(file: Path, others: Iterable[Path]) -> bool:
    """Under any name, since links and file systems that ignore case give a file several."""
    identity = file.stat()
    for other in others:
        with suppress(OSError):
            if os.path.samestat(identity, other.stat()):
                return True
    return False


def _paths(items: Iterable[Any]) -> list[Path]:
    named = (item for item in items if isinstance(item, str | PathLike) and item not in ("", "-"))
    return [Path(item).expanduser() for item in named]
