"""From a PDF's lines to its paragraphs, which go on over the ends of columns and pages."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from relsift.plugins.readers import layout
from relsift.plugins.readers.pdf_layout import COLUMN, RIGHT_TO_LEFT, Line
from relsift.plugins.shared.english.vocabulary import english_vocabulary
from relsift.plugins.shared.normal_form import is_compound

_LOOK_AHEAD = 60  # blocks of figures, tables and notes that may interrupt a paragraph
_COMMON, _RARE = 10_000, 50_000  # ranks among English words
_CAPTION = re.compile(r"(Fig(ure|\.)|Table|Tab\.|Abb(ildung|\.)) ?[\dIVX]+[.:]")
_ITEM = re.compile(r"[•◦▪■●‣\ue000-\uf8ff]")
_CONTENTS = re.compile(r"(\. ?){4}\s*\d+$")  # a line of a table of contents
_DIVIDED = re.compile(r"([^\W_]+)([-\u2010\xad])$")
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)?")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3000-\u9fff\uff00-\uffef]{2}")


@dataclass
class _Block:
    """Lines that follow one another in a column."""

    lines: list[Line]
    page: int
    is_open: bool = False  # whether its last line is full

    @property
    def is_prose(self) -> bool:
        first = self.lines[0]
        wide = first.right - first.left > 1.5 * COLUMN * first.size
        ends = bool(layout.FINISHED.search(self.lines[-1].text)) or len(self.lines) > 2
        is_head = first.marginal and len(self.lines) == 1
        return (ends or (wide and self.is_open and not is_head)) and not _CAPTION.match(first.text)


def paragraphs_of(pages: list[list[Line]]) -> list[tuple[str, int]]:
    """Each paragraph and the page where it starts. A form feed in it starts the next page."""
    pitch = _usual_pitch(pages)
    size = median([line.size for page in pages for line in page for _ in line.text[::20]] or [0])
    blocks = [b for number, page in enumerate(pages, 1) for b in _blocks(page, number, pitch)]
    words = Counter(w for page in pages for line in page for w in _WORD.findall(line.text.lower()))
    found, taken = [], set[int]()
    for first, block in enumerate(blocks):
        if first in taken:
            continue
        chain = [first]
        while (following := _continuation(blocks, chain[-1], taken, size)) is not None:
            chain.append(following)
            taken.add(following)
        if (text := _text([blocks[at] for at in chain], words)).strip():
            found.append((text, block.page))
    return found


def _usual_pitch(pages: list[list[Line]]) -> float:
    """The distance between the lines of a paragraph, which may be double-spaced."""
    pitches = Counter(
        round((below.y - above.y) / above.size, 1)
        for page in pages
        for above, below in pairwise(page)
        if below.text[0].islower() and 0.8 < (below.y - above.y) / above.size < 3
    )
    return max(pitches, key=pitches.__getitem__, default=1.3)


def _blocks(lines: list[Line], page: int, pitch: float) -> list[_Block]:
    runs = list[list[Line]]()
    for line in lines:
        if runs and _is_below(runs[-1][-1], line, max(pitch, 1.2)):
            runs[-1].append(line)
        else:
            runs.append([line])
    blocks = []
    for run in runs:
        blocks.append(_Block([run[0]], page))
        for at, (line, after) in enumerate(pairwise(run)):
            near = run[max(at - 4, 0) : at + 5]
            if _goes_on(line, after, near):
                blocks[-1].lines.append(after)
            else:
                blocks.append(_Block([after], page))
        last = run[-1]
        column = (
            [x for x in lines if abs(x.left - last.left) < 3 * last.size] if not run[1:] else run
        )
        width = sorted(line.right - line.left for line in column)[len(column) * 3 // 4]
        blocks[-1].is_open = last.right - last.left > max(0.7 * width, COLUMN * last.size)
    return blocks


def _is_below(line: Line, after: Line, pitch: float) -> bool:
    overlap = min(line.right, after.right) > max(line.left, after.left) - 3 * line.size
    step = (after.y - line.y) / line.size
    return overlap and _same_font(line, after) and 0.5 < step < 1.3 * pitch


def _same_font(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) < 0.07 * one.size and one.sideways == other.sideways


def _goes_on(line: Line, after: Line, near: list[Line]) -> bool:
    """Whether the next line's first word would not have fitted, or the sentence plainly goes on."""
    if _starts_item(after):
        return False
    if _CONTENTS.search(line.text[-20:]):
        return False
    if _DIVIDED.search(line.text[-2:]) or after.text[0].islower():
        return True
    first = 1 if _UNSPACED.match(after.text) else len(after.text.partition(" ")[0]) + 1
    needed = (after.right - after.left) * first / len(after.text)
    width = max(x.right - x.left for x in near)
    room = min(max(x.right for x in near) - line.right, width - (line.right - line.left))
    if RIGHT_TO_LEFT.search(line.text):
        room = width - (line.right - line.left)
    return width > COLUMN * line.size and room < 1.3 * needed + max(line.size, 0.08 * width)


