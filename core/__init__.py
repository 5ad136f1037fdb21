"""The corpus, the plugin contracts and the pipeline. Nothing here names a plugin.

Plugins may rely on the names that are exported here and in `columns`. All else is private.
"""

from relsift.core.contracts import (
    Annotator,
    BadPattern,
    Evaluator,
    Knowledge,
    Matcher,
    Metrics,
    Needs,
    Parser,
    PatternType,
    Reader,
    RuleMatcher,
    Scorer,
    Teacher,
)
from relsift.core.data.columns import Symbols
from relsift.core.data.corpus import Corpus
from relsift.core.data.sentence import Mention, Relation, Sentence, corpus_of, sentences_of
from relsift.core.data.tables import UNTYPED, Candidates, Mentions, Origin, Relations, Status
from relsift.core.data.trees import Trees
from relsift.core.errors import PluginError, Unreadable, UserError
from relsift.core.hooks import Plugin, hookimpl
from relsift.core.io.sources import Source
from relsift.core.model.questions import Question
from relsift.core.model.rules import Evidence, Fitting, Proposals, Rules, Weights, Wording
from relsift.core.registry import installed

__all__ = [
    "UNTYPED",
    "Annotator",
    "BadPattern",
    "Candidates",
    "Corpus",
    "Evaluator",
    "Evidence",
    "Fitting",
    "Knowledge",
    "Matcher",
    "Mention",
    "Mentions",
    "Metrics",
    "Needs",
    "Origin",
    "Parser",
    "PatternType",
    "Plugin",
    "PluginError",
    "Proposals",
    "Question",
    "Reader",
    "Relation",
    "Relations",
    "RuleMatcher",
    "Rules",
    "Scorer",
    "Sentence",
    "Source",
    "Status",
    "Symbols",
    "Teacher",
    "Trees",
    "Unreadable",
    "UserError",
    "Weights",
    "Wording",
    "corpus_of",
    "hookimpl",
    "installed",
    "sentences_of",
]
