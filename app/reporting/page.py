"""`report.html`: one file, which needs no network."""

import base64
from functools import cache, partial
from itertools import permutations
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import numpy as np
from markupsafe import Markup
from msgspec.structs import replace

from relsift.core import Symbols
from relsift.reporting.analysis import ParsedExample
from relsift.reporting.arcs import Drawing
from relsift.reporting.bootstrap import RESAMPLES
from relsift.reporting.examples import Example, marks_of, read_quote
from relsift.reporting.figures import COLOURS, draw_curves
from relsift.reporting.mistakes import Mistake
from relsift.reporting.transfer import Pool
from relsift.runs.comparison import Comparison, funnel_of
from relsift.runs.labels import shorten
from relsift.runs.results import Result
from relsift.runs.run_folder import FIGURES, REPORT

MAX_DONORS = 16
"""The useful additions grow with the square of the runs, so they take each test set's best."""

_TEMPLATES = Path(__file__).with_name("templates")


class _Shown(NamedTuple):
    """A run, as the template reads it."""

    number: int
    label: str
    result: Result
    row: dict[str, Any]
    funnel: dict[str, int]
    is_best: bool


class _Quotes:
    """Numbers the examples, which recur within a run and between runs."""

    def __init__(self) -> None:
        self.numbers: dict[tuple[str, bool], int] = {}
        self.examples: list[Example] = []

    def refer(self, result: Result, quote: str, pattern: str) -> list[int]:
        """The example's number, then the tokens that the pattern matches in it."""
        recorded = result.analysis.quoted.get(quote) if result.analysis else None
        number = self.numbers.setdefault((quote, recorded is None), len(self.examples))
        if number == len(self.examples):
            self.examples.append(replace(recorded, marks={}) if recorded else read_quote(quote))
        if not (quote and pattern):
            return [number]
        example = recorded or self.examples[number]
        if pattern not in example.marks:  # A hand-written example, or one that 0.1.0 stored.
            example.marks[pattern] = marks_of(pattern, example)
        return [number, *example.marks[pattern]]


def write_report(comparison: Comparison, folder: Path, with_figures: bool = True) -> None:
    """Write the page and, beside it, its curves as SVG and PDF."""
    images = draw_curves(comparison, ("svg", "pdf") if with_figures else ("svg",))
    if with_figures and images:
        (folder / FIGURES).mkdir()
        for name, image in images.items():
            (folder / FIGURES / name).write_bytes(image)
    runs, quotes = _runs(comparison), _Quotes()
    page = _template().render(
        comparison=comparison,
        runs=[runs[number] for number in comparison.order],
        rankings=[[runs[number] for number in ranking] for ranking in comparison.rankings],
        corpus=_corpus_name(comparison),
        curves={n: base64.b64encode(i).decode() for n, i in images.items() if n.endswith(".svg")},
        resamples=RESAMPLES,
        max_donors=MAX_DONORS,
        max_colours=len(COLOURS),
        refer=quotes.refer,
        distinct=_distinct,
        examples=lambda: [(each.words, each.head, each.tail) for each in quotes.examples],
        data={
            "labels": comparison.labels,
            "order": comparison.order,
            "rankings": comparison.rankings,
            "differences": _differences(comparison),
            "trees": _trees(comparison),
            "transfers": _transfers(comparison),
            **_patterns(comparison, quotes),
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


def _runs(comparison: Comparison) -> list[_Shown]:
    """A run is the best only if it beats another on the same test set."""
    table, best = comparison.table, set[int]()
    for ranking in comparison.rankings:
        top, bottom = table[ranking[0]]["f1"], table[ranking[-1]]["f1"]
        best.update(run for run in ranking if bottom < table[run]["f1"] == top)
    return [
        _Shown(run, comparison.labels[run], result, table[run], funnel_of(result), run in best)
        for run, result in enumerate(comparison.results)
    ]


def _corpus_name(comparison: Comparison) -> str:
    """Empty if the runs differ in their data."""
    nodes = [result.config["data"] for result in comparison.results]
    names = shorten(str(node.get("path") or node.get("name") or "") for node in nodes)
    return "".join(names.values()) if len(names) == 1 else ""


def _distinct(mistakes: list[Mistake]) -> list[Mistake]:
    """One for each sentence, of which 0.1.0 stored several."""
    return [*{tuple(read_quote(each.quote).words): each for each in mistakes}.values()]


def _differences(comparison: Comparison) -> dict[str, list[float]]:
    """By "first second": the difference, its interval and its p-value."""
    return {
        f"{first} {second}": [round(x, 5) for x in figures.values()]
        for (first, second), figures in comparison.paired.items()
    }


def _trees(comparison: Comparison) -> list[dict[str, Any]]:
    """For each sentence, its words and every parser's tree."""
    sentences: dict[tuple[Any, ...], dict[str, ParsedExample]] = {}
    for settings, result in zip(comparison.short_settings, comparison.results, strict=True):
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
    for group, ranking in zip(comparison.groups, comparison.rankings, strict=True):
        if len(runs := ranking[:MAX_DONORS]) > 1:
            pool = Pool([group[run] for run in runs])
            for base, donor in permutations(range(len(runs)), 2):
                transfers.setdefault(runs[base], {})[runs[donor]] = pool.transfer(base, donor)
    return transfers


def _patterns(comparison: Comparison, quotes: _Quotes) -> dict[str, Any]:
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
            "example": list(map(partial(quotes.refer, result), rules.example, rules.pattern)),
            **{name: [x if x == x else None for x in values] for name, values in numbers.items()},
        }

    return {"rules": [columns(result) for result in comparison.results], "texts": list(texts)}
