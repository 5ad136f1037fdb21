"""Several runs side by side: what tells them apart, and which differences are significant."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import numpy as np

from relsift.core.data.columns import Floats, Ints
from relsift.core.registry import STAGES
from relsift.frames import Frame
from relsift.reporting.analysis import Analysis
from relsift.reporting.bootstrap import interval, p_value, resampled_f1
from relsift.runs.results import Result

_INCIDENTAL = ("cache", "cache_gigabytes")


@dataclass(repr=False)
class Comparison:
    results: Sequence[Result]
    folder: Path | None = None

    @property
    def failures(self) -> dict[str, str]:
        return {
            label: r.failure
            for label, r in zip(self.labels, self.results, strict=True)
            if r.failure
        }

    @cached_property
    def settings(self) -> list[dict[str, Any]]:
        """For each run, its parser and pattern type, and whatever else differs between the runs."""
        flat = [dict(_flattened(result.config)) for result in self.results]
        keys = {key: None for values in flat for key in values if key not in _INCIDENTAL}

        def varies(key: str) -> bool:
            # A plugin's settings are compared between runs with that plugin, and a scorer
            # between runs with the same pattern type, which is what chooses it.
            owner = "pattern" if key == "scorer" else key.partition(".")[0]
            seen = defaultdict(set)
            for values in flat:
                within = values.get(owner) if owner != key and owner in STAGES else None
                seen[within].add(repr(values.get(key)))
            return any(len(spellings) > 1 for spellings in seen.values())

        shown = ["parser", "pattern", *(key for key in keys if varies(key))]
        return [{key: values.get(key) for key in shown} for values in flat]

    @cached_property
    def labels(self) -> list[str]:
        labels = [_label(settings) for settings in self.settings]
        return [
            label if labels.count(label) == 1 else f"{label} ({result.folder or number})"
            for number, (label, result) in enumerate(zip(labels, self.results, strict=True), 1)
        ]

    @cached_property
    def table(self) -> Frame:
        """A row per run: the rows of `results.tsv`."""
        rows = Frame()
        for run, (settings, result) in enumerate(zip(self.settings, self.results, strict=True)):
            row = {**settings, "status": "failed" if result.failure else "ok", **result.headline}
            if run in self._resampled:
                row["f1_low"], row["f1_high"] = interval(self._resampled[run])
            if "funnel" in result.metrics:
                row["patterns"] = result.metrics["funnel"].get("kept")
            row["seconds"] = round(sum(result.timings.values()), 2)
            rows.append(row | {"folder": self._place(result), "error": result.failure})
        return rows

    @cached_property
    def groups(self) -> list[dict[int, Analysis]]:
        """The runs that were scored on the same candidates, and so can be paired."""
        groups: dict[str, dict[int, Analysis]] = defaultdict(dict)
        for run, result in enumerate(self.results):
            if result.analysis and result.analysis.gold and "relations" in result.metrics:
                groups[result.analysis.held_out][run] = result.analysis
        return list(groups.values())

    @cached_property
    def differences(self) -> Frame:
        """For each pair of comparable runs, the first's F1 less the second's."""
        rows = Frame()
        for first, second in (pair for group in self.groups for pair in combinations(group, 2)):
            samples = self._resampled[first] - self._resampled[second]
            low, high = interval(samples)
            change = self.results[first].headline["f1"] - self.results[second].headline["f1"]
            names = {"first": self.labels[first], "second": self.labels[second]}
            rows.append(
                {**names, "difference": change, "low": low, "high": high, "p": p_value(samples)}
            )
        return rows

    @cached_property
    def seeds(self) -> Frame:
        """The spread of the main figure, where runs differ by their seed alone."""
        values: dict[tuple[str, str], list[float]] = defaultdict(list)
        for settings, result in zip(self.settings, self.results, strict=True):
            if "seed" in settings and result.headline:
                measure = "f1" if "f1" in result.headline else next(iter(result.headline))
                others = {key: value for key, value in settings.items() if key != "seed"}
                values[_label(others), measure].append(result.headline[measure])
        return Frame(
            {"run": label, "measure": measure, "seeds": len(x), "mean": fmean(x), "sd": stdev(x)}
            | {"min": min(x), "max": max(x)}
            for (label, measure), x in values.items()
            if len(x) > 1
        )

    def to_pandas(self) -> Any:
        """A data frame with a row for each run."""
        return self.table.to_pandas()

    def __repr__(self) -> str:
        return f"<Comparison of {len(self.results)} runs, {len(self.failures)} failed>"

    def _repr_html_(self) -> str:
        return self.table._repr_html_()

    @cached_property
    def _resampled(self) -> dict[int, Floats]:
        samples: dict[int, Floats] = {}
        for group in self.groups:
            counts = np.stack([sentence_counts(analysis) for analysis in group.values()], axis=1)
            samples |= zip(group, resampled_f1(counts).T, strict=True)
        return samples

    def _place(self, result: Result) -> str:
        if result.folder and result.folder.parent == self.folder:
            return result.folder.name
        return str(result.folder.resolve()) if result.folder else ""


def sentence_counts(analysis: Analysis) -> Ints:
    """[held-out sentences, (correct, predicted, gold)]"""
    claims, size = analysis.claims, len(analysis.gold)
    sentence = np.array(claims.sentence, np.int64)
    predicted, correct = np.array([claims.predicted, claims.correct], bool)
    counted = (
        np.bincount(sentence[kept], minlength=size) for kept in (predicted & correct, predicted)
    )
    return np.column_stack([*counted, analysis.gold])


def _flattened(config: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, node in config.items():
        if isinstance(node, Mapping):
            yield from ((key if k == "name" else f"{key}.{k}", value) for k, value in node.items())
        else:
            yield key, node


def _label(settings: Mapping[str, Any]) -> str:
    plain = ("parser", "pattern", "data")
    given = ((key, value) for key, value in settings.items() if value is not None)
    return " · ".join(str(value) if key in plain else f"{key}={value}" for key, value in given)
