from argparse import ArgumentParser, Namespace

from relsift.cli.arguments import add_inputs, keywords, split_inputs


def define(parser: ArgumentParser) -> None:
    add_inputs(parser, "parser=malt")
    parser.add_argument(
        "--train", metavar="FILE", help="what to learn from (default: the input, without its trees)"
    )
    parser.add_argument("--save", metavar="DIR", help="keep the trained parser in this folder")
    parser.add_argument("--model", metavar="DIR", help="use a parser that --save kept")
    parser.add_argument(
        "-o", "--output", metavar="FILE", default="-", help="CoNLL-U (default: standard output)"
    )


def main(arguments: Namespace) -> None:
    from relsift.commands.parse import parse
    from relsift.core import UserError

    inputs, overrides = split_inputs(arguments.inputs)
    if not inputs:
        raise UserError("there is nothing to parse", "Name a file, a folder, or - for stdin.")
    parse(inputs, *overrides, **keywords(arguments, "inputs"))
