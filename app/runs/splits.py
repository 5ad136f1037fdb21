"""Which files of `--data` are the train, dev and test splits."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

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
_JOINED = re.compile(r"(?<=train)(?=dev|val)|(?<=dev)(?=test)")
_DAMAGED, _UNREADABLE, _PLAIN, _TOKENISED, _LABELLED = range(5)
_SAME = 0.5  # the share of its sentences in another file, from which a file is a version of that
_ASK = "Put the files that you mean, or links to them, in a folder of their own."

Opener = Callable[[Sequence[AnyPath]], Inputs]


class _Part(NamedTuple):
    """A file or a folder that is named for a split."""

    path: Path
    splits: list[str]  # two, for `train_dev.json`
    family: tuple[str, ...]  # the other words of its name


def read_splits(path: AnyPath, inputs: Opener = open_inputs) -> dict[str, Corpus]:
    """The train, dev and test files of a folder; or, as "train", a file or any other folder."""
    folder, whole = Path(path).expanduser(), inputs([path])
    entries = _entries(folder, whole)
    parts = _parts(entries)
    if not _are_splits(parts, entries, inputs):
        inner = _inner_corpus(folder, entries, inputs)
        return read_splits(inner, inputs) if inner else {"train": whole.read()}

    files = _choose(parts, folder, inputs)
    splits = {split: _pooled(found, folder, inputs) for split, found in files.items()}
    if others := [e.name for e in entries if all(e not in found for found in files.values())]:
        log.info("%s: %s; not read: %s", path, _listed(files), ", ".join(others))
    if "train" not in splits:
        stand_in = "dev" if "dev" in splits else "test"
        log.warning("%s has no train split, so its %s split is learned from", path, stand_in)
        splits = {"train": splits.pop(stand_in), **splits}
    splits = _scorable(splits)
    sentences = {split: _sentences(corpus) for split, corpus in splits.items() if len(splits) > 1}
    pooled = any(len(found) > 1 for found in files.values())
    for one, other in combinations(sentences, 2):
        shared = len(sentences[one] & sentences[other])
        if pooled and shared > _SAME * len(sentences[other]):
            raise UserError(f"its splits overlap: {_listed(files)}", _ASK, folder)
        if shared:
            log.warning("sentences of %s that are in %s too: %s", other, one, f"{shared:,}")
    return splits


def _entries(folder: Path, inputs: Inputs) -> list[Path]:
    found = sorted(filter(is_visible, folder.iterdir())) if folder.is_dir() else []
    unwanted = ("README", "LICEN", "__MACOSX")
    return [e for e in found if not (inputs.ignored(e) or e.name.upper().startswith(unwanted))]


def _parts(entries: Sequence[Path]) -> list[_Part]:
    """In a name with several such words apart, like `test_corpus.train.json`, the last counts."""
    parts = []
    for entry in entries:
        name = entry.name.lower().removesuffix(".gz")
        words = re.split(r"[-_.+ ]", _JOINED.sub("_", name))
        named = [
            next((split for split, word in _NAMES.items() if re.fullmatch(word, each)), "")
            for each in words
        ]
        if places := [at for at, split in enumerate(named) if split]:
            first = last = places[-1]
            while first - 1 in places:
                first -= 1
            end = len(words) - bool(entry.is_file() and Path(name).suffix)
            family = (*words[:first], *words[last + 1 : end])
            parts.append(_Part(entry, list(dict.fromkeys(named[first : last + 1])), family))
    return parts


def _are_splits(parts: list[_Part], entries: list[Path], inputs: Opener) -> bool:
    """Among documents, "train_crash.txt" is only a document, as is one of brat's."""
    if any(part.path.suffix == ".ann" for part in parts):
        return False
    plain = [part for part in parts if part.path.name.lower().partition(".")[0] in _NAMES]
    several = len({part.splits[0] for part in parts}) > 1
    if parts and plain == parts and (several or len(parts) == len(entries)):
        return True
    return any(_richness(part.path, inputs) >= _TOKENISED for part in parts)


def _inner_corpus(folder: Path, entries: list[Path], inputs: Opener) -> Path | None:
    """The folder within that has the splits, as when an archive was unpacked."""
    if len(entries) == 1 and entries[0].is_dir() and not entries[0].is_symlink():
        return entries[0] if _has_splits(entries[0], inputs, deep=True) else None
    found = [entry for entry in entries if entry.is_dir() and _has_splits(entry, inputs)]
    if len(found) > 1:
        names = ", ".join(entry.name for entry in found)
        raise UserError(f"several folders have splits: {names}", "Give one of them.", folder)
    if found:
        others = ", ".join(entry.name for entry in entries if entry != found[0])
        log.warning("%s: the splits are in %s; not read: %s", folder, found[0].name, others)
    return found[0] if found else None


