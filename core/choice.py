"""A plugin together with its settings."""

import hashlib
import pkgutil
import sys
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields, is_dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import msgspec

from relsift.core.errors import PluginError, UserError
from relsift.core.files import files_under
from relsift.core.hooks import Plugin


@dataclass(frozen=True)
class Choice:
    group: str
    plugin: Plugin
    settings: Any = None

    @classmethod
    def of(
        cls, group: str, plugin: Plugin, values: Mapping[str, Any], shared: Mapping[str, Any]
    ) -> Self:
        """Check `values` against the settings class. It takes what it knows of `shared` too."""
        known = [field.name for field in fields(plugin.settings)] if plugin.settings else []
        if unknown := values.keys() - known:
            raise UserError(
                f"{group}={plugin.name} has no setting '{min(unknown)}'",
                f"Its settings are: {', '.join(known) or 'none'}.",
            )
        if plugin.settings is None:
            return cls(group, plugin)
        merged = {**values, **{name: shared[name] for name in known if name in shared}}
        try:
            settings: Any = msgspec.convert(
                merged, plugin.settings, dec_hook=lambda _, path: Path(path).expanduser()
            )
        except msgspec.ValidationError as error:
            problem = str(error).replace("`$.", f"`{group}.")
            remedy = "`relsift plugins` explains the settings."
            raise UserError(f"bad setting for {group}={plugin.name}: {problem}", remedy) from None
        return cls(group, plugin, settings)

    def __str__(self) -> str:
        return f"{self.group}={self.plugin.name}"

    @property
    def values(self) -> dict[str, Any]:
        """The settings as plain data."""
        return msgspec.to_builtins(self.settings, enc_hook=str) or {}

    @property
    def node(self) -> dict[str, Any]:
        """What `Registry.choose` takes."""
        return {"name": self.plugin.name, **self.values}

    def create(self) -> Any:
        with self.blamed():
            factory = self.plugin.factory
            build = pkgutil.resolve_name(factory) if isinstance(factory, str) else factory
            return build() if self.settings is None else build(self.settings)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Name this plugin if the code inside crashes."""
        try:
            yield
        except (UserError, OSError, MemoryError):
            raise
        except Exception as error:
            remedy = "Set RELSIFT_DEBUG=1 for the traceback."
            raise PluginError(f"{self} failed: {type(error).__name__}: {error}", remedy) from error

    @cached_property
    def fingerprint(self) -> tuple[Any, ...]:
        """Changes with the plugin's code, its settings, and the files that those name."""
        factory = self.plugin.factory
        module = factory.partition(":")[0] if isinstance(factory, str) else factory.__module__
        settings = msgspec.to_builtins(self.settings, enc_hook=digest_of_files)
        return str(self), settings, digest_of_code(module.partition(".")[0]), digest_of_code()


def has_valid_settings(plugin: Plugin) -> bool:
    return plugin.settings is None or is_dataclass(plugin.settings())


def digest_of_files(path: Path) -> str:
    """A hash of a file, or of all those in a folder."""
    if not path.exists():
        raise UserError("no such file or folder", "Check the path.", path)
    if not (path.is_file() or path.is_dir()):
        return uuid.uuid4().hex  # A pipe can be read only once, and is new each time.
    digest = hashlib.sha256()
    for file in files_under(path) if path.is_dir() else [path]:
        if "__pycache__" not in file.parts:
            with file.open("rb") as stream:
                digest.update(bytes(file.relative_to(path)))
                digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


def digest_of_code(package: str = "relsift") -> str:
    module = sys.modules.get(package) or pkgutil.resolve_name(package)
    if package == "relsift":  # In a checkout, its parts lie side by side.
        return _digest_once(Path(__file__).parent, Path(__file__).parents[1] / "plugins")
    places = list(getattr(module, "__path__", [getattr(module, "__file__", None)]))
    # Code typed into a notebook has no file to watch, so nothing of it is ever reused.
    return _digest_once(*map(Path, places)) if all(places) else uuid.uuid4().hex


@cache
def _digest_once(*places: Path) -> str:
    return "".join(map(digest_of_files, places))
