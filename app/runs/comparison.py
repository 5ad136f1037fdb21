"""Several runs side by side: what tells them apart, and which differences are significant."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import numpy as np

from relsift.core.data.columns import Floats, Ints
from relsift.core.registry import STAGES
from relsift.frames import Frame
from relsift.reporting.analysis import Analysis
from relsift.reporting.bootstrap import interval, p_value, resampled_f1
from relsift.runs.labels import label_of, shorten, shorten_settings
from relsift.runs.results import Result

_INCIDENTAL = ("cache", "cache_gigabytes", "data.url", "data.files")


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
    def short_settings(self) -> list[dict[str, Any]]:
        """`settings`, with paths cut down to where they differ."""
        return shorten_settings(self.settings)

    @cached_property
    def labels(self) -> list[str]:
        """A short name for each run, which no other has."""
        labels = list(map(label_of, self.short_settings))
        places = [str(result.folder or n) for n, result in enumerate(self.results, 1)]
        alike = {run for run, label in enumerate(labels) if labels.count(label) > 1}
        short = shorten(places[run] for run in alike)
        return [
            f"{label} ({short[places[run]]})" if run in alike else label
            for run, label in enumerate(labels)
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
                row["patterns"] = funnel_of(result).get("kept")
            row["seconds"] = round(sum(result.timings.values()), 2)
            rows.append(row | {"folder": self._place(result), "error": result.failure})
        return rows

    @cached_property
    def groups(self) -> list[dict[int, Analysis]]:
        """The runs of each test set: the same candidates and labels, so they can be paired."""
        groups: dict[Any, dict[int, Analysis]] = defaultdict(dict)
        for run, result in enumerate(self.results):
            if result.analysis and result.analysis.gold and "relations" in result.metrics:
                scores = result.figures["per_relation"].items()
                gold = frozenset((name, each["gold"]) for name, each in scores if each["gold"])
                groups[result.analysis.held_out, gold][run] = result.analysis
        return list(groups.values())

    @cached_property
    def rankings(self) -> list[list[int]]:
        """For each test set, its runs from the best F1 down. No run is ranked across test sets."""
        return [sorted(group, key=lambda run: -self.table[run]["f1"]) for group in self.groups]

    @property
    def order(self) -> list[int]:
        """The runs as they are shown: each test set's ranking, then those that have no place."""
        return list(dict.fromkeys(chain(*self.rankings, range(len(self.results)))))

    @cached_property
    def differences(self) -> Frame:
        """For each pair of comparable runs, the first's F1 less the second's."""
        return Frame(
            {"first": self.labels[first], "second": self.labels[second]} | figures
            for (first, second), figures in self.paired.items()
        )

    @cached_property
    def paired(self) -> dict[tuple[int, int], dict[str, Any]]:
        """The figures of `differences`, by the numbers of the two runs."""
        paired = {}
        for first, second in (pair for group in self.groups for pair in combinations(group, 2)):
            samples = self._resampled[first] - self._resampled[second]
            low, high = interval(samples)
            p = p_value(samples)
            change = self.table[first]["f1"] - self.table[second]["f1"]
            paired[first, second] = {"difference": change, "low": low, "high": high, "p": p}
        return paired

    @cached_property
    def seeds(self) -> Frame:
        """The spread of the main figure, where runs differ by their seed alone."""
        values: dict[tuple[str, str], list[float]] = defaultdict(list)
        for settings, result in zip(self.short_settings, self.results, strict=True):
            if "seed" in settings and result.headline:
                measure = "f1" if "f1" in result.headline else next(iter(result.headline))
                others = {key: value for key, value in settings.items() if key != "seed"}
                values[label_of(others), measure].append(result.headline[measure])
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


def funnel_of(result: Result) -> dict[str, int]:
    """A run's funnel, in which the patterns kept are its rules, whichever release stored it."""
    funnel = dict(result.metrics.get("funnel", {}))
    if (not result.analysis or result.analysis.version == 1) and result.rules:
        funnel["kept"] = len(result.rules)
    return funnel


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
