"""From paths to corpora: finding the files, and a reader for each."""

import logging
import operator
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from relsift.core.contracts import Reader
from relsift.core.data.corpus import Corpus
from relsift.core.errors import Unreadable, UserError
from relsift.core.io.sources import HEAD_BYTES, AnyPath, Source, files_under
from relsift.core.registry import installed
from relsift.core.run.threads import in_order

Input: TypeAlias = AnyPath | Source | Corpus

UNREADABLE = "documents that could not be read"

_MERGED_ROWS = 4096
SHARE = 1_000_000  # characters of plain text that a core works on at once
_NAMED_FILES = 50  # of those that are left out for one cause
_NOTES = re.compile(
    r"(?i).*readme|licen[cs]e|copying|changelog|citation|contributing|notice"
    r"|.*\.(pdf|docx|html?|[ct]sv|xlsx)\b"  # a corpus's guidelines, and its tables
)


@dataclass
class Batch:
    """Some whole documents of the input, which any thread or process can finish reading."""

    parts: list[Corpus] = field(default_factory=list)
    unread: tuple[Reader, Source] | None = None

    def __call__(self) -> Corpus:
        reader, piece = self.unread or (None, None)
        return Corpus.concat(list(reader.read(piece)) if reader and piece else self.parts)

    def characters(self) -> int:
        """How much text it has that is not yet tokenised."""
        return sum(sum(map(len, _plain_texts(part))) for part in self.parts)

    def cut(self, places: Iterable[float]) -> list["Batch"]:
        """Its plain text, cut between the documents that follow these numbers of characters."""
        corpus = self()
        starts, before = corpus.document_offsets, np.cumsum([0, *map(len, _plain_texts(corpus))])
        cuts = starts[before[starts].searchsorted([0, *places])]
        runs = pairwise(np.unique(np.append(cuts, len(corpus))).tolist())
        parts = [corpus.take(slice(*run)) for run in runs]
        return [Batch([part]) for part in (parts[0], *map(Corpus.uncounted, parts[1:]))]


