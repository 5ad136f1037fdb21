"""A hidden note of the files that relsift wrote in a folder, by which a person's are told apart."""

import hashlib
from pathlib import Path
from typing import Self

import msgspec


class Record(msgspec.Struct, omit_defaults=True):
    """What was written in a folder, and from what."""

    files: dict[str, str] = {}  # from a relative path to a digest; empty if edits do not matter
    stamp: str = ""  # a hash of all that the files depend on
    bases: list[str] = []  # where the relative paths that the files mention may start
    by_hand: bool = False  # whether the files hold a person's edits from the start

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """None if there is no record at this path."""
        try:
            record = msgspec.json.decode(path.read_bytes(), type=cls)
        except (OSError, msgspec.DecodeError):
            return None
        # Folders are passed around, and a record must not lay claim to anything outside its own.
        outside = any(Path(name).anchor or ".." in Path(name).parts for name in record.files)
        return None if outside else record

    def was_edited(self, folder: Path, name: str) -> bool:
        """Whether a recorded file is there, and no longer as it was written."""
        file, digest = folder / name, self.files[name]
        return bool(digest) and file.is_file() and content_digest(file) != digest


def content_digest(file: Path) -> str:
    """A hash of a file's bytes, which says nothing of its name or place."""
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
