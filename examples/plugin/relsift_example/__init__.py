"""The hooks. Factories are strings, so that nothing is imported until it is chosen."""

from dataclasses import dataclass

from relsift.core import Plugin, hookimpl


@dataclass(frozen=True)
class AffinitySettings:
    """Settings of the affinity parser.

    Attributes:
        distance_cost: What an arc pays for each word that it spans.
    """

    distance_cost: float = 0.5


@hookimpl
def relsift_parsers() -> list[Plugin]:
    summary = "Joins tags that are often neighbours"
    return [Plugin("affinity", "relsift_example.parser:AffinityParser", AffinitySettings, summary)]


@hookimpl
def relsift_patterns() -> list[Plugin]:
    summary = "One word anywhere between the arguments"
    return [Plugin("keyword", "relsift_example.patterns:Keywords", summary=summary)]


@hookimpl
def relsift_evaluators() -> list[Plugin]:
    summary = "How far apart heads and dependents are"
    return [Plugin("arc_length", "relsift_example.evaluator:ArcLength", summary=summary)]
