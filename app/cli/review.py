from argparse import ArgumentParser, Namespace

from relsift.cli.arguments import add_data, add_overrides, add_teaching, keywords, split_inputs


def define(parser: ArgumentParser) -> None:
    parser.add_argument("run", nargs="?", metavar="RUN", help="the folder of a run or a review")
    add_data(parser, "the run's")
    add_teaching(parser)
    parser.add_argument("-o", "--output", metavar="DIR", help="with --data: the new run's folder")
    parser.add_argument("--port", type=int, default=0, help="on this machine (default: a free one)")
    parser.add_argument(
        "--no-browser", action="store_false", dest="browser", help="only print the page's address"
    )
    add_overrides(parser)


def main(arguments: Namespace) -> None:
    from relsift.commands.review import review

    runs, overrides = split_inputs([arguments.run] if arguments.run else [])
    options = keywords(arguments, "run", "overrides")
    review(runs[0] if runs else None, *overrides, *arguments.overrides, **options)
