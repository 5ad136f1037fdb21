from argparse import ArgumentParser, Namespace

from relsift.cli.arguments import split_inputs


def define(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="a file, a folder, or -; and Hydra overrides, such as language=fr",
    )
    parser.add_argument("--top", metavar="N", type=int, help="how many to list (default: all)")
    parser.add_argument("-o", "--output", metavar="FILE", help="TSV or CSV (default: stdout)")


def main(arguments: Namespace) -> None:
    from relsift.commands.mwe import mwe
    from relsift.core.files import keep_apart
    from relsift.core.sheets import write_sheet

    inputs, overrides = split_inputs(arguments.inputs)
    keep_apart(inputs, [arguments.output])
    found = mwe(inputs, *overrides, top=arguments.top)
    write_sheet(arguments.output, list(found[0]), (list(row.values()) for row in found))
