"""The stage cache: results under a hash of all that they depend on, shared between processes."""

import logging
import os
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, cast

import diskcache
import msgspec
import platformdirs
from filelock import FileLock

from relsift.core.io.packing import digest_of, pack, unpack

log = logging.getLogger("relsift")
Value = TypeVar("Value")


def cache_folder() -> Path:
    """Where all that relsift caches is kept."""
    return Path(os.environ.get("RELSIFT_CACHE") or platformdirs.user_cache_path("relsift"))


@dataclass(frozen=True)
class Cache:
    """Entries hold data and no code. The least recently used go first. No folder, no caching."""

    folder: Path | None = None
    max_bytes: int = 0

    def get(self, key: Callable[[], Any], compute: Callable[[], Value], kind: Any) -> Value:
        """The stored value of this type, or else `compute()`, which others will wait for."""
        if self.folder is None:
            return compute()
        name = digest_of(key())
        with ExitStack() as held:
            try:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                lock = self.folder / f"{name}.lock"
                held.enter_context(FileLock(lock))
                held.callback(lock.unlink, missing_ok=True)
                policy = {"size_limit": self.max_bytes, "eviction_policy": "least-recently-used"}
                entries = held.enter_context(diskcache.Cache(self.folder, disk=_Bytes, **policy))
            except (OSError, sqlite3.Error) as error:
                log.warning("the cache cannot be used: %s", error)
                return compute()
            with suppress(KeyError, TypeError, ValueError, sqlite3.Error):  # Missing or damaged.
                return cast(Value, unpack(entries[name], kind))
            value = compute()
            try:
                entries[name] = pack(value)
            except (OSError, sqlite3.Error, msgspec.EncodeError) as error:
                log.warning("a result could not be cached: %s", error)
            return value


class _Bytes(diskcache.Disk):  # type: ignore[misc]
    """Never unpickles, whatever the cache's database says of an entry."""

    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> Any:
        return (
            None
            if mode == diskcache.core.MODE_PICKLE
            else super().fetch(mode, filename, value, read)
        )


NO_CACHE = Cache()
