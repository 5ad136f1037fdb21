import logging
import sys
from argparse import ArgumentParser, Namespace

from relsift.cli.arguments import add_names, keywords, split_inputs, split_reading

SHOWN = 200  # rows, on a terminal


def define(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model folder, or a pattern file")
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, a folder, or -")
    add_names(parser)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="JSON Lines (default: standard output, or on a terminal a table)",
    )
    parser.add_argument(
        "--facts-out", metavar="FILE", help="a row per fact: .tsv, .csv, .xlsx, or RDF as .ttl"
    )
    parser.add_argument(
        "--threshold", type=float, metavar="P", help="the least score, in place of the model's"
    )
    parser.add_argument(
        "--status",
        choices=("stated", "all"),
        default="stated",
        help="all: report what is denied or uncertain too",
    )
    parser.add_argument(
        "--ray", metavar="ADDRESS", help="work on this Ray cluster, or on a private one: local"
    )


def main(arguments: Namespace) -> None:
    from relsift.commands.extract import extract

    inputs, overrides = split_inputs(arguments.inputs)
    reading, overrides = split_reading(overrides)
    options = keywords(arguments, "model", "inputs") | reading
    options["output"] = arguments.output or (None if sys.stdout.isatty() else "-")
    found = extract(arguments.model, *inputs, overrides=overrides, **options)
    if found:
        from relsift.cli.terminal import console, print_frame

        print_frame("Facts", found.overview(sentences=console().width >= 120), SHOWN)
        if len(found) > SHOWN and not arguments.facts_out:
            logging.getLogger("relsift").info("add --facts-out FILE or -o FILE to keep them all")
    logging.getLogger("relsift").info("extractions: %s", f"{found.total:,}")
