"""Learn readable patterns from text and known facts, and find new facts with them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from relsift import plugins as plugins
    from relsift.commands.extract import extract as extract
    from relsift.commands.run import run as run
    from relsift.core import UserError as UserError

_HOMES = {
    "run": "commands.run",
    "extract": "commands.extract",
    "parse": "commands.parse",
    "try_pattern": "commands.try_pattern",
    "score": "commands.score",
    "report": "commands.report",
    "UserError": "core",
}
__all__ = ["plugins", *_HOMES]


def __getattr__(name: str) -> Any:
    # Nothing is imported before it is used, so that the command line starts at once.
    if name == "plugins":
        return import_module("relsift.plugins")
    if name in _HOMES:
        return getattr(import_module(f"relsift.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'relsift' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
