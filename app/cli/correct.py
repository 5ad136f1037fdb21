import logging
from argparse import SUPPRESS, ArgumentParser, Namespace

from relsift.cli.arguments import add_overrides, keywords


def define(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="a file of plain text, or -")
    parser.add_argument(
        "--train",
        metavar="TEXT",
        action="append",
        required=True,
        help="clean text, or lines of a translation, a tab and its post-edit; may be repeated",
    )
    parser.add_argument(
        "--confidence",
        metavar="P",
        type=float,
        default=SUPPRESS,
        help="the least that a suggestion must have, from 0 to 1 (default: a half)",
    )
    parser.add_argument(
        "--apply", action="store_true", help="write the repaired text instead of the suggestions"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="TSV or text (default: stdout)")
    add_overrides(parser)


def main(arguments: Namespace) -> None:
    from relsift.applications.correction.document import COLUMNS
    from relsift.commands.correct import correct
    from relsift.core.io.outputs import output_stream
    from relsift.plugins.shared.sheets import write_sheet
    from relsift.runs.replacing import files_named, replacing

    options = keywords(arguments, "input", "overrides", "apply", "output")
    texts = [arguments.input, *arguments.train]
    with replacing([arguments.output], texts, files_named(arguments.overrides)):
        found = correct(arguments.input, *arguments.overrides, **options)
        if arguments.apply:
            with output_stream(arguments.output) as stream:
                stream.write(found.encoded())
        else:
            rows = (list(row.values()) for row in found.suggestions)
            write_sheet(arguments.output, COLUMNS, rows)
    done = "made" if arguments.apply else "suggested"
    logging.getLogger("relsift").info("edits %s: %s", done, f"{len(found.suggestions):,}")
