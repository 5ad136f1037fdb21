"""The shapes of the patterns that `pattern=general` and `pattern=mixed` look for.

A template is a pattern with blanks in capitals, each filled from the text: WORD by a token, ITEM
by a token or another entity, PREFIXn and SUFFIXn by n letters of a token, SHAPE by its shape,
CLASS by its word class, and TYPE by an argument's type. On a path, ARROW is filled by an arc's
direction, and ARC by that with its label. Each is also tried with `$1` and `$2` swapped.
"""

import re

_DISTANCES = [f"$1 *{{0,{most}}} $2" for most in (1, 2, 3, 4, 6, 8, 11, 15, 20, 30)]

# These are tried with typed arguments too.
_CORE = [
    "$1 && $2",
    "$1 ** $2",
    *_DISTANCES,
    *("$1 " + "ITEM " * count + "$2" for count in range(6)),
    "$1 ** WORD ** $2",
    "$1 ITEM ** $2",
    "$1 ** ITEM $2",
]

_CONTEXT = [
    *(f"$1 *{{{count}}} $2" for count in (1, 2, 3)),
    *("$1 ** " + "<*> ** " * count + "$2" for count in (1, 2, 3)),
    # Between the arguments
    "$1 ** ITEM ** $2",
    "$1 ** ITEM ITEM ** $2",
    "$1 ** ITEM ITEM ITEM ** $2",
    "$1 ITEM ITEM ** $2",
    "$1 ** ITEM ITEM $2",
    "$1 ITEM ** ITEM $2",
    "$1 *{0,3} WORD ** $2",
    "$1 ** WORD *{0,3} $2",
    "$1 *{0,4} WORD *{0,4} $2",
    "$1 *{0,2} WORD *{0,2} $2",
    "$1 *{0,8} WORD *{0,2} $2",
    "$1 *{0,2} WORD *{0,8} $2",
    "$1 WORD *{0,3} $2",
    "$1 *{0,3} WORD $2",
    "$1 ** PREFIX4 ** $2",
    "$1 ** PREFIX5 ** $2",
    "$1 ** PREFIX5 WORD ** $2",
    "$1 ** SUFFIX2 ** $2",
    "$1 ** SUFFIX3 ** $2",
    "$1 ** SUFFIX2 WORD ** $2",
    "$1 SUFFIX2 ** $2",
    "$1 ** SUFFIX2 $2",
    "$1 ** SHAPE ** $2",
    "$1 ** SHAPE SHAPE ** $2",
    "$1 SHAPE ** $2",
    "$1 ** SHAPE $2",
    # Around them
    "{start} $1 ** $2",
    "ITEM $1 ** $2",
    "$1 ** $2 ITEM",
    "ITEM ITEM $1 ** $2",
    "$1 ** $2 ITEM ITEM",
    "WORD *{0,3} $1 ** $2",
    "$1 ** $2 *{0,3} WORD",
    "WORD $1 ** WORD $2",
    "$1 ** WORD $2 WORD",
    # Beside one of them, wherever the other is
    "WORD $1 && $2",
    "$1 WORD && $2",
    "WORD *{0,3} $1 && $2",
    "$1 *{0,3} WORD && $2",
]

_ARGUMENT_SHAPES = [
    "$1[SHAPE] && $2",
    "$1[{start} SHAPE] && $2",
    "$1[SHAPE {end}] && $2",
    *(f"$1[{{start}} *{{{count}}} {{end}}] && $2" for count in (1, 2, 3)),
]

_ARGUMENT_WORDS = [
    "$1[WORD] && $2",
    "$1[WORD] ** $2",
    "$1 ** $2[WORD]",
    "$1[WORD WORD] && $2",
    "$1[{start} WORD] && $2",
    "$1[WORD {end}] && $2",
    *(f"$1[{affix}] && $2" for affix in ("PREFIX3", "PREFIX4", "PREFIX5")),
    *(f"$1[{affix}] && $2" for affix in ("SUFFIX2", "SUFFIX3", "SUFFIX4")),
    "$1[SUFFIX3 {end}] && $2",
    "$1[WORD {end}] ** WORD $2",
    "$1 ** WORD $2[WORD {end}]",
    "$1[WORD {end}] && $2[WORD {end}]",
]

