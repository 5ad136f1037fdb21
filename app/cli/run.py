import logging
from argparse import ArgumentParser, Namespace

from relsift.cli.arguments import add_data, add_output_folder, add_overrides, add_teaching, keywords

log = logging.getLogger("relsift")


def define(parser: ArgumentParser) -> None:
    add_data(parser)
    add_teaching(parser)
    add_output_folder(parser, "write the model, the metrics and the report here")
    parser.add_argument(
        "-m", "--multirun", action="store_true", help="sweep settings such as parser=dmv,malt"
    )
    add_overrides(parser)


def main(arguments: Namespace) -> int:
    from relsift.cli.summary import print_comparison, print_metrics, print_rules
    from relsift.cli.terminal import progress
    from relsift.commands.run import run
    from relsift.runs.comparison import Comparison

    with progress() as announce:
        options = keywords(arguments, "data", "overrides")
        outcome = run(arguments.data, *arguments.overrides, progress=announce, **options)
    if isinstance(outcome, Comparison):
        print_comparison(outcome)
    else:
        print_metrics(outcome.metrics)
        if outcome.summary:
            print_rules(outcome.summary.rules, taught="teaching" in outcome.metrics)
    folder = outcome.folder
    log.info(f"see {folder / 'report.html'}" if folder else "add -o DIR to keep the results")
    return int(isinstance(outcome, Comparison) and bool(outcome.failures))