@dataclass
class Inputs:
    """Files, folders and `-` for standard input, in any format that a plugin reads."""

    items: Sequence[Input]
    format: str | None = None
    ignored: Callable[[Path], bool] = lambda path: False  # what, in a folder, is no input
    tokenizer: Callable[[Corpus], Corpus] | None = None  # handed to the readers
    settings: Mapping[str, Any] = field(default_factory=dict)  # Each reader takes those it knows.

    def __post_init__(self) -> None:
        self.skipped = Counter[str]()
        self.unreadable = list[UserError]()
        self._left_out = defaultdict[str, list[str]](list)
        self._in_folders = set[str]()
        self.items = [_existing(item) for item in self.items]

    def read(self) -> Corpus:
        """Everything, as one corpus."""
        parts = list(in_order(operator.call, self.batches()))
        if len({"tokens" in part.has for part in parts}) > 1:
            parts = self._without_notes(parts)
        for layer, name in (("tokens", "tokenised"), ("mentions", "marked with entities")):
            kinds = {layer in part.has: part for part in parts if len(part)}
            if len(kinds) > 1:
                problem = f"this is not {name}, though {kinds[True].sentences.source.at(0)} is"
                raise kinds[False].error(0, problem, "Keep the two kinds of input apart.")
        corpus = Corpus.concat(parts)
        return replace(corpus, skipped=corpus.skipped + self.skipped)

    def batches(self) -> Iterator[Batch]:
        """The input in parts of bounded size, in order."""
        batches = chain.from_iterable(_merged(self._batches_in(item)) for item in self.items)
        if first := next(batches, None):
            yield from chain([first], batches)
        elif self.unreadable:
            raise Unreadable(f"no document could be read, such as {self.unreadable[0]}")
        elif self.skipped:
            raise UserError(f"there is no text: {'; '.join(self.skipped)}", topic="empty")

    def sources(self, item: AnyPath | Source) -> Iterator[Source]:
        """A source, or one for each file of a folder."""
        if isinstance(item, Source):
            yield item
        elif not Path(item).is_dir():
            yield Source(item)
        else:
            yield from map(Source, files_under(Path(item), self.ignored))

    def batches_of(self, source: Source, in_folder: bool) -> Iterator[Batch]:
        """A file's batches.

        In a folder, a file that holds no text is left out; named by itself, it is an error.
        A document that cannot be read is an error only if it is the sole input.
        """
        if in_folder:
            self._in_folders.add(source.name)
        reader = None
        try:
            with closing(source):
                reader = None if _is_blank(source) else self._reader_of(source)
                if reader:
                    yield from self._read(reader, source)
        except UserError as error:
            alone = not in_folder and len(self.items) == 1
            if error.topic == "prose" and not alone:
                self.leave_out(source.name, error.problem)
            elif alone or not (error.file and (reader is None or reader.of_documents)):
                raise
            else:
                self.unreadable.append(error)
                self.skipped[UNREADABLE] += 1
                logging.getLogger("relsift").warning("%s", error, extra={"unreadable": error})
            return
        if not reader and in_folder:
            cause = "it is empty" if _is_blank(source) else self._objection(source)
            self.leave_out(source.name, cause)
        elif not (reader or _is_blank(source)):
            if b"\0\0" not in source.head:
                source.decode(source.head.rpartition(b"\n")[0])  # The likelier cause.
            formats = ", ".join(installed().options("reader"))
            problem = f"the format is not recognised: {self._objection(source)}"
            remedy = f"Give plain text, or name its format: {formats}."
            raise UserError(problem, remedy, source.name, 1, "format")

    def leave_out(self, file: str, cause: str) -> None:
        """Count a file of a folder as not read, and name it with the others of that cause."""
        files = self._left_out[cause]
        self.skipped.pop(_not_read(files, cause), None)
        files.append(file)
        self.skipped[_not_read(files, cause)] = len(files)

    def _read(self, reader: Reader, source: Source) -> Iterator[Batch]:
        if reader.line_based and len(source.head) >= HEAD_BYTES // 2:
            yield from (Batch(unread=(reader, piece)) for piece in source.pieces())
            return
        for corpus in reader.read(source):
            if len(corpus):
                yield Batch([corpus])
            else:  # No batch would carry its counts.
                self.skipped.update(+corpus.skipped)

    def _batches_in(self, item: Input) -> Iterator[Batch]:
        if isinstance(item, Corpus):
            yield Batch([item])
            return
        in_folder = not isinstance(item, Source) and Path(item).is_dir()
        empty, named_before = True, self.skipped.total()
        for source in self.sources(item):
            for batch in self.batches_of(source, in_folder):
                empty = False
                yield batch
        excused = bool(self.unreadable) if in_folder else self.skipped.total() > named_before
        if empty and not excused:
            found = "".join(f" ({kind}: {count})" for kind, count in self.skipped.items())
            name = item.name if isinstance(item, Source) else item
            problem = f"there is no text in it{found}"
            raise UserError(problem, "Give some text.", name, topic="empty")

    def _without_notes(self, parts: list[Corpus]) -> list[Corpus]:
        """An annotated corpus's folder also holds plain text: a README, or its own sentences."""
        plain, annotated = (
            {name for part in parts if ("tokens" in part.has) == kind for name in _sources(part)}
            for kind in (False, True)
        )
        texts = [name for name in plain if not _NOTES.match(Path(name).name)]
        if not annotated or len(texts) > len(annotated) or not plain <= self._in_folders:
            return parts
        for name in sorted(plain):
            self.leave_out(name, "it is plain text among annotated files")
        return [part for part in parts if "tokens" in part.has]

    def _objection(self, source: Source) -> str:
        objections = (reader.objection(source) for reader in reversed(self._readers))
        return next(filter(None, objections), "no reader knows it")

    def _reader_of(self, source: Source) -> Reader | None:
        return next((r for r in self._readers if self.format or r.recognises(source)), None)

    @cached_property
    def _readers(self) -> list[Reader]:
        names = [self.format] if self.format else installed().options("reader")
        choices = (installed().choose("reader", {"name": name}, self.settings) for name in names)
        readers = [choice.create() for choice in choices]
        for reader in readers:
            reader.tokenizer = self.tokenizer
        return sorted(readers, key=lambda reader: -reader.priority)


def report_skipped(skipped: Counter[str]) -> None:
    """Log what was left out, and why."""
    for reason, count in skipped.items():
        logging.getLogger("relsift").warning("%s: %s", reason, f"{count:,}")


def _plain_texts(corpus: Corpus) -> Iterable[str]:
    return () if "tokens" in corpus.has or corpus.sentences.text is None else corpus.sentences.text


def _is_blank(source: Source) -> bool:
    return len(source.head) < HEAD_BYTES // 2 and not source.head.strip()


def _not_read(files: list[str], cause: str) -> str:
    names = ", ".join(files[:_NAMED_FILES]) + ", …" * (len(files) > _NAMED_FILES)
    return f"not read, as {cause} ({names})"


def _sources(corpus: Corpus) -> list[str]:
    rows = corpus.sentences
    places = zip(rows.filled("file").tolist(), rows.source.tolist(), strict=True)
    return list({file or source for file, source in places})


def _existing(item: Input) -> Input:
    if isinstance(item, Source | Corpus) or item == "-":
        return item
    if not Path(item).expanduser().exists():
        raise UserError("no such file or folder", "Check the path.", item)
    return Path(item).expanduser()


def _merged(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Small files go together, since each batch has a fixed cost."""
    held, rows, size = Batch(), 0, 0
    for batch in batches:
        corpus = None if batch.unread else batch.parts[0]
        is_full = rows >= _MERGED_ROWS or size >= SHARE
        if rows and (not corpus or is_full or corpus.has != held.parts[0].has):
            yield held
            held, rows, size = Batch(), 0, 0
        if corpus:
            held.parts.append(corpus)
            rows, size = rows + len(corpus), size + batch.characters()
        else:
            yield batch
    if rows:
        yield held


def as_list(given: Input | Sequence[Input]) -> list[Any]:
    """One input, or a list of them, as a list."""
    return list(given) if isinstance(given, list | tuple) else [given]
