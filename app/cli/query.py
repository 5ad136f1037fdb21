import logging
from argparse import ArgumentParser, Namespace
from os.path import isfile

from relsift.cli.arguments import add_aliases, add_names, keywords, split_setting


def define(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model folder, or a pattern file")
    parser.add_argument("index", metavar="INDEX", help="a file that `relsift index` made")
    parser.add_argument("entities", nargs="*", metavar="NAME", help="an entity to ask about")
    parser.add_argument("--queries", metavar="FILE", help="a name a line, or TAC KBP's XML")
    parser.add_argument("--type", default="ENTITY", help="the type of each NAME (default: any)")
    add_aliases(parser)
    add_names(parser)
    parser.add_argument(
        "--single", metavar="REL,…", default="", help="relations that keep only their best filler"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    parser.add_argument("--format", choices=["table", "jsonl", "tac"], help="default: table")


def main(arguments: Namespace) -> None:
    from relsift.cli.terminal import print_frame
    from relsift.commands.query import query

    options = keywords(arguments, "model", "index", "entities")
    options["encoding"], entities = split_setting("encoding", arguments.entities)
    if not arguments.queries and len(entities) == 1 and isfile(entities[0]):  # noqa: PTH113
        entities, options["queries"] = [], entities[0]
    for_the_eye = not arguments.output and arguments.format in (None, "table")
    options["single"] = [name for name in arguments.single.split(",") if name]
    options["output"] = None if for_the_eye else arguments.output or "-"
    answers = query(arguments.model, arguments.index, *entities, **options)
    if for_the_eye:
        print_frame("Answers", answers.table)
    if not answers:
        logging.getLogger("relsift").info("no slot was filled")
