"""Replacing many files of a folder at one instant, while its other files stay where they are.

No system call does that, so it goes in three steps:

1. Each file becomes a symbolic link to itself, by way of the link `current`, which leads to `old`.
2. `current` is turned to `new`. This one rename changes what all the names show.
3. Each link is replaced by the file that it shows.

Wherever a process is killed, the names show one version whole, and the next one does step 3.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from relsift.core.io.outputs import HIDDEN, clear_drafts, copy_access, holding, scratch_in

_WORK = f"{HIDDEN}-update"


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """A path at which to make the files for `replace_files`. Other writers of the folder wait."""
    folder = folder.resolve()
    clear_drafts(folder.parent)
    if not folder.exists():
        with scratch_in(folder.parent) as scratch:
            yield scratch / "new"
        return
    with holding(folder / _WORK), scratch_in(folder) as scratch:
        _finish(folder)
        yield scratch / "new"


def replace_files(folder: Path, draft: Path, obsolete: Iterable[str]) -> None:
    """Move a draft's files into a folder, and remove the `obsolete` ones that it lacks."""
    folder = folder.resolve()
    if not folder.exists():
        draft.rename(folder)
        return
    fresh = names_in(draft)
    names = sorted({*fresh, *obsolete})
    for name in fresh:
        copy_access(folder / name, draft / name)
    subfolders = [path.relative_to(draft) for path in draft.rglob("*") if path.is_dir()]
    (draft.parent / "names.json").write_bytes(msgspec.json.encode(names))
    work = draft.parent.rename(folder / _WORK)
    try:
        if _can_link(folder, names):
            for name in names:
                place = _with_parents(folder / name)
                _point(place, work / "current" / name, work)
            _point(work / "current", work / "new", work)
        else:  # Without links, a kill may leave part of one version, but never a mixture.
            for name in names:
                (folder / name).unlink(missing_ok=True)
            for name in fresh:
                (work / "new" / name).replace(_with_parents(folder / name))
    finally:
        _finish(folder)
    for subfolder in subfolders:  # Some are empty.
        (folder / subfolder).mkdir(parents=True, exist_ok=True)


def recover(folder: Path) -> None:
    """Finish what a killed `replace_files` left, if anything, and clear any drafts."""
    clear_drafts(folder)
    if any(folder.glob(f"{_WORK}*")):
        with holding(folder / _WORK):
            _finish(folder.resolve())


def names_in(folder: Path) -> list[str]:
    """The relative paths of all the files in a folder."""
    files = filter(Path.is_file, folder.rglob("*"))
    return sorted(file.relative_to(folder).as_posix() for file in files)


def _can_link(folder: Path, names: list[str]) -> bool:
    """Make `old` and `current`, if the file system has links."""
    try:
        for name in names:
            if (folder / name).is_file():
                _with_parents(folder / _WORK / "old" / name).hardlink_to((folder / name).resolve())
        (folder / _WORK / "current").symlink_to("old")
    except OSError:
        return False
    return True


def _point(link: Path, target: Path, work: Path) -> None:
    (work / "link").symlink_to(os.path.relpath(target, link.parent.resolve()))
    (work / "link").replace(link)


def _finish(folder: Path) -> None:
    work, names = folder / _WORK, []
    with suppress(FileNotFoundError):
        names = msgspec.json.decode((work / "names.json").read_bytes(), type=list[str])
    for name in names:
        place, shown = folder / name, work / "current" / name
        if place.is_symlink() and _WORK in place.readlink().parts:
            if shown.exists():
                shown.replace(place)
            else:
                place.unlink()
    emptied = {parent for name in names for parent in Path(name).parents[:-1]}
    for subfolder in sorted(emptied, reverse=True):
        with suppress(OSError):
            (folder / subfolder).rmdir()
    shutil.rmtree(work, ignore_errors=True)


def _with_parents(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
