from argparse import ArgumentParser, Namespace

from relsift.cli.arguments import split_inputs


def define(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="a file, a folder, or -; and Hydra overrides, such as parser=malt",
    )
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
    options = {name: getattr(arguments, name) for name in ("train", "model", "save", "output")}
    parse(inputs, *overrides, **options)