def _starts_item(line: Line) -> bool:
    return bool(_ITEM.match(line.text)) or (
        layout.is_item(line.text) and not line.text[0].isdigit()
    )


def _continuation(blocks: list[_Block], at: int, taken: set[int], size: float) -> int | None:
    """The block in which one that breaks off in mid-sentence goes on. `size` is the usual one."""
    block, last = blocks[at], blocks[at].lines[-1]
    finished = layout.FINISHED.search(last.text) and not _is_abbreviated(last.text)
    if finished or not block.is_open or last.sideways or _CONTENTS.search(last.text[-20:]):
        return None
    # A line by itself is more likely a heading, unless it is in the font of the text.
    is_heading = not block.lines[1:] and (last.marginal or abs(last.size - size) > 0.07 * size)
    for later in range(at + 1, min(at + _LOOK_AHEAD, len(blocks))):
        other, first = blocks[later], blocks[later].lines[0]
        if other.page > block.page + 2:
            break
        if later in taken or not _same_font(last, first):
            continue
        moved = other.page > block.page or first.y < last.y
        if first.text[0].islower() and (other.is_prose or later == at + 1 or other.lines[1:]):
            return later
        if other.is_prose:
            follows = moved or (later == at + 1 and len(block.lines) > 1)
            return later if follows and not is_heading and not _starts_item(first) else None
    return None


def _is_abbreviated(text: str) -> bool:
    """Whether a final stop may be that of "Dr." or "U.S.", which the tokenizer will judge."""
    return bool(re.search(r"\b([A-Z]\w{0,3}|\w\.\w|al|vs?)\.$", text))


def _text(blocks: list[_Block], words: Counter[str]) -> str:
    pieces, page = list[str](), blocks[0].page
    for block in blocks:
        for line in block.lines:
            text, turns = _ITEM.sub("", line.text, count=1).strip(), "\f" * (block.page - page)
            if not text:
                continue
            if pieces:
                pieces[-1] = _before(pieces[-1], text, words)
            if turns and pieces and pieces[-1].endswith(" "):
                pieces[-1], page = pieces[-1][:-1] + turns, block.page
            elif turns and " " in text:  # The page's end divides a word.
                text, page = text.replace(" ", turns, 1), block.page
            pieces.append(text)
    return "".join(pieces)


def _before(line: str, after: str, words: Counter[str]) -> str:
    """A line as it stands before the next: with a space, or without the hyphen that divides a word.

    The document's other words tell a compound best, and else those of English do.
    """
    divided, rest = _DIVIDED.search(line[-41:]), re.match(r"[^\W_]+", after)
    if not (divided and rest) or rest[0] in ("and", "or", "und", "oder"):
        glued = _UNSPACED.match(line[-1] + after[0]) or re.search(r"\S[-–—/]$", line[-2:])
        return line if glued and not (divided and rest) else f"{line} "
    left, right = divided[1], rest[0]
    joined, apart = words[f"{left}{right}".lower()], words[f"{left}-{right}".lower()]
    keeps = apart > joined if apart != joined else _is_english_compound(left, right)
    return line if keeps and divided[2] != "\xad" else line[:-1]


def _is_english_compound(left: str, right: str) -> bool:
    """The vocabulary has "halfbrother" too, but far down, and no name such as "Woodward" counts."""
    english = english_vocabulary()
    joined, parts = english.rank(left + right), english.ranks([left, right])
    is_rare = _RARE < joined < len(english) and english.capitalisation[joined] <= 0
    if is_rare and parts.max() < _COMMON and min(len(left), len(right)) > 3:
        return True
    return left not in ("Mc", "Mac") and is_compound(left, right, english=True)
