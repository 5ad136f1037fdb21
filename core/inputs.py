"""From paths to corpora: finding the files, and a reader for each."""

import logging
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import TypeAlias

from relsift.core.contracts import Reader
from relsift.core.corpus import Corpus
from relsift.core.errors import UserError
from relsift.core.files import HEAD_BYTES, AnyPath, Source, files_under
from relsift.core.registry import installed
from relsift.core.threads import in_order

Input: TypeAlias = AnyPath | Source | Corpus
Batch: TypeAlias = Callable[[], Corpus]
"""Part of the input, which any thread or process can finish reading."""

_MERGED_ROWS = 4096


@dataclass
class Inputs:
    """Files, folders and `-` for standard input, in any format that a plugin reads."""

    items: Sequence[Input]
    format: str | None = None
    apart: Sequence[AnyPath | None] = ()  # tables and outputs, which may lie in an input's folder

    def __post_init__(self) -> None:
        self.skipped = Counter[str]()
        self.items = [_existing(item) for item in self.items]

    def read(self) -> Corpus:
        """Everything, as one corpus."""
        parts = list(in_order(operator.call, self.batches()))
        for layer, name in (("tokens", "tokenised"), ("mentions", "marked with entities")):
            kinds = {layer in part.has: part for part in parts if len(part)}
            if len(kinds) > 1:
                problem = f"this is not {name}, though {kinds[True].sentences.source.at(0)} is"
                raise kinds[False].error(0, problem, "Keep the two kinds of input apart.")
        corpus = Corpus.concat(parts)
        return replace(corpus, skipped=corpus.skipped + self.skipped)

    def batches(self) -> Iterator[Batch]:
        for item in self.items:
            if isinstance(item, Corpus):
                yield _Ready([item])
                continue
            name = item.name if isinstance(item, Source) else item
            in_folder = not isinstance(item, Source) and Path(item).is_dir()
            parts = (self.batches_of(source, in_folder) for source in self.sources(item))
            batches = _merged(chain.from_iterable(parts))
            if (first := next(batches, None)) is None:
                found = "".join(f" ({kind}: {count})" for kind, count in self.skipped.items())
                raise UserError(f"there is no text in it{found}", "Give some text.", name)
            yield from chain([first], batches)

    def sources(self, item: AnyPath | Source) -> Iterator[Source]:
        if isinstance(item, Source):
            yield item
        elif not Path(item).is_dir():
            yield Source(item)
        else:
            apart = {Path(path).expanduser().resolve() for path in self.apart if path}
            files = files_under(Path(item))
            yield from (Source(file) for file in files if file.resolve() not in apart)

    def batches_of(self, source: Source, in_folder: bool) -> Iterator[Batch]:
        """In a folder, a file that no reader knows is counted; named by itself, it is an error."""
        with closing(source):
            small = len(source.head) < HEAD_BYTES // 2
            blank = small and not source.head.strip()
            reader = None if blank else self._reader_of(source)
            if reader and reader.line_based and not small:
                yield from (partial(_read_piece, reader, piece) for piece in source.pieces())
            elif reader:
                yield from (_Ready([corpus]) for corpus in reader.read(source) if len(corpus))
            elif in_folder:
                kind = "empty files" if blank else f"{source.suffix or 'other'} files not read"
                self.skipped[kind] += 1
            elif not blank:
                source.decode(source.head.rpartition(b"\n")[0])  # The likelier cause.
                formats = ", ".join(installed().options("reader"))
                remedy = f"Give UTF-8 text, or name its format with data.format: {formats}."
                raise UserError("the format is not recognised", remedy, source.name, 1)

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


def _existing(item: Input) -> Input:
    if isinstance(item, Source | Corpus) or item == "-":
        return item
    if not Path(item).expanduser().exists():
        raise UserError("no such file or folder", "Check the path.", item)
    return Path(item).expanduser()


@dataclass
class _Ready:
    """A batch that is read already."""

    parts: list[Corpus]

    def __call__(self) -> Corpus:
        return Corpus.concat(self.parts)


def _merged(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Small files go together, since each batch has a fixed cost."""
    held, rows = _Ready([]), 0
    for batch in batches:
        corpus = batch.parts[0] if isinstance(batch, _Ready) else None
        if rows and (not corpus or rows >= _MERGED_ROWS or corpus.has != held.parts[0].has):
            yield held
            held, rows = _Ready([]), 0
        if corpus:
            held.parts.append(corpus)
            rows += len(corpus)
        else:
            yield batch
    if rows:
        yield held


def _read_piece(reader: Reader, piece: Source) -> Corpus:
    return Corpus.concat(list(reader.read(piece)))
