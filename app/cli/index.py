import logging
from argparse import ArgumentParser, Namespace

from relsift.cli.arguments import add_aliases, keywords, split_inputs, split_reading


def define(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="a file, a folder, or -")
    parser.add_argument(
        "-o", "--output", metavar="INDEX", required=True, help="the index file, new or not"
    )
    add_aliases(parser)


def main(arguments: Namespace) -> None:
    from relsift.commands.index import index
    from relsift.core import UserError

    inputs, overrides = split_inputs(arguments.inputs)
    reading, others = split_reading(overrides)
    if others:
        raise UserError(f"'{others[0]}' is neither a file nor a setting here", "Check the path.")
    counts = index(*inputs, **reading, **keywords(arguments, "inputs"))
    summary = ", ".join(f"{name}: {count:,}" for name, count in counts.items())
    logging.getLogger("relsift").info(summary)
