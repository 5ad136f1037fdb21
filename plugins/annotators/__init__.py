"""Tokens, entities, labels and tags."""

from collections.abc import Iterator

from relsift.core import Annotator, Corpus, Plugin, hookimpl
from relsift.plugins.annotators.settings import AutoTaggerSettings, InducedSettings

_TAGGERS = {
    "auto": ("taggers:AutoTagger", AutoTaggerSettings, "The input's tags, else English or induced"),
    "given": ("taggers:GivenTagger", None, "The input's own tags"),
    "induced": ("induced:InducedTagger", InducedSettings, "Word classes learned from the text"),
    "nltk": ("with_nltk:NltkTagger", None, "Penn tags from NLTK's English tagger"),
}


class Given(Annotator):
    def annotate(self, corpus: Corpus) -> Corpus:
        return corpus


@hookimpl
def relsift_annotators() -> Iterator[Plugin]:
    yield Plugin("punkt", Given, group="tokenizer")
    yield Plugin("auto", Given, group="entities")
    yield Plugin("distant", Given, group="labeller")
    for name, (factory, settings, summary) in _TAGGERS.items():
        yield Plugin(name, f"{__name__}.{factory}", settings, summary, "tagger")
