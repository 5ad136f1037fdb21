"""Which files of `--data` are the train, dev and test splits."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

from relsift.core import Corpus
from relsift.core.files import AnyPath
from relsift.core.inputs import Inputs, is_visible

log = logging.getLogger("relsift")

_SPLIT_NAMES = {
    "train": r"train(ing)?(set)?",
    "dev": r"dev(el(opment)?)?(set)?|val(id(ation)?)?",
    "test": r"test(ing)?(set)?",
}


def read_splits(path: AnyPath, format: str | None = None) -> dict[str, Corpus]:
    """The train, dev and test files of a folder; or, as "train", a file or any other folder."""
    return {name: Inputs(paths, format).read() for name, paths in find_splits(path).items()}


def find_splits(path: AnyPath) -> dict[str, Sequence[AnyPath]]:
    folder = Path(path).expanduser()
    entries = sorted(filter(is_visible, folder.iterdir())) if folder.is_dir() else []
    splits: dict[str, Sequence[AnyPath]] = {}
    for split, names in _SPLIT_NAMES.items():
        named = re.compile(rf"(.*[-_. ])?({names})([-_. ].*)?", re.IGNORECASE)
        if found := [entry for entry in entries if named.fullmatch(entry.name)]:
            splits[split] = found
    chosen = [entry for found in splits.values() for entry in found]
    others = [entry.name for entry in entries if entry not in chosen]
    # In a folder of documents, "train_crash.txt" is only a document.
    if len(splits) < 2 and not (splits and len(others) <= 1 and _exactly_named(chosen)):
        return {"train": [path]}
    if len(others) > 2 * len(chosen) + 2 or len(set(chosen)) < len(chosen):
        return {"train": [path]}
    if others:
        log.info("not read, being none of train, dev and test: %s", ", ".join(others))
    if "train" not in splits:
        stand_in = "dev" if "dev" in splits else "test"
        log.warning("%s has no train split, so its %s split is learned from", path, stand_in)
        splits["train"] = splits.pop(stand_in)
    return splits


def _exactly_named(paths: Sequence[AnyPath]) -> bool:
    return all(Path(path).name.lower().partition(".")[0] in _SPLIT_NAMES for path in paths)
