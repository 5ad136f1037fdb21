"""The curves of Figure 2 of Illig, Roth and Klakow (2014), a line per run."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from relsift.runs.comparison import Comparison

# Okabe and Ito's colours, which the colour-blind can tell apart.
COLOURS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"
DASHES = "-", "--", ":", "-."
PLOTS = {"f1-threshold": ("threshold", "f1"), "precision-recall": ("recall", "precision")}
MAX_LINES = 28

_STYLE: Any = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "relsift",
    "text.parse_math": False,  # A label is the user's text.
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class _Line:
    label: str
    curve: dict[str, list[float]]
    chosen: dict[str, float]  # the point at the threshold that dev chose
    colour: str
    dashes: str


def draw_curves(comparison: Comparison, formats: tuple[str, ...]) -> dict[str, bytes]:
    """Image files by name; none if no run has a curve."""
    lines, files = list(_lines(comparison))[:MAX_LINES], {}
    by_precision = all(r.config["scorer"]["name"] == "precision" for r in comparison.results)
    threshold = "threshold on training precision" if by_precision else "threshold on the score"
    titles = {"threshold": threshold, "f1": "F1"}
    with matplotlib.rc_context(_STYLE):
        for name, axes in PLOTS.items() if lines else ():
            figure = _plot(lines, *axes, [titles.get(axis, axis) for axis in axes])
            for format in formats:
                image = io.BytesIO()
                figure.savefig(image, format=format, metadata=_UNDATED[format])
                files[f"{name}.{format}"] = image.getvalue()
    return files


def _lines(comparison: Comparison) -> Iterator[_Line]:
    """A colour for each parser and dashes for the rest or, with one parser, a colour for each."""
    parsers = list({settings["parser"]: None for settings in comparison.settings})
    drawn: list[str] = []
    for label, settings, result in zip(
        comparison.labels, comparison.settings, comparison.results, strict=True
    ):
        if curve := result.figures.get("curve"):
            parser = settings["parser"]
            colour, dashes = parsers.index(parser), drawn.count(parser)
            if len(parsers) == 1:
                dashes, colour = divmod(len(drawn), len(COLOURS))
            drawn.append(parser)
            style = COLOURS[colour % len(COLOURS)], DASHES[dashes % len(DASHES)]
            yield _Line(label, curve, result.headline, *style)


def _plot(lines: list[_Line], x: str, y: str, titles: list[str]) -> Figure:
    columns = 2 if max(len(line.label) for line in lines) <= 30 else 1
    legend, plot = 0.18 * -(-len(lines) // columns) + 0.1, 3.4  # inches
    figure = Figure((4.8, plot + legend))
    below = (legend + 0.5) / (plot + legend)
    axes = figure.add_axes((0.12, below, 0.85, 0.98 - below))
    handles: list[Line2D] = []
    for line in lines:
        xs, ys = line.curve[x], line.curve[y]
        if x == "threshold" and xs:  # Below a score, and down to the next, nothing changes.
            xs, ys = [*xs, 0], [*ys, ys[-1]]
        handles += axes.plot(
            xs,
            ys,
            color=line.colour,
            linestyle=line.dashes,
            linewidth=1.3,
            drawstyle="steps-post" if x == "threshold" else "default",
        )
        axes.plot(line.chosen[x], line.chosen[y], "o", color=line.colour, ms=4, clip_on=False)
    axes.set(xlabel=titles[0], ylabel=titles[1], xlim=(0, 1 if x == "threshold" else None))
    axes.set_ylim(0, 1.02 if y == "precision" else None)
    axes.grid(color="#e6e8eb", linewidth=0.6)
    labels = [line.label for line in lines]
    figure.legend(handles, labels, loc="lower center", ncols=columns, frameon=False, fontsize=8)
    return figure
