"""The built-in plugins. Calling this package, as `relsift.plugins()`, lists all installed ones."""

import sys
from types import ModuleType

from relsift.core import Plugin, installed
from relsift.core.registry import GROUPS


class _Package(ModuleType):
    # Each command has a function of its name in `relsift`, and this package has that name too.
    def __call__(self) -> dict[str, dict[str, Plugin]]:
        """The installed plugins, by group and name."""
        registry = installed()
        return {
            group: {name: registry.plugin(group, name) for name in registry.options(group)}
            for group in GROUPS
        }


sys.modules[__name__].__class__ = _Package
