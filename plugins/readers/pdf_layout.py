"""The lines of a PDF's pages in reading order. Distances are in multiples of the font's size."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from relsift.plugins.readers import layout

GUTTER = 0.7  # the least space between columns
COLUMN = 7  # the least width of a column of prose
_TAB = 3.5  # a space that parts the cells of a table
_MAX_CUTS = 12  # of a page within one another
_NUMBER = re.compile(r"\W*((page|seite|p\.) ?)?(#|[ivxlc]{1,6})( ?(of|von|de|sur|/) ?#)?\W*")
RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]")


class Line(NamedTuple):
    """A word, or several that stand side by side."""

    text: str
    left: float
    right: float
    y: float  # of its middle, growing downward
    size: float  # of its font
    sideways: bool = False  # written at an angle to the rest of the page
    marginal: bool = False  # apart from the rest, at the top or the bottom


def lines_of(words: list[Line]) -> list[Line]:
    """A page's lines, column by column. Within a column, they keep the order of the file."""
    pieces = _joined(words, GUTTER)
    upright = [piece for piece in pieces if not piece.sideways]
    regions = [*_regions(upright, _MAX_CUTS), [piece for piece in pieces if piece.sideways]]
    return [line for region in regions for line in _joined(region, _TAB)]


def without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """Without page numbers, and what recurs at one height at the top or the bottom of pages."""
    edges = list(map(_edges, pages))
    places = defaultdict[str, list[float]](list)
    for edge in edges:
        for key, y in {(_key(line), line.y) for line in edge}:
            places[key].append(y)
    for heights in places.values():
        heights.sort()

    def is_running(line: Line, apart: bool) -> bool:
        key = _key(line)
        above, below = line.y - line.size, line.y + line.size
        times = bisect_left(places[key], below) - bisect_right(places[key], above)
        if _NUMBER.fullmatch(key):
            return apart or times > 1
        if re.search(r"[a-z#][.!?]$", key) and not (apart and 2 * times > len(pages) > 2):
            return False  # Forms and letters repeat sentences, with other dates.
        return times > 1 if apart else times >= max(3, len(pages) / 3)

    def kept(page: list[Line], edge: dict[Line, bool]) -> list[Line]:
        running = {line for line, apart in edge.items() if is_running(line, apart)}
        if len(running) == len(page) or sum(not edge[line] for line in running) > 2:
            # It is the text itself that recurs.
            is_all = len(running) == len(page)
            running = {x for x in running if _NUMBER.fullmatch(_key(x)) or (edge[x] and not is_all)}
        return [x._replace(marginal=edge.get(x, False)) for x in page if x not in running]

    return list(map(kept, pages, edges))


def _joined(pieces: list[Line], widest: float) -> list[Line]:
    """Join the pieces that follow one another at one height, with at most this space between."""
    runs = list[list[Line]]()
    for piece in pieces:
        stretched = widest > GUTTER and len(runs) > 1 and _is_under(runs[-2], runs[-1][0], piece)
        if runs and _adjoins(runs[-1][-1], piece, math.inf if stretched else widest):
            runs[-1].append(piece)
        else:
            runs.append([piece])
    return list(map(_line, runs))


def _is_under(above: list[Line], first: Line, last: Line) -> bool:
    """Whether two pieces end where an unfinished line above does, as justified words would."""
    aligned = abs(above[0].left - first.left) + abs(above[-1].right - last.right) < first.size
    near = 0 < first.y - above[0].y < 2 * first.size
    return aligned and near and not layout.FINISHED.search(above[-1].text[-20:])


def _adjoins(one: Line, other: Line, widest: float) -> bool:
    size = max(one.size, other.size)
    space = max(other.left - one.right, one.left - other.right)
    level = abs(one.y - other.y) < 0.6 * size and one.sideways == other.sideways
    return level and space < widest * size


