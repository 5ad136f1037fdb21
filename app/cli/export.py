from argparse import ArgumentParser, Namespace


def define(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model's or a run's folder")
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="a new folder")


def main(arguments: Namespace) -> None:
    from relsift.commands.export import export

    print(export(arguments.model, output=arguments.output))
