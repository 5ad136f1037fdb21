"""From paths to corpora: finding the files, their formats and the splits."""

import logging
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TypeAlias, TypeVar

from relsift.core import Corpus, Reader, Source, UserError, installed
from relsift.core.files import AnyPath
from relsift.plugins.threads import CORES

log = logging.getLogger("relsift")
Item, Result = TypeVar("Item"), TypeVar("Result")

Batch: TypeAlias = Callable[[], Corpus]
"""Part of the input, which any thread or process can finish reading."""

_SPLIT_NAMES = {
    "train": r"train(ing)?(set)?",
    "dev": r"dev(el(opment)?)?(set)?|val(id(ation)?)?",
    "test": r"test(ing)?(set)?",
}


@dataclass
class Inputs:
    """Files, folders and `-` for standard input, in any format that a plugin reads."""

    paths: Sequence[AnyPath]
    format: str | None = None

    def __post_init__(self) -> None:
        self.skipped = Counter[str]()
        self.paths = [path if path == "-" else Path(path).expanduser() for path in self.paths]
        for path in self.paths:
            if path != "-" and not Path(path).exists():
                raise UserError("no such file or folder", "Check the path.", path)

    def read(self) -> Corpus:
        """Everything, as one corpus."""
        corpus = Corpus.concat(list(in_order(_finish, self.batches())))
        return replace(corpus, skipped=corpus.skipped + self.skipped)

    def batches(self) -> Iterator[Batch]:
        for path in self.paths:
            found = False
            for batch in self._batches_of(path):
                found = True
                yield batch
            if not found:
                raise UserError("there is no text in it", "Give a file or folder with text.", path)

    def _batches_of(self, path: AnyPath) -> Iterator[Batch]:
        in_folder = Path(path).is_dir()
        for file in files_under(Path(path)) if in_folder else [path]:
            source = Source(file)
            try:
                blank = not source.head.strip() and len(source.head) < 4096
                if reader := None if blank else self._reader_of(source):
                    yield from _batches_read(reader, source)
                elif in_folder:
                    kind = "empty files" if blank else f"{source.suffix or 'other'} files not read"
                    self.skipped[kind] += 1
                elif not blank:
                    source.decode(source.head[:-4])  # A wrong encoding is the likelier cause.
                    formats = ", ".join(installed().options("reader"))
                    remedy = f"Give UTF-8 text, or name its format with data.format: {formats}."
                    raise UserError("the format is not recognised", remedy, source.name, 1)
            finally:
                source.close()

    def _reader_of(self, source: Source) -> Reader | None:
        return next((r for r in self._readers if self.format or r.recognises(source)), None)

    @cached_property
    def _readers(self) -> list[Reader]:
        names = [self.format] if self.format else installed().options("reader")
        readers = [installed().choose("reader", {"name": name}).create() for name in names]
        return sorted(readers, key=lambda reader: -reader.priority)


def read_splits(path: AnyPath, format: str | None = None) -> dict[str, Corpus]:
    """The train, dev and test files of a folder; or, as "train", a file or any other folder."""
    return {name: Inputs(paths, format).read() for name, paths in find_splits(path).items()}


def find_splits(path: AnyPath) -> dict[str, Sequence[AnyPath]]:
    folder = Path(path).expanduser()
    entries = sorted(filter(_visible, folder.iterdir())) if folder.is_dir() else []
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


def files_under(folder: Path) -> list[Path]:
    """In a fixed order, hidden ones apart."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in files if all(map(_visible, path.relative_to(folder).parts)))


def in_order(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int = CORES
) -> Iterator[Result]:
    """Like `map`, on several threads, with only a few items under way at a time."""
    with ThreadPoolExecutor(threads) as pool:
        pending = deque[Future[Result]]()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def _batches_read(reader: Reader, source: Source) -> Iterator[Batch]:
    if reader.line_based:
        return (partial(_read_piece, reader, piece) for piece in source.pieces())
    return (partial(Corpus.concat, [corpus]) for corpus in reader.read(source))


def _read_piece(reader: Reader, piece: Source) -> Corpus:
    return Corpus.concat(list(reader.read(piece)))


def _finish(batch: Batch) -> Corpus:
    return batch()


def _visible(path: AnyPath) -> bool:
    return not Path(path).name.startswith(".")


def _exactly_named(paths: Sequence[AnyPath]) -> bool:
    return all(Path(path).name.lower().partition(".")[0] in _SPLIT_NAMES for path in paths)
