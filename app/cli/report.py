import logging
from argparse import ArgumentParser, Namespace

from relsift.cli.arguments import add_output_folder

log = logging.getLogger("relsift")


def define(parser: ArgumentParser) -> None:
    parser.add_argument("folders", nargs="+", metavar="DIR", help="a run's or a grid's folder")
    add_output_folder(parser, "write report.html, results.tsv and the figures here")


def main(arguments: Namespace) -> None:
    from relsift.cli.summary import print_comparison
    from relsift.commands.report import report

    comparison = report(*arguments.folders, output=arguments.output, overwrite=arguments.overwrite)
    print_comparison(comparison)
    folder = comparison.folder
    log.info(f"wrote {folder / 'report.html'}" if folder else "add -o DIR for report.html")
