"""The stage cache: results under a hash of all that they depend on, shared between processes."""

import logging
import os
import sqlite3
import stat
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, cast

import diskcache
import msgspec
import platformdirs

from relsift.core.io.outputs import holding
from relsift.core.io.packing import digest_of, pack, unpack

log = logging.getLogger("relsift")
Value = TypeVar("Value")


def cache_folder() -> Path:
    """Where all that relsift caches is kept."""
    return Path(
        os.environ.get("RELSIFT_CACHE") or platformdirs.user_cache_path("relsift")
    ).expanduser()


def private_folder(name: str) -> Path | None:
    """A folder of the cache that the user alone can write. None, with a warning, if it is not.

    Whoever else could write there would choose the code that runs, or the results of a run.
    """
    folder = cache_folder() / name
    try:
        for each in (folder.parent, folder):
            each.mkdir(0o700, parents=True, exist_ok=True)
            if not (is_private(each) or (each != folder and _shelters(each))):
                raise PermissionError(f"another user owns or can write {each}")
    except OSError as error:
        log.warning("the cache is not used: %s. Set RELSIFT_CACHE to a folder of your own", error)
        return None
    return folder


def is_private(folder: Path) -> bool:
    """Whether the user owns a folder, and no one else can write it."""
    status = folder.stat()
    # Windows has neither owners nor modes of this kind, and keeps a user's folders private itself.
    return os.name == "nt" or (status.st_uid == os.geteuid() and not status.st_mode & 0o022)


def _shelters(folder: Path) -> bool:
    """Whether what the user keeps in a folder stays in place, as it does in /tmp."""
    status = folder.stat()
    own_group = status.st_gid == os.getegid()  # Many systems give each user one, and umask 002.
    writable = status.st_mode & (stat.S_IWOTH if own_group else stat.S_IWOTH | stat.S_IWGRP)
    return status.st_uid in (0, os.geteuid()) and bool(
        not writable or status.st_mode & stat.S_ISVTX
    )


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
                held.enter_context(holding(self.folder / name))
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
