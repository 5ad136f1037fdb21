"""Measures of a run."""

from collections.abc import Iterator

from relsift.core import Plugin, hookimpl


@hookimpl
def relsift_evaluators() -> Iterator[Plugin]:
    yield Plugin(
        "relations",
        f"{__name__}.relations:RelationEvaluator",
        summary="Precision, recall and F1 of the relations found in held-out sentences",
    )
    yield Plugin(
        "attachment",
        f"{__name__}.attachment:AttachmentEvaluator",
        summary="Accuracy of the parser's trees against a treebank",
    )
