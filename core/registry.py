"""Finds the installed plugins, and looks them up by group and name."""

import logging
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import is_dataclass, replace
from functools import cache
from importlib.metadata import entry_points
from typing import Any

import pluggy

from relsift.core import hooks
from relsift.core.choice import Choice
from relsift.core.errors import PluginError, UserError
from relsift.core.hooks import Plugin

log = logging.getLogger("relsift")

ANNOTATORS = ("tokenizer", "entities", "linker", "labeller", "status", "tagger")
STAGES = (*ANNOTATORS, "parser", "pattern", "scorer", "teacher", "evaluator")
GROUPS = ("reader", *STAGES)


class Registry:
    def __init__(self) -> None:
        self.broken: dict[str, str] = {}
        self._providers: dict[str, dict[str, dict[str, Plugin]]] = defaultdict(dict)

    def register(self, implementer: object, provider: str | None = None) -> None:
        """Add all that a module or object offers through the hooks or, if any is wrong, nothing."""
        manager = pluggy.PluginManager("relsift")
        manager.add_hookspecs(hooks)
        provider = manager.register(implementer, provider) or ""
        manager.check_pending()  # Otherwise a misspelt hook would be ignored.

        offered: dict[tuple[str, str], Plugin] = {}
        for kind in ("annotator", *(group for group in GROUPS if group not in ANNOTATORS)):
            for plugins in getattr(manager.hook, f"relsift_{kind}s")():
                for plugin in plugins:
                    group = plugin.group if kind == "annotator" else kind
                    if group not in GROUPS:
                        raise PluginError(f"annotator {plugin.name} needs a group of {ANNOTATORS}")
                    if plugin.settings and not is_dataclass(plugin.settings()):
                        raise PluginError(f"the settings of {plugin.name} are not a dataclass")
                    if offered.setdefault((group, plugin.name), plugin) is not plugin:
                        raise PluginError(f"{group}={plugin.name} is defined twice")
        for (group, name), plugin in offered.items():
            self._providers[group].setdefault(name, {})[provider] = plugin

    def options(self, group: str) -> dict[str, Plugin]:
        """A group's plugins by name. A contested name is listed, but cannot be chosen."""
        found = sorted(self._providers[group].items())
        return {name: next(iter(providers.values())) for name, providers in found}

    def plugin(self, group: str, name: str) -> Plugin:
        """The one plugin of a group that has this name."""
        providers = self._providers[group].get(name)
        if not providers:
            choices = ", ".join(self.options(group))
            raise UserError(f"there is no {group} '{name}'", f"Choose from: {choices}.")
        if len(providers) > 1:
            problem = f"duplicate name: {group}={name} is defined by {' and '.join(providers)}"
            raise PluginError(problem, "Rename or uninstall one of them.")
        return next(iter(providers.values()))

    def choose(
        self, group: str, node: Mapping[str, Any], shared: Mapping[str, Any] | None = None
    ) -> Choice:
        """The choice that a configuration node describes: a `name`, and any settings.

        Under `then`, an annotator's node has the settings of those that follow it, by name.
        """
        values = {key: value for key, value in node.items() if key not in ("name", "then")}
        choice = Choice.of(group, self.plugin(group, node["name"]), values, shared or {})
        later = ({"name": name, **own} for name, own in node.get("then", {}).items())
        return replace(choice, then=tuple(self.choose(group, each, shared) for each in later))


@cache
def installed() -> Registry:
    """The plugins of the `relsift` entry-point group. A broken one is named and left out."""
    registry = Registry()
    for entry in sorted(entry_points(group="relsift"), key=lambda entry: entry.value):
        provider = f"{entry.value} ({entry.dist.name})" if entry.dist else entry.value
        try:
            registry.register(entry.load(), provider)
        except (Exception, SystemExit) as error:
            registry.broken[provider] = f"{type(error).__name__}: {error}"
            log.warning("the plugin %s is broken: %s", provider, registry.broken[provider])
    return registry
