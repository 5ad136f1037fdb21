import logging
from argparse import ArgumentParser, Namespace

from relsift.cli.arguments import add_names, keywords, split_inputs, split_setting


def define(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model folder, or a pattern file")
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, a folder, or -")
    add_names(parser)
    parser.add_argument(
        "-o", "--output", metavar="FILE", default="-", help="JSON Lines (default: standard output)"
    )
    parser.add_argument("--facts-out", metavar="FILE", help="a TSV or CSV table, a row per fact")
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
    format, overrides = split_setting("data.format", overrides)
    options = keywords(arguments, "model", "inputs")
    options["encoding"], overrides = split_setting("encoding", overrides)
    found = extract(arguments.model, *inputs, format=format, overrides=overrides, **options)
    logging.getLogger("relsift").info("extractions: %s", f"{found.total:,}")
