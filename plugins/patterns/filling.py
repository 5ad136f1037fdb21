"""Every way to fill a template's blanks from some candidates, a whole column at a time."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count
from operator import itemgetter

import numpy as np

from relsift.core import Corpus, Symbols
from relsift.core.data.columns import Ints, Rows, ranges
from relsift.plugins.patterns.segments import (
    AFTER,
    BEFORE,
    BETWEEN,
    HEAD,
    TAIL,
    TYPES,
    Reading,
    Segment,
    outermost,
    readings,
)
from relsift.plugins.patterns.syntax import (
    ARC,
    SHAPES,
    Entity,
    Gap,
    Word,
    formula_safe,
    literal,
    type_name,
)
from relsift.plugins.shared.hashing import combine

_BLANK = re.compile(r"WORD|ITEM|SHAPE|TYPE|ARROW|ARC|(?:PREFIX|SUFFIX|CLASS)\d")


@dataclass(frozen=True, eq=False)
class View:
    """What each token offers to one kind of blank."""

    text: Symbols  # [tokens]
    size: Ints  # [2, tokens]: how many tokens that takes, rightward and leftward; 0 for no offer


@dataclass(frozen=True, eq=False)
class Fillings:
    """A row for each way in which a candidate fills a template."""

    candidate: Ints
    blanks: dict[int, Symbols]  # by their place in the template

    def __getitem__(self, rows: Rows) -> Fillings:
        return Fillings(self.candidate[rows], {n: each[rows] for n, each in self.blanks.items()})

    def keys(self) -> Ints:
        """Equal for rows that spell the same pattern."""
        return np.broadcast_to(
            combine(blank.ids for blank in self.blanks.values()), len(self.candidate)
        )

    def write(self, template: str) -> list[str]:
        """The pattern that each row makes of the template."""
        layout = _BLANK.sub("%s", template)
        columns = [self.blanks[place].tolist() for place in sorted(self.blanks)]
        rows = zip(*columns, strict=True) if columns else [()] * len(self.candidate)
        return [formula_safe(layout % row) for row in rows]


class TemplateFiller:
    """Follows a template's segments as the matcher would, but with every candidate in step."""

    def __init__(
        self, corpus: Corpus, candidates: Ints, class_of: Sequence[Mapping[str, str]] = ()
    ) -> None:
        """`class_of` has the name of each word's class, for CLASS0, CLASS1 and so on."""
        self.corpus, self.candidates, self.class_of = corpus, candidates, class_of
        self.view: Callable[[str], View] = cache(self._view)
        self._is_arc = corpus.words.test(lambda word: word.startswith(ARC))
        mentions, pairs = corpus.mentions, corpus.candidates[candidates]
        self.types = mentions.type.map(type_name)
        self.arguments = pairs.head, pairs.tail
        first, last = corpus.offsets[mentions.sentence], corpus.offsets[mentions.sentence + 1]
        self.start, self.end = start, end = first + mentions.start, first + mentions.end
        self.head_first = start[pairs.head] < start[pairs.tail]
        left = np.where(self.head_first, pairs.head, pairs.tail)
        right = np.where(self.head_first, pairs.tail, pairs.head)
        self.regions = {  # first token, and length
            BETWEEN: (end[left], start[right] - end[left]),
            BEFORE: (start[left] - 1, start[left] - first[left]),
            AFTER: (end[right], last[right] - end[right]),
            HEAD: (start[pairs.head], end[pairs.head] - start[pairs.head]),
            TAIL: (start[pairs.tail], end[pairs.tail] - start[pairs.tail]),
        }

    def fill(self, template: str, read: Callable[[str], list[Reading]] = readings) -> Fillings:
        """Every filling of a template by the candidates."""
        places = count()
        numbered = _BLANK.sub(lambda blank: f"{blank[0]}.{next(places)}", template)
        numbered = re.sub("ARROW|ARC", r"->\g<0>", numbered)  # to be read as arcs
        parts = []
        for head_first, segments in read(numbered):
            fillings = Fillings(np.flatnonzero(self.head_first == head_first), {})
            for segment in segments:
                follow = self._type if segment[0] == TYPES else self._walk
                fillings = follow(fillings, segment)
            parts.append(fillings)
        blanks = {
            place: Symbols(np.concatenate([part.blanks[place].ids for part in parts]), blank.names)
            for place, blank in parts[0].blanks.items()
        }
        return Fillings(self.candidates[np.concatenate([part.candidate for part in parts])], blanks)

    def _type(self, fillings: Fillings, segment: Segment) -> Fillings:
        for element, mention in zip(segment[1], self.arguments, strict=True):
            if type(element) is Entity and element.type:
                place = int(element.type.partition(".")[2])
                fillings.blanks[place] = self.types[mention[fillings.candidate]]
        return fillings

    def _walk(self, fillings: Fillings, segment: Segment) -> Fillings:
        region, elements = segment
        origin, length = self.regions[region]
        leftward = region == BEFORE
        read = np.zeros(len(fillings.candidate), np.int64)
        for index, element in enumerate(elements):
            room = length[fillings.candidate] - read
            if type(element) is Gap:
                # A gap leaves a token for each element to come, and a last gap leaves nothing.
                rest = elements[index + 1 :]
                most = np.minimum(element.most, room - sum(type(each) is not Gap for each in rest))
                least = np.maximum(element.least, room if not rest else np.zeros_like(room))
                ways = (most - least + 1).clip(0)
                fillings = fillings[np.repeat(np.arange(len(ways)), ways)]
                read = ranges(read + least, ways)
                continue
            kind, _, place = element.text.partition(".") if type(element) is Word else ("*", "", "")
            view = self.view(kind.removeprefix(ARC + "->"))
            token = origin[fillings.candidate] + (-read if leftward else read)
            size = view.size[int(leftward)].take(token, mode="clip")
            fits = np.flatnonzero((size > 0) & (size <= room))
            fillings, read = fillings[fits], (read + size)[fits]
            if place:
                fillings.blanks[int(place)] = view.text[token[fits]]
        return fillings[read == length[fillings.candidate]]

    def _view(self, kind: str) -> View:
        if kind in ("item", "*"):
            return self._with_entities(alone=kind == "*")
        words = self.corpus.words
        if kind == "shape":
            text = self.corpus.tokens.form.map(_shape)
        elif kind == "word":
            text = words.map(literal)
        elif kind == "arc":
            text = words.map(lambda arc: arc[1:3] + literal(arc[3:]) if arc[3:] else "")
        elif kind == "arrow":
            text = words.map(lambda arc: arc[1:3])
        elif kind.startswith("class"):
            text = words.map(lambda word: self.class_of[int(kind[-1])].get(word, ""))
        else:
            text = _affixes(words, kind[:-1], int(kind[-1]))
        size = np.array([name != "" for name in text.names], np.int8)[text.ids]
        size *= self._is_arc == (kind in ("arc", "arrow"))
        return View(text, np.broadcast_to(size, (2, len(size))))

    def _with_entities(self, alone: bool) -> View:
        words, rows = self.view("word").text, outermost(self.corpus.mentions)
        start, end = self.start[rows], self.end[rows]
        ids, size = words.ids.copy(), np.tile(~self._is_arc * np.int32(not alone), (2, 1))
        size[:, ranges(start, end - start)] = 0
        size[0, start] = size[1, end - 1] = end - start
        ids[start] = ids[end - 1] = len(words.names) + self.types.ids[rows]
        names = [f"<{name}>" if len(self.types.names) > 1 else "<*>" for name in self.types.names]
        return View(Symbols(ids, words.names + names), size)


def _shape(form: str) -> str:
    for name, fits in SHAPES.items():
        if fits(form):
            return f"{{{name}}}"
    return ""


def _affixes(words: Symbols, side: str, letters: int) -> Symbols:
    part, layout = (slice(letters), "{}~") if side == "prefix" else (slice(-letters, None), "~{}")
    parts = words.map(itemgetter(part))
    names = [layout.format(literal(name)) if len(name) == letters else "" for name in parts.names]
    return Symbols(parts.ids, names)
