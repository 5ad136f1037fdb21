"""Arguments that several commands take."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any


def add_data(parser: ArgumentParser, default: str = "the bundled example") -> None:
    """--data, --facts and --names."""
    parser.add_argument(
        "--data",
        metavar="PATH",
        help="a folder with train, dev and test files, one file, or text with --facts "
        f"(default: {default})",
    )
    parser.add_argument("--facts", metavar="FILE", help="known facts: head, relation, tail")
    add_names(parser)


def add_teaching(parser: ArgumentParser) -> None:
    """--relations and --answers."""
    about = "relations to find: relation, head_type, tail_type, phrases"
    parser.add_argument("--relations", metavar="FILE", help=about)
    about = "a person's answers, from `relsift review` (default: those in the run's folder)"
    parser.add_argument("--answers", metavar="FILE", help=about)


def add_inputs(parser: ArgumentParser, example: str) -> None:
    """Paths and overrides, in any order, which `split_inputs` tells apart."""
    about = f"a file, a folder, or -; and Hydra overrides, such as {example}"
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=about)


def add_names(parser: ArgumentParser) -> None:
    """--names."""
    parser.add_argument("--names", metavar="FILE", help="entity names: name, type, aliases")


def add_aliases(parser: ArgumentParser) -> None:
    """--aliases."""
    parser.add_argument(
        "--aliases", metavar="FILE", help="a table of names and aliases, or a MediaWiki dump"
    )


def add_output_folder(parser: ArgumentParser, help: str) -> None:
    """-o and --overwrite."""
    parser.add_argument("-o", "--output", metavar="DIR", help=help)
    parser.add_argument(
        "--overwrite",
        action="store_true",
        help="replace a run's edited files, or write into a folder that is not a run's",
    )


def add_overrides(parser: ArgumentParser) -> None:
    """Any number of KEY=VALUE."""
    parser.add_argument(
        "overrides", nargs="*", metavar="KEY=VALUE", help="a Hydra override, such as parser=dmv"
    )


def keywords(arguments: Namespace, *positional: str) -> dict[str, Any]:
    """The options, which are named as the keywords of the command's Python function."""
    return {name: value for name, value in vars(arguments).items() if name not in positional}


def split_inputs(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """Paths, and overrides. A file that exists is a path, whatever its name."""
    overrides = [w for w in words if re.match(r"[+~]*[\w.]+=", w) and not Path(w).exists()]
    return [word for word in words if word not in overrides], overrides


def split_reading(words: Sequence[str]) -> tuple[dict[str, Any], list[str]]:
    """The settings that say how input is read, as a function's keywords, and the other words."""
    options, others = {}, list(words)
    for key in ("data.format", "data.text_column", "data.id_column", "encoding"):
        options[key.removeprefix("data.")], others = split_setting(key, others)
    return options, others


def split_setting(key: str, words: Sequence[str]) -> tuple[str | None, list[str]]:
    """The value of one setting, and the other words."""
    given = [word for word in words if word.startswith(f"{key}=")]
    others = [word for word in words if word not in given]
    return given[-1].partition("=")[2] if given else None, others
