"""Nivre's supervised parser, its tagger, and a driver for the original MaltParser."""

from relsift.core import Plugin, hookimpl


@hookimpl
def relsift_annotators() -> list[Plugin]:
    summary = "Universal tags from the shipped English model"
    return [Plugin("english", f"{__name__}.english:EnglishTagger", None, summary, group="tagger")]
