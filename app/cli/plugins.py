import inspect
import json
import textwrap
from argparse import ArgumentParser, Namespace
from dataclasses import is_dataclass


def define(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="explain the settings of these plugins or groups"
    )


def main(arguments: Namespace) -> None:
    from relsift.cli.terminal import print_table
    from relsift.core import UserError, installed
    from relsift.core.choice import Choice
    from relsift.core.model.store import FROM_TABLES
    from relsift.core.registry import GROUPS

    registry = installed()
    choices = [
        Choice(group, plugin, plugin.settings and plugin.settings())
        for group in GROUPS
        for plugin in registry.options(group).values()
    ]

    def settings(choice: Choice) -> str:
        return " ".join(
            f"{key}={json.dumps(value)}"
            for key, value in choice.values.items()
            if key not in FROM_TABLES[2:]
        )

    for name in arguments.names:
        found = [
            choice for choice in choices if name in (choice.group, choice.plugin.name, str(choice))
        ]
        if not found:
            raise UserError(f"there is no plugin '{name}'", "`relsift plugins` lists them.")
        for choice in found:
            classes = filter(is_dataclass, type(choice.settings).__mro__)
            manual = "\n\n".join(inspect.getdoc(each) or "" for each in classes) or "No settings."
            details = f"{settings(choice)}\n\n{manual}".strip()
            print(f"{choice}: {choice.plugin.summary}\n{textwrap.indent(details, '    ')}\n")
    if not arguments.names:
        for group in GROUPS:
            rows = [
                (c.plugin.name, c.plugin.summary, settings(c)) for c in choices if c.group == group
            ]
            print_table("data.format" if group == "reader" else group, ("", "", ""), rows)
        if registry.broken:
            print_table("broken", ("", ""), registry.broken.items())
    for choice in choices:
        registry.plugin(choice.group, choice.plugin.name)  # A duplicate name is an error.
