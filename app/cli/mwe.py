from argparse import ArgumentParser, Namespace

from relsift.cli.arguments import add_inputs, split_inputs


def define(parser: ArgumentParser) -> None:
    add_inputs(parser, "language=fr")
    parser.add_argument("--top", metavar="N", type=int, help="how many to list (default: all)")
    parser.add_argument("-o", "--output", metavar="FILE", help="TSV or CSV (default: stdout)")


def main(arguments: Namespace) -> None:
    from relsift.commands.mwe import mwe
    from relsift.plugins.shared.sheets import write_sheet
    from relsift.runs.replacing import files_named, replacing

    inputs, overrides = split_inputs(arguments.inputs)
    with replacing([arguments.output], inputs, files_named(overrides)):
        found = mwe(inputs, *overrides, top=arguments.top)
        write_sheet(arguments.output, found.columns, (list(row.values()) for row in found))
