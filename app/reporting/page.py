"""`report.html`: one file, which needs no network."""

import base64
from functools import cache
from itertools import permutations
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup

from relsift.core import Symbols
from relsift.reporting.analysis import ParsedExample
from relsift.reporting.arcs import Drawing
from relsift.reporting.bootstrap import RESAMPLES
from relsift.reporting.figures import draw_curves
from relsift.reporting.transfer import Pool
from relsift.runs.comparison import Comparison
from relsift.runs.results import Result
from relsift.runs.run_folder import FIGURES, REPORT

MAX_PAIRED = 16
"""The tables of pairs grow with the square of the runs, so they take the first ones."""

_TEMPLATES = Path(__file__).with_name("templates")


def write_report(comparison: Comparison, folder: Path, with_figures: bool = True) -> None:
    """Write the page and, beside it, its curves as SVG and PDF."""
    images = draw_curves(comparison, ("svg", "pdf") if with_figures else ("svg",))
    if with_figures and images:
        (folder / FIGURES).mkdir()
        for name, image in images.items():
            (folder / FIGURES / name).write_bytes(image)
    page = _template().render(
        comparison=comparison,
        runs=list(zip(comparison.labels, comparison.results, comparison.table, strict=True)),
        curves={n: base64.b64encode(i).decode() for n, i in images.items() if n.endswith(".svg")},
        differences=_differences(comparison),
        resamples=RESAMPLES,
        max_paired=MAX_PAIRED,
        data={
            "labels": comparison.labels,
            "best": int(np.argmax([row.get("f1", 0) for row in comparison.table])),
            "trees": _trees(comparison),
            "transfers": _transfers(comparison),
            **_patterns(comparison),
        },
    )
    (folder / REPORT).write_text(page, "utf-8")


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.globals["asset"] = lambda name: Markup((_TEMPLATES / name).read_text("utf-8"))
    return environment.get_template("report.html")


def _differences(comparison: Comparison) -> dict[str, dict[str, Any]]:
    """The paired differences as a matrix, each in both directions."""
    shown = comparison.labels[:MAX_PAIRED]
    matrix: dict[str, dict[str, Any]] = {}
    for row in comparison.differences:
        if row["first"] in shown and row["second"] in shown:
            mirrored = {"difference": -row["difference"], "low": -row["high"], "high": -row["low"]}
            matrix.setdefault(row["first"], {})[row["second"]] = row
            matrix.setdefault(row["second"], {})[row["first"]] = row | mirrored
    return matrix


def _trees(comparison: Comparison) -> list[dict[str, Any]]:
    """For each sentence, its words and every parser's tree."""
    sentences: dict[tuple[Any, ...], dict[str, ParsedExample]] = {}
    for settings, result in zip(comparison.settings, comparison.results, strict=True):
        own = {key: value for key, value in settings.items() if key.startswith("parser.")}
        parser = " ".join(
            [settings["parser"], *(f"{k}={v}" for k, v in own.items() if v is not None)]
        )
        for each in result.analysis.examples if result.analysis else ():
            key = each.relation, tuple(each.words), tuple(each.arguments)
            sentences.setdefault(key, {}).setdefault(parser, each)

    def drawn(parser: str, example: ParsedExample) -> dict[str, Any]:
        drawing = Drawing(example.words, example.heads, example.arguments)
        arcs = {"above": drawing.arcs(), "below": drawing.arcs(below=True)}
        return {"parser": parser, **arcs, **example.patterns}

    return [
        {
            "title": f"{relation}: {' '.join(words)}",
            "words": Drawing(words, (), arguments).line(),
            "parses": [drawn(*parse) for parse in parses.items()],
        }
        for (relation, words, arguments), parses in sentences.items()
    ]


def _transfers(comparison: Comparison) -> dict[int, dict[int, Any]]:
    """By base run, then by donor."""
    transfers: dict[int, dict[int, Any]] = {}
    for group in comparison.groups:
        runs = [run for run in group if run < MAX_PAIRED]
        if len(runs) > 1:
            pool = Pool([group[run] for run in runs])
            for base, donor in permutations(range(len(runs)), 2):
                transfers.setdefault(runs[base], {})[runs[donor]] = pool.transfer(base, donor)
    return transfers


def _patterns(comparison: Comparison) -> dict[str, Any]:
    """Each run's rules as columns. Texts recur, so they are indexes into one list."""
    texts: dict[str, int] = {}

    def indexes(values: Symbols) -> list[int]:
        numbers = np.array([texts.setdefault(name, len(texts)) for name in values.names], int)
        return list(numbers[values.ids].tolist())

    def columns(result: Result) -> dict[str, list[Any]] | None:
        if not (rules := result.rules):
            return None
        numbers = {
            name: getattr(rules, name).tolist() for name in ("weight", "support", "precision")
        }
        return {
            "relation": indexes(rules.relation),
            "pattern": indexes(Symbols.of(rules.pattern)),
            "example": indexes(Symbols.of(rules.example)),
            **{name: [x if x == x else None for x in values] for name, values in numbers.items()},
        }

    return {"rules": [columns(result) for result in comparison.results], "texts": list(texts)}
