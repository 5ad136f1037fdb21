from argparse import ArgumentParser, Namespace

from relsift.cli.arguments import add_inputs, split_inputs


def define(parser: ArgumentParser) -> None:
    add_inputs(parser, "language=fr")
    parser.add_argument("--top", metavar="N", type=int, help="how many to list (default: all)")
    parser.add_argument("-o", "--output", metavar="FILE", help="TSV or CSV (default: stdout)")


def main(arguments: Namespace) -> None:
    from relsift.commands.mwe import mwe
    from relsift.core.io.outputs import check_outputs
    from relsift.plugins.shared.sheets import write_sheet

    inputs, overrides = split_inputs(arguments.inputs)
    check_outputs(inputs, [arguments.output])
    found = mwe(inputs, *overrides, top=arguments.top)
    write_sheet(arguments.output, list(found[0]), (list(row.values()) for row in found))
