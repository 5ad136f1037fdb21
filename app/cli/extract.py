from argparse import ArgumentParser, Namespace

from relsift.cli.arguments import add_names, split_format, split_inputs


def define(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model folder, or a pattern file")
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, a folder, or -")
    add_names(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="JSON Lines (default: stdout)")


def main(arguments: Namespace) -> None:
    from relsift.cli.terminal import output_stream
    from relsift.commands.extract import extract
    from relsift.extractions import to_json_lines

    inputs, overrides = split_inputs(arguments.inputs)
    format, overrides = split_format(overrides)
    with output_stream(arguments.output) as stream:
        for found in extract(
            arguments.model, *inputs, names=arguments.names, format=format, overrides=overrides
        ):
            stream.write(to_json_lines([found]))
