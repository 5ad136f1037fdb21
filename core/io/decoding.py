"""Bytes in any encoding, as a stream of UTF-8."""

import codecs
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from relsift.core.errors import UserError

ENCODING = ContextVar[str | None]("encoding", default=None)
"""The encoding that the user gave for input that is not UTF-8."""

_RECOGNISED = {"utf_16": "UTF-16", "cp1252": "Windows-1252"}

# What cannot be decoded becomes a byte that UTF-8 forbids, so that its line is named if it is read.
codecs.register_error("relsift.mark", lambda error: ("\udcff", error.end))


@contextmanager
def encoding_scope() -> Iterator[None]:
    """A block, or a function, at whose end `use_encoding` is undone."""
    before = ENCODING.set(None)
    try:
        yield
    finally:
        ENCODING.reset(before)


def use_encoding(encoding: str | None) -> None:
    """Read input that is not UTF-8 in this encoding, until the `encoding_scope` ends."""
    try:
        "a".encode(encoding or "utf-8")
    except LookupError:
        remedy = "Give one of Python's, such as cp1251 or shift_jis."
        raise UserError(f"there is no encoding '{encoding}'", remedy) from None
    ENCODING.set(encoding)


class Utf8Stream(io.RawIOBase):
    """ASCII passes through, and the first bytes that are not ASCII settle the encoding."""

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self.encoding: str | None = None  # stays None for UTF-8
        self._read, self._given = read, ENCODING.get()
        self._settled = self._big_endian = False
        self._decoder: codecs.IncrementalDecoder | None = None
        self._ready = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._ready:
            chunk = self._read(len(buffer))
            self._ready = memoryview(self._transcoded(chunk))
            if not chunk:
                break
        size = min(len(buffer), len(self._ready))
        buffer[:size], self._ready = self._ready[:size], self._ready[size:]
        return size

    def encode(self, text: str) -> bytes:
        """Text in the encoding, and the byte order, that the input had."""
        if codecs.lookup(self.encoding or "utf-8").name == "utf-16":
            return f"\ufeff{text}".encode("utf-16-be" if self._big_endian else "utf-16-le")
        return text.encode(self.encoding or "utf-8")

    def _transcoded(self, chunk: bytes) -> bytes:
        if not self._settled and (not chunk.isascii() or (self._given and b"\0" in chunk)):
            chunk += (rest := self._read(4))  # Its first such character may have been cut.
            self.encoding = _encoding_of(chunk, len(rest) < 4, self._given)
            self._settled, self._big_endian = True, chunk.startswith(codecs.BOM_UTF16_BE)
            if self.encoding:
                self._decoder = codecs.getincrementaldecoder(self.encoding)("relsift.mark")
        if self._decoder is None:
            return chunk
        try:
            return self._decoder.decode(chunk, final=not chunk).encode(errors="surrogateescape")
        except UnicodeError:  # UTF-16 that lacks its byte-order mark
            return b"\xff"


def _encoding_of(chunk: bytes, whole: bool, given: str | None) -> str | None:
    """None for UTF-8, damaged or not, and for what is in none of the recognised encodings."""
    try:
        codecs.getincrementaldecoder("utf-8")().decode(chunk, final=whole)
    except UnicodeDecodeError as error:
        if given or not chunk[: error.start].isascii():
            return given
        from charset_normalizer import from_bytes

        best = from_bytes(chunk, cp_isolation=list(_RECOGNISED)).best()
        return _RECOGNISED.get(best.encoding) if best else None
    return given if b"\0" in chunk else None
