"""Which files of `--data` are the train, dev and test splits."""

import logging
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from relsift.core import Corpus, UserError
from relsift.core.io.inputs import Inputs
from relsift.core.io.sources import AnyPath, is_visible
from relsift.plugins.shared.inputs import open_inputs

log = logging.getLogger("relsift")

_NAMES = {
    "train": r"train(ing)?(set)?",
    "dev": r"dev(el(opment)?)?(set)?|val(id(ation)?)?",
    "test": r"test(ing)?(set)?",
}


def read_splits(
    path: AnyPath, inputs: Callable[[Sequence[AnyPath]], Inputs] = open_inputs
) -> dict[str, Corpus]:
    """The train, dev and test files of a folder; or, as "train", a file or any other folder."""
    folder = Path(path).expanduser()
    entries = sorted(filter(is_visible, folder.iterdir())) if folder.is_dir() else []
    whole = inputs([path])
    entries = [entry for entry in entries if not whole.ignored(entry)]
    files = _named_like_splits(entries)
    chosen = [entry for found in files.values() for entry in found]
    others = [
        e.name for e in entries if e not in chosen and not e.name.upper().startswith("README")
    ]
    # Among documents, "train_crash.txt" is only a document.
    plainly_named = all(entry.name.lower().partition(".")[0] in _NAMES for entry in chosen)
    obvious = plainly_named and (len(files) > 1 or not others)
    if not chosen or not (obvious or _is_a_corpus(chosen[0], inputs([chosen[0]]))):
        return {"train": whole.read()}

    if others:
        log.info("not read, being none of train, dev and test: %s", ", ".join(others))
    if "train" not in files:
        stand_in = "dev" if "dev" in files else "test"
        log.warning("%s has no train split, so its %s split is learned from", path, stand_in)
        files = {"train": files.pop(stand_in), **files}
    return {split: inputs(found).read() for split, found in files.items()}


def _named_like_splits(entries: Sequence[Path]) -> dict[str, list[Path]]:
    """In a name with several such words, like `test_corpus.train.json`, the last counts."""
    files: dict[str, list[Path]] = {split: [] for split in _NAMES}
    for entry in entries:
        words = reversed(re.split(r"[-_. ]", entry.name.lower()))
        splits = (s for word in words for s, name in _NAMES.items() if re.fullmatch(name, word))
        if split := next(splits, None):
            files[split].append(entry)
    return {split: found for split, found in files.items() if found}


def _is_a_corpus(entry: Path, inputs: Inputs) -> bool:
    """Whether it is annotated, and stands by itself, as one document of brat's does not."""
    if entry.is_file() and entry.with_suffix(".ann").exists():
        return False
    try:
        return "tokens" in next(inputs.batches())().has
    except UserError:
        return False  # Read with the whole folder, it is counted, or its fault is named.
