"""From paths to corpora: finding the files, and a reader for each."""

import logging
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import TypeAlias

from relsift.core.contracts import Reader
from relsift.core.corpus import Corpus
from relsift.core.errors import UserError
from relsift.core.files import AnyPath, Source
from relsift.core.registry import installed
from relsift.core.threads import in_order

Input: TypeAlias = AnyPath | Source | Corpus
Batch: TypeAlias = Callable[[], Corpus]
"""Part of the input, which any thread or process can finish reading."""


@dataclass
class Inputs:
    """Files, folders and `-` for standard input, in any format that a plugin reads."""

    items: Sequence[Input]
    format: str | None = None

    def __post_init__(self) -> None:
        self.skipped = Counter[str]()
        self.items = [_existing(item) for item in self.items]

    def read(self) -> Corpus:
        """Everything, as one corpus."""
        corpus = Corpus.concat(list(in_order(operator.call, self.batches())))
        return replace(corpus, skipped=corpus.skipped + self.skipped)

    def batches(self) -> Iterator[Batch]:
        for item in self.items:
            if isinstance(item, Corpus):
                yield partial(Corpus.concat, [item])
                continue
            batches = self._batches_of(item)
            if (first := next(batches, None)) is None:
                name = item.name if isinstance(item, Source) else item
                raise UserError("there is no text in it", "Give a file or folder with text.", name)
            yield from chain([first], batches)

    def _batches_of(self, item: AnyPath | Source) -> Iterator[Batch]:
        in_folder = not isinstance(item, Source) and Path(item).is_dir()
        for source in _sources(item):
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


def report_skipped(skipped: Counter[str]) -> None:
    for reason, count in skipped.items():
        logging.getLogger("relsift").warning("%s: %s", reason, f"{count:,}")


def files_under(folder: Path) -> list[Path]:
    """In a fixed order, hidden ones apart."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in files if all(map(is_visible, path.relative_to(folder).parts)))


def _existing(item: Input) -> Input:
    if isinstance(item, Source | Corpus) or item == "-":
        return item
    if not Path(item).expanduser().exists():
        raise UserError("no such file or folder", "Check the path.", item)
    return Path(item).expanduser()


def _sources(item: AnyPath | Source) -> Iterable[Source]:
    if isinstance(item, Source):
        return [item]
    return map(Source, files_under(Path(item))) if Path(item).is_dir() else [Source(item)]


def _batches_read(reader: Reader, source: Source) -> Iterator[Batch]:
    if reader.line_based:
        return (partial(_read_piece, reader, piece) for piece in source.pieces())
    return (partial(Corpus.concat, [corpus]) for corpus in reader.read(source))


def _read_piece(reader: Reader, piece: Source) -> Corpus:
    return Corpus.concat(list(reader.read(piece)))


def is_visible(path: AnyPath) -> bool:
    return not Path(path).name.startswith(".")
