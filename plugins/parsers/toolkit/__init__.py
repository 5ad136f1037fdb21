"""What parsers share, for the built-in ones and for yours. Importing it loads nothing heavy."""

from relsift.plugins.parsers.toolkit.adapter import SentenceParser
from relsift.plugins.parsers.toolkit.batches import by_length, short_sentences
from relsift.plugins.parsers.toolkit.decoders import (
    chu_liu_edmonds,
    eisner,
    kbest_eisner,
    rootings,
    spanning_trees,
)
from relsift.plugins.parsers.toolkit.table import ArcTable

__all__ = [
    "ArcTable",
    "SentenceParser",
    "by_length",
    "chu_liu_edmonds",
    "eisner",
    "kbest_eisner",
    "rootings",
    "short_sentences",
    "spanning_trees",
]
