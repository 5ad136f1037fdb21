"""The parsers that need no treebank. `toolkit` has the decoders and priors that they share."""

from collections.abc import Iterator

from relsift.core import Plugin, hookimpl
from relsift.plugins.parsers.settings import DmvSettings


@hookimpl
def relsift_parsers() -> Iterator[Plugin]:
    yield Plugin(
        "left_branching",
        f"{__name__}.baselines:LeftBranching",
        summary="Each word's head is the next word",
    )
    yield Plugin("given", f"{__name__}.baselines:Given", summary="The trees that the input has")
    yield Plugin(
        "dmv",
        f"{__name__}.dmv.parser:Dmv",
        DmvSettings,
        "Klein and Manning's dependency model with valence, trained by EM on tags",
    )
