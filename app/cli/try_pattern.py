from argparse import ArgumentParser, Namespace

from relsift.cli.arguments import add_data, add_overrides, keywords

_LISTED = 40  # words of a class
_STYLES = {"head": "bold blue", "tail": "bold green", "pattern": "bold dark_orange3"}
_BRACKETS = {"head": "[$1 {}]", "tail": "[$2 {}]", "pattern": "«{}»"}


def define(parser: ArgumentParser) -> None:
    parser.add_argument("pattern", metavar="PATTERN", help="in single quotes: '$1 founded $2'")
    add_data(parser)
    parser.add_argument(
        "--sentence",
        metavar="TEXT",
        help="say why the pattern fails on this; mark arguments as in '[$1 Ada] founded [$2 Acme]'",
    )
    parser.add_argument("-n", "--limit", type=int, default=20, help="matches to show (default: 20)")
    add_overrides(parser)


def main(arguments: Namespace) -> None:
    from itertools import groupby

    from rich.text import Text

    from relsift.cli.terminal import console, print_frame, printable
    from relsift.commands.try_pattern import try_pattern

    options = keywords(arguments, "pattern", "data", "overrides")
    trial = try_pattern(arguments.pattern, arguments.data, *arguments.overrides, **options)
    out = console()
    out.print(f"{trial.pattern} matches {trial.matched:,} of {trial.candidates:,} candidates\n")
    for name, held in trial.classes.items():
        more = f" and {len(held) - _LISTED:,} more" * (len(held) > _LISTED)
        out.print(printable(f"{name} is {'|'.join(held[:_LISTED])}{more}"), end="\n\n")
    print_frame("By relation", trial.relations)
    for attempt in trial.attempts:
        line = Text()
        for role, words in groupby(attempt.words, key=lambda word: word[1]):
            text = printable(" ".join(form for form, _ in words))
            line.append(_BRACKETS.get(role, "{}").format(text) + " ", _STYLES.get(role))
        verdict = (
            f"no match: {attempt.failure}" if attempt.failure else ", ".join(attempt.relations)
        )
        out.print(line)
        if verdict:
            out.print(Text(f"    {printable(verdict)}", "dim"))
