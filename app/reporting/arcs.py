"""A dependency tree as arcs over or under its words, in SVG."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from itertools import accumulate

CHARACTER, SPACE, LEVEL, LINE = 8.4, 16, 15, 26  # pixels
PLAIN, ON_PATH, ARGUMENTS = "#9aa3ad", "#c2410c", ("#1d4ed8", "#047857")


@dataclass(frozen=True)
class Drawing:
    """Displays in a notebook. The path between the two `arguments`, if given, stands out."""

    words: Sequence[str]
    heads: Sequence[int]  # from 1; 0 is the root
    arguments: Sequence[tuple[int, int]] = ()

    def _repr_html_(self) -> str:
        return f'<div style="overflow-x:auto">{self.arcs()}{self.line()}</div>'

    def line(self) -> str:
        """The words. They have the same places for every tree of the sentence."""
        texts = []
        for token, (word, x) in enumerate(zip(self.words, self._centres, strict=True)):
            within = [start <= token < end for start, end in self.arguments]
            style = 'fill="currentColor"'
            if any(within):
                style = f'fill="{ARGUMENTS[within.index(True)]}" font-weight="700"'
            texts.append(f'<text x="{x:.0f}" y="18" {style}>{escape(word)}</text>')
        font = 'font-family="ui-monospace,monospace" font-size="14" text-anchor="middle"'
        return self._svg(LINE, f"<g {font}>{''.join(texts)}</g>")

    def arcs(self, below: bool = False) -> str:
        """Arrows from heads to dependents."""
        levels, centres = self._levels, self._centres
        height = LEVEL * (max(levels.values(), default=0) + 1) + 2
        strokes = []
        for token, head in enumerate(self.heads):
            x, shape = centres[token], f"M{centres[token]:.0f} {height}V5"
            if head:
                start = centres[head - 1] + (5 if head - 1 < token else -5)
                top = 4 + LEVEL * levels[token] * 4 // 3
                shape = f"M{start:.0f} 0C{start:.0f} {top} {x:.0f} {top} {x:.0f} 5"
            colour, width = (ON_PATH, 2) if token in self.path else (PLAIN, 1)
            strokes.append(
                f'<path d="{shape}" fill="none" stroke="{colour}" stroke-width="{width}"/>'
                f'<path d="M{x:.0f} 0l-3.5 7h7z" fill="{colour}"/>'
            )
        upright = "" if below else f' transform="matrix(1 0 0 -1 0 {height})"'
        return self._svg(height, f"<g{upright}>{''.join(strokes)}</g>")

    @cached_property
    def path(self) -> set[int]:
        """The dependents of the arcs on the shortest path between the arguments."""
        if not self.arguments:
            return set()
        first, second = ([self._ancestry(t) for t in range(*span)] for span in self.arguments)
        return min((a ^ b for a in first for b in second), key=len)

    def _ancestry(self, token: int) -> set[int]:
        line = {token}
        while (token := self.heads[token] - 1) >= 0:
            line.add(token)
        return line

    @cached_property
    def _levels(self) -> dict[int, int]:
        """Each arc, by its dependent, rises one level above the arcs that it spans."""
        spans = {token: sorted((token, head - 1)) for token, head in enumerate(self.heads) if head}
        highest, levels = [0] * len(self.words), {}
        for token, (left, right) in sorted(spans.items(), key=lambda arc: arc[1][1] - arc[1][0]):
            levels[token] = max(highest[left:right]) + 1
            highest[left:right] = [levels[token]] * (right - left)
        return levels

    @cached_property
    def _edges(self) -> list[float]:
        def columns(word: str) -> int:
            return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in word)

        return [0, *accumulate(CHARACTER * columns(word) + SPACE for word in self.words)]

    @cached_property
    def _centres(self) -> list[float]:
        return [
            (left + right) / 2 for left, right in zip(self._edges, self._edges[1:], strict=False)
        ]

    def _svg(self, height: int, body: str) -> str:
        size = f'width="{self._edges[-1]:.0f}" height="{height}"'
        return f'<svg {size} style="display:block;max-width:none" role="img">{body}</svg>'