def _line(run: list[Line]) -> Line:
    usual = max(run, key=lambda piece: (len(piece.text) > 2, piece.size))
    text = run[0].text
    for before, piece in pairwise(run):
        is_note = piece.size < 0.85 * before.size and piece.y < before.y - 0.15 * before.size
        if is_note and re.fullmatch(r"[\d,–*∗†‡-]+", piece.text):
            continue
        touches = abs(piece.left - before.right) < 0.05 * piece.size
        text += piece.text if touches and not piece.text[0].isalnum() else f" {piece.text}"
    left, right = min(piece.left for piece in run), max(piece.right for piece in run)
    return usual._replace(text=text, left=left, right=right)


def _regions(pieces: list[Line], cuts: int) -> Iterator[list[Line]]:
    """A recursive cut (after Nagy and Seth 1984) at the gutter that has most prose beside it."""
    # A quotation mark may hang into the gutter.
    starts = Counter(round(piece.left - 0.45 * piece.size) for piece in filter(_is_wide, pieces))
    bands = [band for x, _ in starts.most_common(12) for band in _bands(pieces, x)]
    if not (bands and cuts):
        yield pieces
        return
    _, x, top, bottom = max(bands)
    parts: list[list[Line]] = [[], [], [], []]
    for piece in pieces:
        parts[0 if piece.y <= top else 3 if piece.y >= bottom else 1 + (piece.left > x)].append(
            piece
        )
    text = "".join(piece.text for piece in parts[1])
    if 2 * len(RIGHT_TO_LEFT.findall(text)) > len(text):
        parts[1:3] = parts[2], parts[1]
    for part in parts:
        yield from _regions(part, cuts - 1)


def _bands(pieces: list[Line], x: float) -> Iterator[tuple[int, float, float, float]]:
    """Where nothing crosses x and both sides have prose: how many lines, x, top and bottom."""
    crossing = sorted(piece.y for piece in pieces if piece.left <= x < piece.right)
    bounds = [float("-inf"), *crossing, float("inf")]
    sides = defaultdict[int, tuple[list[Line], list[Line]]](lambda: ([], []))
    for piece in filter(_is_wide, pieces):
        band = bisect_left(crossing, piece.y)
        if bounds[band] + 0.6 * piece.size < piece.y < bounds[band + 1] - 0.6 * piece.size:
            sides[band][piece.left > x].append(piece)
    for band, (left, right) in sides.items():
        if left and right and len(left) + len(right) >= 4 and _are_columns(left, right):
            margin = 0.6 * left[0].size
            yield len(left) + len(right), x, bounds[band] + margin, bounds[band + 1] - margin


def _are_columns(left: list[Line], right: list[Line]) -> bool:
    """Whether they stand side by side, and not one above the other."""
    heights = [[piece.y for piece in side] for side in (left, right)]
    return max(map(min, heights)) < min(map(max, heights)) + left[0].size


def _is_wide(piece: Line) -> bool:
    return piece.right - piece.left > COLUMN * piece.size


def _edges(page: list[Line]) -> dict[Line, bool]:
    """The lines of the three outermost rows at each end, and whether a gap sets each apart."""
    rows = list[list[Line]]()
    for line in sorted((line for line in page if not line.sideways), key=lambda line: line.y):
        if rows and line.y - rows[-1][0].y < 0.6 * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    pitches = [below[0].y - above[0].y for above, below in pairwise(rows)]
    size = median(line.size for line in page) if page else 0
    least = 1.4 * min(max(median(pitches or [0]), 1.2 * size), 2.2 * size)
    edges = {line: True for line in page if line.sideways}
    for ordered, gaps in ((rows, pitches), (rows[::-1], pitches[::-1])):
        cut = next((at for at, gap in enumerate([*gaps, least + 1][:3]) if gap > least), -1)
        for at, row in enumerate(ordered[:3]):
            edges |= {line: at <= cut or edges.get(line, False) for line in row}
    return edges


def _key(line: Line) -> str:
    return re.sub(r"\d+", "#", line.text.lower())
