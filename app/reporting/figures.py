"""The curves of Figure 2 of Illig, Roth and Klakow (2014), a line per run."""

import io
from dataclasses import dataclass
from itertools import chain, zip_longest
from textwrap import fill
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from relsift.runs.comparison import Comparison

# Okabe and Ito's colours, then three of Paul Tol's. Dashes keep lines that coincide in view.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222"),
    *("#882255", "#999933", "#332288"),
)
DASHES = "-", "--", "-.", ":"
GREY = "#c9ced6"
PLOTS = {"f1-threshold": ("threshold", "f1"), "precision-recall": ("recall", "precision")}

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


def draw_curves(comparison: Comparison, formats: tuple[str, ...]) -> dict[str, bytes]:
    """Image files by name; none if no run has a curve. The best runs have colours."""
    lines, files = _lines(comparison), {}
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


def _lines(comparison: Comparison) -> list[_Line]:
    """The best run of each test set, then the second best of each, and so on."""
    ranked = (run for run in chain(*zip_longest(*comparison.rankings)) if run is not None)
    return [
        _Line(comparison.labels[run], curve, comparison.results[run].headline)
        for run in dict.fromkeys(chain(ranked, comparison.order))
        if (curve := comparison.results[run].figures.get("curve"))
    ]


def _plot(lines: list[_Line], x: str, y: str, titles: list[str]) -> Figure:
    labels = [fill(line.label, 64) for line in lines[: len(COLOURS)]]
    if others := len(lines) - len(labels):
        labels.append(f"{others} other run{'s' * (others > 1)}")
    columns = 2 if max(map(len, labels)) <= 30 else 1
    rows = sum(1 + label.count("\n") for label in labels)
    legend, plot = 0.18 * -(-rows // columns) + 0.1, 3.4  # inches
    figure = Figure((4.8, plot + legend))
    below = (legend + 0.5) / (plot + legend)
    axes = figure.add_axes((0.12, below, 0.85, 0.98 - below))
    handles: list[Line2D] = []
    for rank, line in enumerate(lines):
        xs, ys = line.curve[x], line.curve[y]
        if x == "threshold" and xs:  # Below a score, and down to the next, nothing changes.
            xs, ys = [*xs, 0], [*ys, ys[-1]]
        style: dict[str, Any] = {"color": GREY, "linewidth": 0.7, "zorder": 2}
        if rank < len(COLOURS):
            dashes = rank % len(DASHES)  # The more broken a line, the higher it lies.
            style = {"color": COLOURS[rank], "linewidth": 1.3, "zorder": 3 + dashes}
            axes.plot(line.chosen[x], line.chosen[y], "o", ms=4, clip_on=False, **style)
            style["linestyle"] = DASHES[dashes]
        steps = "steps-post" if x == "threshold" else "default"
        handles += axes.plot(xs, ys, drawstyle=steps, **style)
    axes.set(xlabel=titles[0], ylabel=titles[1], xlim=(0, 1 if x == "threshold" else None))
    axes.set_ylim(0, 1.02 if y == "precision" else 0.02 + max(axes.dataLim.y1, 0))
    axes.grid(color="#eef0f2", linewidth=0.6)
    axes.set_axisbelow(True)
    handles = handles[: len(labels)]
    figure.legend(handles, labels, loc="lower center", ncols=columns, frameon=False, fontsize=8)
    return figure
