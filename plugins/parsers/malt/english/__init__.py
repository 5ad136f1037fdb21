"""The shipped English model. Its README gives its licence and the command that makes it."""

from functools import cache
from pathlib import Path

from relsift.core import Annotator, Corpus
from relsift.plugins.parsers.malt.spelling import traits
from relsift.plugins.parsers.malt.tagger import Tagger

FOLDER = Path(__file__).parent


class EnglishTagger(Annotator):
    """Gives universal tags, in place of any that the corpus has."""

    needs = frozenset({"tokens"})

    def annotate(self, corpus: Corpus) -> Corpus:
        tags = _tagger().tag(corpus, traits(corpus.tokens.form.names))
        return corpus.with_tags(tags, "universal")


@cache
def _tagger() -> Tagger:
    return Tagger.load(FOLDER / "tagger.npz")
