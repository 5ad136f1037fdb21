"""Writing a run's folder, without harm to anything that a user made."""

import shutil
from collections.abc import Callable
from pathlib import Path

from relsift.core import UserError
from relsift.core.io.outputs import staged
from relsift.core.model.store import MODELS
from relsift.core.registry import STAGES
from relsift.models.folder import LEARNED, PATTERNS, was_edited
from relsift.plugins.shared.inputs import MARK

CONFIG, METRICS, PREDICTIONS, MODEL = "config.yaml", "metrics.json", "predictions.jsonl", "model"
TIMINGS, ANALYSIS, REPORT, FIGURES = "timings.json", "analysis.json.gz", "report.html", "figures"
RESULTS = "results.tsv"
_ENTRIES = (MODEL, RESULTS, PREDICTIONS, ANALYSIS, TIMINGS, FIGURES, REPORT, CONFIG, METRICS)


def check_writable(folder: Path, overwrite: bool) -> None:
    """Refuse a folder in which a run would harm a user's work."""
    if folder.exists() and not folder.is_dir():
        raise UserError("this is a file, not a folder", "Name a folder with -o.", folder)
    if overwrite or not folder.exists():
        return
    remedy = "Choose another folder with -o, or pass --overwrite."
    if any(folder.iterdir()) and not (folder / MARK).exists():
        raise UserError("this folder is not empty, and not a run's", remedy, folder)
    if was_edited(folder / MODEL):
        raise UserError("this pattern file was edited", remedy, folder / MODEL / PATTERNS)


def stamp_of(folder: Path) -> str:
    """The hash of what a finished cell or grid depends on; else empty."""
    return (folder / MARK).read_text("utf-8") if (folder / MARK).is_file() else ""


def write_run(folder: Path, overwrite: bool, fill: Callable[[Path], None], stamp: str = "") -> None:
    """Let `fill` make the run's files elsewhere, then move them in.

    Other files in the folder, and in its model, stay.
    """
    check_writable(folder, overwrite)
    if not folder.exists():
        with staged(folder) as draft:
            draft.mkdir()
            (draft / MARK).write_text(stamp, "utf-8")
            fill(draft)
        return

    (folder / MARK).touch()
    with staged(folder / MARK) as mark:
        mark.write_text(stamp, "utf-8")
        fill(draft := mark.parent)
        (folder / MARK).write_text("")
        for name in _ENTRIES:
            _replace(folder / name, draft / name)


def _replace(old: Path, new: Path) -> None:
    if old.name == MODEL and old.is_dir():
        for kept in old.iterdir():
            if kept.name not in (MODELS.manifest, PATTERNS, LEARNED, *STAGES):
                new.mkdir(exist_ok=True)
                (shutil.copytree if kept.is_dir() else shutil.copy2)(kept, new / kept.name)
    if old.is_dir():
        old.rename(new.with_name(f"{new.name}.old"))
    if new.exists():
        new.replace(old)
    else:
        old.unlink(missing_ok=True)