def _has_splits(folder: Path, inputs: Opener, deep: bool = False) -> bool:
    entries = _entries(folder, inputs([folder]))
    parts = _parts(entries)
    if len({part.splits[0] for part in parts}) > 1 and _are_splits(parts, entries, inputs):
        return True
    return deep and any(_has_splits(entry, inputs) for entry in entries if entry.is_dir())


def _choose(parts: list[_Part], folder: Path, inputs: Opener) -> dict[str, list[Path]]:
    """Each split's files: the best annotated, and of those the ones named like the others'."""
    alone = {part.splits[0] for part in parts if len(part.splits) == 1}
    parts = [part for part in parts if len(part.splits) == 1 or alone.isdisjoint(part.splits)]
    rivals = {
        split: _richest(found, inputs)
        for split in _NAMES
        if (found := [part for part in parts if part.splits[0] == split])
    }
    families = set.intersection(*({part.family for part in found} for found in rivals.values()))
    if len(families) == 1 and len(rivals) > 1:
        rivals = {s: [p for p in found if p.family in families] for s, found in rivals.items()}
    files = {split: [part.path for part in found] for split, found in rivals.items()}
    folds = [family for family in families if re.search(r"fold|split|seed", "".join(family))]
    if len(folds) > 1:
        raise UserError(f"it holds several folds: {_listed(files)}", _ASK, folder)
    return files


def _richest(rivals: list[_Part], inputs: Opener) -> list[_Part]:
    """A treebank is richer than its raw text, and people's labels than distant ones."""
    rivals = [part for part in rivals if "distant" not in part.family] or rivals
    if len(rivals) == 1:
        return rivals
    richness = [_richness(part.path, inputs) for part in rivals]
    best = [part for part, rich in zip(rivals, richness, strict=True) if rich == max(richness)]
    if max(richness) == _UNREADABLE:
        return rivals
    # A damaged file is read, so that its fault is named, unless it is a copy in another format.
    copies = {_stem(part.path) for part in best} if max(richness) >= _TOKENISED else set()
    return best + [
        part
        for part, rich in zip(rivals, richness, strict=True)
        if rich == _DAMAGED and part not in best and _stem(part.path) not in copies
    ]


def _richness(entry: Path, inputs: Opener) -> int:
    """How much annotation it has, by its first batch or its best file."""
    best = _UNREADABLE
    try:
        for batch in inputs([entry]).batches():
            has = batch().has
            best = max(best, _PLAIN + ("tokens" in has) + ("relations" in has))
            if best == _LABELLED or entry.is_file():
                break
    except UserError as error:
        return _UNREADABLE if error.topic in ("format", "empty", "prose") else _DAMAGED
    return best


def _pooled(files: list[Path], folder: Path, inputs: Opener) -> Corpus:
    """Several files make one split only if they hold different sentences."""
    if len(files) == 1:
        return inputs(files).read()
    corpora, seen = [inputs([file]).read() for file in files], set[str]()
    for sentences in map(_sentences, corpora):
        if len(sentences & seen) > _SAME * min(len(sentences), len(seen)):
            names = ", ".join(file.name for file in files)
            raise UserError(f"these are versions of one split: {names}", _ASK, folder)
        seen |= sentences
    return Corpus.concat(corpora)


def _scorable(splits: dict[str, Corpus]) -> dict[str, Corpus]:
    """Beside labelled training data, without the held-out files whose labels were withheld."""
    if "relations" not in splits["train"].has:
        return splits
    kept = {"train": splits["train"]}
    for split, corpus in list(splits.items())[1:]:
        source, labelled = corpus.sentences.source, corpus.sentences.labelled
        scorable = np.isin(source.ids, source.ids[labelled])
        if not scorable.all():
            names = ", ".join(source[~scorable].compact().names[:5])
            left_out = {f"sentences with no labels to score by ({names})": int((~scorable).sum())}
            train = kept["train"]
            kept["train"] = replace(train, skipped=train.skipped + Counter(left_out))
        if scorable.any():
            kept[split] = corpus if scorable.all() else corpus.take(scorable)
    return kept


def _sentences(corpus: Corpus) -> set[str]:
    rows = corpus.sentences
    if "tokens" not in corpus.has and rows.text is not None:
        return set(map(str.strip, rows.text.tolist()))
    return set(corpus.join(np.arange(len(rows)), 0 * rows.length, rows.length).to_pylist())


def _stem(path: Path) -> str:
    return path.name.partition(".")[0]


def _listed(files: dict[str, list[Path]]) -> str:
    return "; ".join(
        f"{split} is {', '.join(p.name for p in found)}" for split, found in files.items()
    )
