"""Word's and Excel's files, which are zip archives of XML."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from relsift.core import Source, Unreadable
from relsift.core.io.sources import MAX_EXPANSION

MAX_UNZIPPED = 1 << 30
ANY_EXPANSION = 32 << 20  # bytes, up to which any ratio is harmless
_OTHER_ARCHIVES = (".zip", ".pptx", ".epub", ".odt", ".ods", ".odp")  # may have such a file within
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # what Office encrypts into, and what it wrote before 2007


def has_part(source: Source, folder: bytes) -> bool:
    """Whether a file, by its first bytes, is an archive with this folder, such as `word/`."""
    zipped = source.head.startswith(b"PK\x03\x04") and source.suffix not in _OTHER_ARCHIVES
    return zipped and folder in source.head


@contextmanager
def office_file(source: Source, kind: str) -> Iterator[BinaryIO]:
    """The file, once its size is checked. What its damage raises in the block becomes a message."""
    file = source.binary()
    if file.read(4) == _COMPOUND_FILE:
        problem = "it is locked with a password, or in the format of Office 2003"
        raise Unreadable(problem, f"Save it as {kind}, without a password.", source.name)
    try:
        _check_size(zipfile.ZipFile(file), source.name)
        yield file
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
        *(SyntaxError, LookupError, ValueError, TypeError),
    ) as error:
        remedy = "Open it, and save it again."
        raise Unreadable(f"damaged {kind} file ({error})", remedy, source.name) from None


def _check_size(archive: zipfile.ZipFile, name: str) -> None:
    """`zipfile` gives no more of a part than its stated size, so that can be trusted."""
    parts = [part for part in archive.infolist() if not _is_picture(part)]
    size, zipped = sum(p.file_size for p in parts), sum(p.compress_size for p in parts)
    if size > MAX_UNZIPPED:
        raise Unreadable(f"it unzips to over {MAX_UNZIPPED >> 30} GB", "Split it.", name)
    if size > max(ANY_EXPANSION, MAX_EXPANSION * zipped):
        problem = f"it unzips to over {MAX_EXPANSION} times its size, which no real text does"
        raise Unreadable(problem, "If you mean it, save it as plain text.", name)


def _is_picture(part: zipfile.ZipInfo) -> bool:
    """XML may lie in that folder too, and no picture shrinks as padded XML does."""
    return "/media/" in part.filename and part.file_size <= MAX_EXPANSION * part.compress_size
