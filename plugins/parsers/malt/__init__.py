"""Nivre's supervised parser, and a driver for the original MaltParser."""

from relsift.core import Plugin, hookimpl
from relsift.plugins.parsers.malt.settings import MaltJarSettings, MaltSettings


@hookimpl
def relsift_parsers() -> list[Plugin]:
    return [
        Plugin(
            "malt",
            f"{__name__}.parser:Malt",
            MaltSettings,
            "Nivre's arc-eager parser: trained on a treebank, or the shipped English one",
        ),
        Plugin(
            "malt_jar",
            f"{__name__}.jar:MaltJar",
            MaltJarSettings,
            "Your own MaltParser jar and .mco model",
        ),
    ]
