"""The parsers that need no treebank. `toolkit` has the decoders and priors that they share."""

from collections.abc import Iterator

from relsift.core import Plugin, hookimpl
from relsift.plugins.parsers.settings import DmvSettings, DmvUdSettings, DopSettings, NcmiSettings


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
    yield Plugin(
        "dmv_ud",
        f"{__name__}.dmv.parser:Dmv",
        DmvUdSettings,
        "The same model, with priors that follow Universal Dependencies",
    )
    yield Plugin(
        "ncmi_mst",
        f"{__name__}.ncmi.parser:NcmiMst",
        NcmiSettings,
        "Arcs learned from the spanning trees of the tags' mutual information",
    )
    yield Plugin(
        "subtree_dop",
        f"{__name__}.dop.parser:SubtreeDop",
        DopSettings,
        "Tree fragments, learned by EM, which rerank the best parses of ncmi_mst",
    )
