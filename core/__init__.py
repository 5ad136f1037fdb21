"""The corpus, the plugin contracts and the pipeline. Nothing here names a plugin."""

from relsift.core.columns import Symbols
from relsift.core.contracts import (
    Annotator,
    BadPattern,
    Evaluator,
    Matcher,
    Metrics,
    Needs,
    Parser,
    PatternType,
    Reader,
    Scorer,
)
from relsift.core.corpus import Corpus
from relsift.core.errors import PluginError, UserError
from relsift.core.files import Source
from relsift.core.hooks import Plugin, hookimpl
from relsift.core.registry import installed
from relsift.core.rules import Evidence, Proposals, Rules, Weights
from relsift.core.sentence import Mention, Relation, Sentence, corpus_of, sentences_of
from relsift.core.trees import Trees

__all__ = [
    "Annotator",
    "BadPattern",
    "Corpus",
    "Evaluator",
    "Evidence",
    "Matcher",
    "Mention",
    "Metrics",
    "Needs",
    "Parser",
    "PatternType",
    "Plugin",
    "PluginError",
    "Proposals",
    "Reader",
    "Relation",
    "Rules",
    "Scorer",
    "Sentence",
    "Source",
    "Symbols",
    "Trees",
    "UserError",
    "Weights",
    "corpus_of",
    "hookimpl",
    "installed",
    "sentences_of",
]
