"""What parsers share, for the built-in ones and for yours. Importing it loads nothing heavy."""

from relsift.plugins.parsers.toolkit.adapter import SentenceParser
from relsift.plugins.parsers.toolkit.alphabet import Alphabet
from relsift.plugins.parsers.toolkit.batches import (
    by_length,
    decode_batches,
    sample,
    short_sentences,
)
from relsift.plugins.parsers.toolkit.decoders import (
    chu_liu_edmonds,
    eisner,
    kbest_eisner,
    rootings,
    spanning_trees,
)
from relsift.plugins.parsers.toolkit.priors import closed_class_prior, ud_prior
from relsift.plugins.parsers.toolkit.table import ArcTable

__all__ = [
    "Alphabet",
    "ArcTable",
    "SentenceParser",
    "by_length",
    "chu_liu_edmonds",
    "closed_class_prior",
    "decode_batches",
    "eisner",
    "kbest_eisner",
    "rootings",
    "sample",
    "short_sentences",
    "spanning_trees",
    "ud_prior",
]
