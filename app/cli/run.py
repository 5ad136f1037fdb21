from __future__ import annotations

import logging
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from relsift.cli.arguments import add_data, add_overrides

if TYPE_CHECKING:
    from relsift.commands.run import Result

log = logging.getLogger("relsift")


def define(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument("-o", "--output", metavar="DIR", help="write the model and results here")
    parser.add_argument(
        "--overwrite",
        action="store_true",
        help="replace an edited pattern file, or write into a folder that is not a run's",
    )
    add_overrides(parser)


def main(arguments: Namespace) -> None:
    from relsift.cli.terminal import progress
    from relsift.commands.run import run

    with progress() as announce:
        result = run(
            arguments.data,
            *arguments.overrides,
            facts=arguments.facts,
            names=arguments.names,
            output=arguments.output,
            overwrite=arguments.overwrite,
            progress=announce,
        )
    show(result)


def show(result: Result) -> None:
    from relsift.cli.summary import print_metrics, print_rules

    print_metrics(result.metrics)
    if result.model:
        print_rules(result.model.weights.rules)
    log.info("wrote %s" % result.folder if result.folder else "add -o DIR to keep the results")
