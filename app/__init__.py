"""Learn readable patterns from text and known facts, and find new facts with them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from relsift import plugins as plugins
    from relsift.commands.correct import correct as correct
    from relsift.commands.export import export as export
    from relsift.commands.extract import extract as extract
    from relsift.commands.index import index as index
    from relsift.commands.mwe import mwe as mwe
    from relsift.commands.parse import parse as parse
    from relsift.commands.query import query as query
    from relsift.commands.report import report as report
    from relsift.commands.review import review as review
    from relsift.commands.run import run as run
    from relsift.commands.score import score as score
    from relsift.commands.try_pattern import try_pattern as try_pattern
    from relsift.core import UserError as UserError
    from relsift.extractor import load as load
    from relsift.models.opening import open_model as open_model

_COMMANDS = "run review extract export parse try_pattern score report index query mwe correct"
_HOMES = {name: f"commands.{name}" for name in _COMMANDS.split()}
_HOMES |= {"open_model": "models.opening", "load": "extractor", "UserError": "core"}


def __getattr__(name: str) -> Any:
    # Nothing is imported before it is used, so that the command line starts at once.
    if name == "plugins":
        return import_module("relsift.plugins")
    if name in _HOMES:
        return getattr(import_module(f"relsift.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'relsift' has no attribute '{name}'")


def __dir__() -> list[str]:
    return ["plugins", *_HOMES]
