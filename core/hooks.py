"""Every hook. A module named in the `relsift` entry-point group implements any of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import pluggy

hookspec = pluggy.HookspecMarker("relsift")
hookimpl = pluggy.HookimplMarker("relsift")


@dataclass(frozen=True)
class Plugin:
    """One option of a Hydra group, such as `parser=dmv`.

    Attributes:
        factory: A class or, to put off its import until it is chosen, `"module:Class"`.
        settings: A dataclass with a default for each field. A field that is named like a setting
            of the whole run (`language`, `names`, …) follows it. `Path` fields are inputs:
            the cache notices when their files change.
        group: For an annotator: `tokenizer`, `entities`, `linker`, `labeller`, `status`
            or `tagger`.
        scorer: For a pattern type: the scorer that goes with it unless another is chosen.
    """

    name: str
    factory: Callable[..., Any] | str
    settings: type | None = None
    summary: str = ""
    group: str = ""
    scorer: str = ""


@hookspec
def relsift_readers() -> Iterable[Plugin]:
    """File formats; see `Reader`."""
    return ()


@hookspec
def relsift_annotators() -> Iterable[Plugin]:
    """Tokens, entities, links, labels, status and tags; see `Annotator`."""
    return ()


@hookspec
def relsift_parsers() -> Iterable[Plugin]:
    """Dependency parsers; see `Parser`."""
    return ()


@hookspec
def relsift_patterns() -> Iterable[Plugin]:
    """Pattern extractors; see `PatternType`."""
    return ()


@hookspec
def relsift_scorers() -> Iterable[Plugin]:
    """Ways to choose and weigh patterns; see `Scorer`."""
    return ()


@hookspec
def relsift_teachers() -> Iterable[Plugin]:
    """Judges of candidates, for learning without examples; see `Teacher`."""
    return ()


@hookspec
def relsift_evaluators() -> Iterable[Plugin]:
    """Measures of a run; see `Evaluator`."""
    return ()
