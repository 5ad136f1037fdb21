"""What the formats that judge one pair of mentions share."""

import re
from itertools import product

from relsift.core import Mention, Relation
from relsift.core.data.corpus import MAX_MENTIONS
from relsift.plugins.shared.relation_names import NEGATIVES

BROKEN_MARKS = "records whose <e1> and <e2> marks are empty or broken"
BOTH_WAYS, ONE_WAY = [(0, 1), (1, 0)], [(0, 1)]

_MARK = re.compile(r"(</?e[12]>)")
_DIRECTED = re.compile(r"(.+)\((?:e1, ?e2|(e2, ?e1))\)")


def relations_of(label: str) -> list[Relation]:
    """Between mentions 0 and 1.

    >>> relations_of("Cause-Effect(e2,e1)"), relations_of("Other")
    ([Relation(head=1, tail=0, type='Cause-Effect')], [])
    """
    directed = _DIRECTED.fullmatch(label)
    name, turned = directed.groups() if directed else (label, None)
    return [] if name in NEGATIVES else [Relation(*BOTH_WAYS[bool(turned)], name)]


def judged_by(label: str) -> list[tuple[int, int]]:
    """Labels in SemEval's style settle the direction too. Others speak of one order only."""
    return BOTH_WAYS if label == "Other" or _DIRECTED.fullmatch(label) else ONE_WAY


def closest(heads: list[Mention], tails: list[Mention]) -> tuple[Mention, Mention]:
    """Of the occurrences of two names, the nearest two that, if possible, do not overlap."""

    def distance(pair: tuple[Mention, Mention]) -> tuple[bool, int]:
        gap = max(pair[0].start - pair[1].end, pair[1].start - pair[0].end)
        return gap < 0, gap

    return min(product(heads[:MAX_MENTIONS], tails[:MAX_MENTIONS]), key=distance)


def unmark(marked: str) -> tuple[str, list[Mention]] | None:
    """The text without its `<e1>` and `<e2>` marks, and their spans; None if they are broken."""
    text, places = "", dict[str, list[int]]()
    for index, piece in enumerate(_MARK.split(marked)):
        if index % 2:
            places.setdefault(piece, []).append(len(text))
        else:
            text += piece
    if len(places) < 4 or any(len(found) > 1 for found in places.values()):
        return None
    mentions = [Mention(places[f"<e{n}>"][0], places[f"</e{n}>"][0]) for n in (1, 2)]
    return (text, mentions) if all(text[m.start : m.end].strip() for m in mentions) else None
