from argparse import ArgumentParser, Namespace

from relsift.cli.arguments import add_data, add_output_folder, add_overrides, keywords

SHOWN = 15


def define(parser: ArgumentParser) -> None:
    parser.add_argument("patterns", metavar="PATTERNS", help="a pattern file, or a model folder")
    add_data(parser, default="that of the run which the file is in")
    parser.add_argument(
        "--against", metavar="FILE", help="compare with this (default: the patterns as learned)"
    )
    add_output_folder(parser, "write the edited model and its results here")
    add_overrides(parser)


def main(arguments: Namespace) -> None:
    from relsift.cli.summary import print_metrics
    from relsift.cli.terminal import print_frame, progress
    from relsift.commands.score import score

    with progress() as announce:
        options = keywords(arguments, "patterns", "data", "overrides")
        given = arguments.patterns, arguments.data, *arguments.overrides
        scored = score(*given, progress=announce, **options)
    print_metrics(scored.result.metrics)
    if scored.scores and not scored.edits:
        print("The patterns are those of the original.")
        return
    print_frame("Edits", scored.edits, SHOWN)
    print_frame("Predictions that changed on dev", scored.changes, SHOWN)
    print_frame("Before and after", scored.scores)
