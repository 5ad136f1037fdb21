"""Input that may be gzipped, piped, or in another encoding than UTF-8."""

import gzip
import io
import logging
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from types import SimpleNamespace
from typing import BinaryIO, TypeAlias, cast

import numpy as np

from relsift.core.errors import UserError
from relsift.core.io.decoding import Utf8Stream

AnyPath: TypeAlias = str | PathLike[str]

HEAD_BYTES = 1 << 16
MAX_LINE_BYTES = 64 << 20
MAX_WHOLE_BYTES = 2 << 30
MAX_EXPANSION = 100
BOM = "\ufeff".encode()


class Source:
    """One input: a file, standard input for `-`, or some `content` in UTF-8.

    It is read only once. Whatever the file's encoding, all but the `binary` methods give UTF-8.
    """

    def __init__(self, path: AnyPath, content: bytes | None = None, first_line: int = 1) -> None:
        self._content, self._first_line = content, first_line
        self.path = Path(path)
        self.name = "<stdin>" if str(path) == "-" else str(path)
        self._opened = ExitStack()
        self._raw_head = list[bytes]()  # what was read for the head, which a pipe gives only once

    @property
    def suffix(self) -> str:
        """The file's ending in lower case, `.gz` apart."""
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    @cached_property
    def head(self) -> bytes:
        """The first bytes, by which a reader recognises its format."""
        return self._start.removeprefix(BOM)

    @property
    def bom(self) -> bytes:
        """The byte-order mark that stood before the head, if one did."""
        return BOM if self._start.startswith(BOM) else b""

    def blocks(self, size: int = 8 << 20) -> Iterator[tuple[int, bytes]]:
        """The input in blocks of whole lines, each with the number of its first line."""
        line = self._first_line
        if self._content is not None:
            yield line, self._content.removeprefix(BOM)
            return
        with self._opened:
            block = self.head + self._read(size)
            while block:
                rest = self._read(MAX_LINE_BYTES, line=True)
                if len(rest) == MAX_LINE_BYTES:
                    problem = f"a line is longer than {MAX_LINE_BYTES >> 20} MB"
                    line += block.count(b"\n")
                    raise UserError(problem, "Break it into lines.", self.name, line)
                block += rest
                yield line, block
                line += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
                block = self._read(size)
        self._name_encoding()

    def pieces(self) -> Iterator["Source"]:
        """The blocks as sources of their own, which may be read in any order and anywhere."""
        return (Source(self.name, block, line) for line, block in self.blocks())

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, without its line end. Only LF and CRLF end a line."""
        for first, block in self.blocks(1 << 20):
            text = self.decode(block, first).replace("\r\n", "\n").removesuffix("\n")
            yield from enumerate(text.split("\n"), first)

    def text(self) -> str:
        """The whole input, with its line ends as they are."""
        self._check_file_size()
        whole = self._whole(self.head, self._stream.read)
        self._name_encoding()
        return self.decode(whole)

    def binary(self) -> BinaryIO:
        """The input's own bytes, for a format that is not text. It is open until `close`."""
        if self._content is not None:
            return io.BytesIO(self._content)
        self._start  # noqa: B018  This opens the file.
        if self._file.seekable() and not self._zipped and self.name != "<stdin>":
            self._file.seek(0)
            return self._file
        return io.BytesIO(self._whole(b"".join(self._raw_head), self._raw))

    def whole_binary(self) -> bytes:
        """All the bytes of `binary`, within the limit for what is read whole."""
        self._check_file_size()
        return self.binary().read()

    def decode(self, block: bytes | bytearray, first_line: int = 1) -> str:
        """Some of the input's bytes as text."""
        try:
            return block.decode()
        except UnicodeDecodeError as error:
            line = first_line + block.count(b"\n", 0, error.start)
            problem = f"not {self._encoding or 'UTF-8'} text"
            remedy = "Save the file as UTF-8, or name its encoding."
            raise UserError(problem, remedy, self.name, line, "encoding") from None

    def encode(self, text: str) -> bytes:
        """Text as this input would hold it."""
        try:
            return self._utf8.encode(text)
        except UnicodeEncodeError as error:
            problem = f"{self._encoding} has no '{error.object[error.start]}'"
            raise UserError(problem, "Save the file as UTF-8.", self.name) from None

    def close(self) -> None:
        """Close the file, if it was not read to its end."""
        self._opened.close()

    @property
    def _encoding(self) -> str | None:
        return self._utf8.encoding if self._content is None else None

    def _name_encoding(self) -> None:
        if self._encoding:
            logging.getLogger("relsift").warning("%s: read as %s", self.name, self._encoding)

    @cached_property
    def _start(self) -> bytes:
        return self._read(HEAD_BYTES)

    @cached_property
    def _stream(self) -> BinaryIO:
        if self._content is not None:
            return io.BytesIO(self._content)
        return io.BufferedReader(self._utf8, HEAD_BYTES)

    @cached_property
    def _file(self) -> BinaryIO:
        piped = self.name == "<stdin>"
        return sys.stdin.buffer if piped else self._opened.enter_context(self.path.open("rb"))

    @cached_property
    def _zipped(self) -> bool:
        return cast(io.BufferedReader, self._file).peek(2).startswith(b"\x1f\x8b")

    @cached_property
    def _raw(self) -> Callable[[int], bytes]:
        return _Unzipped(self._file, self.name).read if self._zipped else self._file.read

    @cached_property
    def _utf8(self) -> Utf8Stream:
        def read(size: int) -> bytes:
            chunk = self._raw(size)
            if "_start" not in vars(self):
                self._raw_head.append(chunk)
            return chunk

        return Utf8Stream(read)

    def _whole(self, start: bytes, read: Callable[[int], bytes]) -> bytearray:
        with self._opened, self._naming_faults():
            whole = bytearray(start)
            while more := read(8 << 20):
                whole += more
                self._check_size(len(whole))
        return whole

    def _check_file_size(self) -> None:
        if self._content is None and self.name != "<stdin>":
            with self._naming_faults():
                self._check_size(self.path.stat().st_size)

    def _check_size(self, size: int) -> None:
        if size > MAX_WHOLE_BYTES:
            problem = f"this format is read whole, up to {MAX_WHOLE_BYTES >> 30} GB"
            raise UserError(problem, "Split the file.", self.name)

    def _read(self, size: int, line: bool = False) -> bytes:
        with self._naming_faults():
            return self._stream.readline(size) if line else self._stream.read(size)

    @contextmanager
    def _naming_faults(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise UserError(f"damaged gzip data ({error})", "Copy it again.", self.name) from None
        except OSError as error:
            raise UserError(str(error.strerror), "Check the path.", self.name) from None


class _Unzipped:
    """Stops a small file from costing as much as a huge one."""

    def __init__(self, raw: BinaryIO, name: str) -> None:
        self._raw, self._name, self._taken = raw, name, 0
        self._file = gzip.GzipFile(
            fileobj=cast(BinaryIO, SimpleNamespace(read=self._take)), mode="rb"
        )

    def read(self, size: int) -> bytes:
        if self._file.tell() > max(2 * MAX_LINE_BYTES, MAX_EXPANSION * self._taken):
            problem = f"it unzips to over {MAX_EXPANSION} times its size, which no real text does"
            raise UserError(problem, "If you mean it, unzip it first.", self._name)
        return self._file.read(size)

    def _take(self, size: int) -> bytes:
        taken = self._raw.read(size)
        self._taken += len(taken)
        return taken


def files_under(folder: Path, ignored: Callable[[Path], bool] = lambda path: False) -> list[Path]:
    """The files in a fixed order, without those that are hidden or ignored, or in such a folder."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [f for f in filter(is_visible, folders) if not ignored(Path(parent, f))]
        files += (Path(parent, name) for name in filter(is_visible, names))
    return sorted(file for file in files if file.is_file() and not ignored(file))


def is_visible(path: AnyPath) -> bool:
    """Whether a file or folder is neither hidden nor Office's note that a document is open."""
    return not Path(path).name.startswith((".", "~$"))
