"""The stage cache: results under a hash of all that they depend on, shared between processes."""

import hashlib
import logging
import os
import pickle
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec
import platformdirs
from filelock import FileLock

log = logging.getLogger("relsift")
Value = TypeVar("Value")


def cache_folder() -> Path:
    return Path(os.environ.get("RELSIFT_CACHE") or platformdirs.user_cache_path("relsift"))


@dataclass(frozen=True)
class Cache:
    """Entries are pickles, in a folder that only its owner can open. No folder, no caching."""

    folder: Path | None = None
    max_bytes: int = 0

    def get(self, key: Callable[[], Any], compute: Callable[[], Value]) -> Value:
        """The stored value, or else `compute()`, for which others with the same key will wait."""
        if self.folder is None:
            return compute()
        entry = self.folder / hashlib.sha256(msgspec.json.encode(key())).hexdigest()
        with ExitStack() as held:
            try:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                held.enter_context(FileLock(entry.with_suffix(".lock")))
            except OSError as error:
                log.warning("the cache cannot be used: %s", error)
                return compute()
            with suppress(Exception), entry.open("rb") as stream:  # Missing or damaged.
                os.utime(entry)
                return cast(Value, pickle.load(stream))
            value = compute()
            self._store(entry, value)
            return value

    def _store(self, entry: Path, value: object) -> None:
        draft = entry.with_suffix(".draft")
        try:
            with draft.open("wb") as stream:
                pickle.dump(value, stream, protocol=5)
            draft.replace(entry)
        except OSError as error:
            draft.unlink(missing_ok=True)
            log.warning("a result could not be cached: %s", error)
        with suppress(FileNotFoundError):  # Another process is evicting too.
            self._evict(entry.parent)

    def _evict(self, folder: Path) -> None:
        entries = {path: path.stat() for path in folder.iterdir() if path.suffix != ".lock"}
        total = 0
        for path in sorted(entries, key=lambda path: -entries[path].st_mtime_ns):
            total += entries[path].st_size
            if total > self.max_bytes:
                path.unlink()
                path.with_suffix(".lock").unlink(missing_ok=True)
