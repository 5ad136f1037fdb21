"""A finished run: in memory, in its folder and in a notebook."""

from __future__ import annotations

import gzip
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

import msgspec

from relsift.config import fault_in
from relsift.core import Metrics, Rules, UserError, Weights
from relsift.core.io.outputs import to_json
from relsift.core.model.model import Model
from relsift.frames import Frame
from relsift.models.folder import LEARNED
from relsift.models.pattern_file import read_patterns, write_patterns
from relsift.reporting.analysis import Analysis
from relsift.reporting.arcs import Drawing
from relsift.runs.run_folder import ANALYSIS, CONFIG, METRICS, MODEL, SUMMARY, TIMINGS, decoded

BOOKKEEPING = ("funnel", "skipped", "teaching")
_LATER_SETTINGS = {"relations": None, "answers": None, "encoding": None, "questions": 0}
"""Those that a run of 0.1.0 did not have."""


def stored_settings(folder: Path) -> dict[str, Any]:
    """The configuration in a run's folder, which a person may have edited."""
    values = decoded(folder / CONFIG)
    if fault := fault_in(_LATER_SETTINGS | values) if values else "this is no configuration":
        raise UserError(f"damaged run: {fault}", "Mend it, or run it again.", folder / CONFIG)
    return values


@dataclass(repr=False)
class Result:
    config: dict[str, Any]
    metrics: Metrics = field(default_factory=dict)
    timings: dict[str, float] = field(default_factory=dict)  # seconds per stage
    analysis: Analysis | None = None
    folder: Path | None = None
    model: Model | None = None  # only straight after learning; else give `folder` to `extract`
    failure: str = ""  # for a cell of a grid, what stopped it
    summary: Weights | None = None  # the best patterns: a few rules that each stand alone

    @classmethod
    def load(cls, folder: Path) -> Result:
        """The result in a run's folder."""
        if not (folder / METRICS).is_file():
            raise UserError(f"not a run: it has no {METRICS}", "Name the -o of a run.", folder)
        try:
            analysis, summary = None, folder / SUMMARY
            if (folder / ANALYSIS).exists():
                packed = (folder / ANALYSIS).read_bytes()
                analysis = msgspec.json.decode(gzip.decompress(packed), type=Analysis)
            return cls(
                stored_settings(folder),
                msgspec.json.decode((folder / METRICS).read_bytes(), type=dict[str, Metrics]),
                msgspec.json.decode((folder / TIMINGS).read_bytes(), type=dict[str, float]),
                analysis,
                folder,
                summary=read_patterns(summary).weights if summary.exists() else None,
            )
        except (msgspec.DecodeError, OSError, EOFError, zlib.error) as error:
            raise UserError(f"damaged run: {error}", "Run it again.", folder) from None

    def save(self, folder: Path) -> None:
        """Write all but the model into a folder."""
        (folder / CONFIG).write_bytes(msgspec.yaml.encode(self.config))
        (folder / METRICS).write_bytes(to_json(self.metrics))
        (folder / TIMINGS).write_bytes(to_json(self.timings))
        if self.analysis:
            packed = gzip.compress(msgspec.json.encode(self.analysis), 1, mtime=0)
            (folder / ANALYSIS).write_bytes(packed)
        if self.summary:
            write_patterns(folder / SUMMARY, self.summary)

    @property
    def figures(self) -> Metrics:
        """The evaluator's metrics."""
        return next((m for name, m in self.metrics.items() if name not in BOOKKEEPING), {})

    @property
    def is_measured(self) -> bool:
        """Whether its scores rest on enough labels to be shown. A handful of facts do not."""
        return self.metrics.get("teaching", {}).get("measured", True) is True

    @property
    def headline(self) -> dict[str, float]:
        """The evaluator's plain numbers, such as `f1`."""
        figures = self.figures or self.metrics.get("teaching", {})
        return {name: x for name, x in figures.items() if type(x) in (int, float)}

    @cached_property
    def rules(self) -> Rules | None:
        """The rules that were scored, whatever has been edited since."""
        if self.model:
            return self.model.weights.rules
        stored = self.folder and self.folder / MODEL / LEARNED
        return read_patterns(stored).weights.rules if stored and stored.exists() else None

    @property
    def patterns(self) -> Frame:
        return Frame.of(self.rules) if self.rules else Frame()

    @property
    def best_patterns(self) -> Frame:
        return Frame.of(self.summary.rules) if self.summary else Frame()

    @property
    def scores(self) -> Frame:
        """A row for each relation, and a last one for all."""
        parts: Mapping[str, Metrics] = self.figures.get("per_relation", {})
        rows = Frame({"relation": name, **scores} for name, scores in parts.items())
        overall = {name: x for name, x in self.headline.items() if not rows or name in rows[0]}
        return Frame([*rows, {"relation": "all", **overall} if rows else overall])

    @property
    def trees(self) -> list[Drawing]:
        """Some training sentences as they were parsed, with the path between two arguments."""
        examples = self.analysis.examples if self.analysis else []
        return [Drawing(each.words, each.heads, each.arguments) for each in examples]

    def __repr__(self) -> str:
        shown = self.failure or ", ".join(f"{name}={x:.4g}" for name, x in self.headline.items())
        return f"<Result {shown}>"

    def _repr_html_(self) -> str:
        patterns = self.best_patterns or self.patterns
        tables = self.scores._repr_html_() + (patterns._repr_html_() if patterns else "")
        return f"<p>Failed: {escape(self.failure)}</p>" if self.failure else tables