# Each is tried with the classes of every level.
_CLASS_CONTEXT = ["$1 ** CLASS ** $2", "$1 CLASS ** $2", "$1 ** CLASS $2", "$1 ** CLASS WORD ** $2"]
_CLASS_ARGUMENTS = ["$1[CLASS {end}] && $2", "$1[CLASS {end}] ** $2", "$1 ** $2[CLASS {end}]"]
_CLASS_PATH = ["$1 ** CLASS ** $2"]

# Conditions on the path. These are tried with typed arguments too.
_PATH_CORE = [
    *(f"$1 *{{0,{most}}} $2" for most in (1, 2, 3, 4, 6)),
    *("$1 " + "WORD " * count + "$2" for count in range(4)),
    *("$1 " + "ARROW " * count + "$2" for count in range(1, 6)),
    *("$1 " + "ARC " * count + "$2" for count in range(1, 5)),
    "$1 ** WORD ** $2",
    "$1 ARC ** $2",
    "$1 ** ARC $2",
]

_PATH = [
    *(f"$1 *{{{least},}} $2" for least in (3, 5, 7)),
    # Words, and other entities
    *("$1 ** " + "<*> ** " * count + "$2" for count in (1, 2)),
    *("$1 " + "ITEM " * count + "$2" for count in (1, 2, 3)),
    *(f"$1 {each} ** $2" for each in ("WORD", "ITEM", "*{0,1} WORD")),
    *(f"$1 ** {each} $2" for each in ("WORD", "ITEM", "WORD *{0,1}")),
    *(f"$1 ** {each} ** $2" for each in ("ITEM", "WORD WORD", "ITEM ITEM", "PREFIX5")),
    *(f"$1 *{{0,{most}}} WORD *{{0,{most}}} $2" for most in (1, 2)),
    # Arcs
    *(f"$1 ** {each} ** $2" for each in ("ARC", "ARC ARC", "ARROW ARROW", "ARROW WORD ARROW")),
    *(f"$1 ** {each} ** $2" for each in ("ARC WORD", "WORD ARC", "ARC ITEM", "ITEM ARC")),
    "$1 ARC ARC ** $2",
    "$1 ** ARC ARC $2",
    "$1 ARC ** ARC $2",
    "$1 ARROW ** ARROW $2",
]


def context_templates(typed: bool, levels: int = 0) -> list[str]:
    """Those that test none of the arguments' own words, for so many levels of classes."""
    with_types, classed = ["$1:TYPE && $2", *_typed(_CORE)], _classed(_CLASS_CONTEXT, levels)
    return _both_ways([*_CORE, *with_types * typed, *_CONTEXT, *_ARGUMENT_SHAPES, *classed])


def argument_templates(typed: bool, levels: int = 0) -> list[str]:
    """Those that test the arguments' own words."""
    classed = _classed(_CLASS_ARGUMENTS, levels)
    return _both_ways([*_ARGUMENT_WORDS, *["$1[WORD] && $2:TYPE"] * typed, *classed])


def path_templates(typed: bool, levels: int = 0) -> list[str]:
    """Those for what follows `{path}`."""
    classed = _classed(_CLASS_PATH, levels)
    return _both_ways([*_PATH_CORE, *_typed(_PATH_CORE) * typed, *_PATH, *classed])


def _typed(templates: list[str]) -> list[str]:
    return [re.sub(r"\$[12]", r"\g<0>:TYPE", each) for each in templates]


def _classed(templates: list[str], levels: int) -> list[str]:
    return [each.replace("CLASS", f"CLASS{n}") for n in range(levels) for each in templates]


def _both_ways(templates: list[str]) -> list[str]:
    def swapped(template: str) -> str:
        sides = re.sub(r"\$[12]", lambda found: "$1" if found[0] == "$2" else "$2", template)
        return " && ".join(reversed(sides.split(" && ")))

    return list(dict.fromkeys(each for one in templates for each in (one, swapped(one))))
