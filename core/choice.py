"""A plugin together with its settings."""

from __future__ import annotations

import hashlib
import pkgutil
import sys
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import msgspec

from relsift.core.errors import PluginError, UserError
from relsift.core.hooks import Plugin
from relsift.core.io.decoding import ENCODING
from relsift.core.io.sources import files_under


@dataclass(frozen=True)
class Choice:
    """A plugin with its settings and, for an annotator, the others of its group that follow it."""

    group: str
    plugin: Plugin
    settings: Any = None
    then: tuple[Choice, ...] = ()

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
            problem = f"bad setting for {group}={plugin.name}: {problem}"
            raise UserError(problem, topic="settings") from None
        return cls(group, plugin, settings)

    def __str__(self) -> str:
        return f"{self.group}={'+'.join(each.plugin.name for each in (self, *self.then))}"

    @property
    def values(self) -> dict[str, Any]:
        """The settings as plain data."""
        return msgspec.to_builtins(self.settings, enc_hook=str) or {}

    @property
    def node(self) -> dict[str, Any]:
        """What `Registry.choose` takes."""
        then = {each.plugin.name: each.values for each in self.then}
        return {"name": self.plugin.name, **self.values} | ({"then": then} if then else {})

    def with_setting(self, name: str, value: object) -> Choice:
        """The choice with another value of a setting, in each of its plugins that has it."""
        settings = replace(self.settings, **{name: value}) if name in self.values else self.settings
        return replace(
            self,
            settings=settings,
            then=tuple(each.with_setting(name, value) for each in self.then),
        )

    def create(self) -> Any:
        """A new instance of the plugin."""
        with self.naming_crashes():
            factory = self.plugin.factory
            build = pkgutil.resolve_name(factory) if isinstance(factory, str) else factory
            return build() if self.settings is None else build(self.settings)

    @contextmanager
    def naming_crashes(self) -> Iterator[None]:
        """Name this plugin if the code inside crashes."""
        try:
            yield
        except (UserError, OSError, MemoryError):
            raise
        except Exception as error:
            problem = f"{self} failed: {type(error).__name__}: {error}"
            raise PluginError(problem, topic="crash") from error

    @cached_property
    def fingerprint(self) -> tuple[Any, ...]:
        """Changes with the plugin's code, its settings, and the files that those name."""
        factory = self.plugin.factory
        module = factory.partition(":")[0] if isinstance(factory, str) else factory.__module__
        settings = msgspec.to_builtins(self.settings, enc_hook=digest_of_files)
        code = digest_of_code(module.partition(".")[0]), digest_of_code()
        return str(self), settings, *code, *(each.fingerprint for each in self.then)


def digest_of_files(path: Path, ignored: Callable[[Path], bool] = lambda path: False) -> str:
    """A hash of a file, or of all those in a folder, and of any encoding that was given."""
    if not path.exists():
        raise UserError("no such file or folder", "Check the path.", path)
    if not (path.is_file() or path.is_dir()):
        return uuid.uuid4().hex  # A pipe can be read only once, and is new each time.
    digest = hashlib.sha256((ENCODING.get() or "").encode())
    for file in files_under(path, ignored) if path.is_dir() else [path]:
        if "__pycache__" not in file.parts:
            with file.open("rb") as stream:
                digest.update(bytes(file.relative_to(path)))
                digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


def digest_of_code(package: str = "relsift") -> str:
    """A hash of a package's files, as they were when it was first asked for."""
    module = sys.modules.get(package) or pkgutil.resolve_name(package)
    if package == "relsift":  # In a checkout, its parts lie side by side.
        return _digest_once(Path(__file__).parent, Path(__file__).parents[1] / "plugins")
    places = list(getattr(module, "__path__", [getattr(module, "__file__", None)]))
    # Code typed into a notebook has no file to watch, so nothing of it is ever reused.
    return _digest_once(*map(Path, places)) if all(places) else uuid.uuid4().hex


@cache
def _digest_once(*places: Path) -> str:
    return "".join(map(digest_of_files, places))
