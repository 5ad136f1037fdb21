"""Tokens, entities, labels and tags."""

from collections.abc import Iterator

from relsift.core import Annotator, Corpus, Plugin, hookimpl


class Given(Annotator):
    def annotate(self, corpus: Corpus) -> Corpus:
        return corpus


@hookimpl
def relsift_annotators() -> Iterator[Plugin]:
    yield Plugin("punkt", Given, group="tokenizer")
    yield Plugin("auto", Given, group="entities")
    yield Plugin("distant", Given, group="labeller")
    yield Plugin("auto", Given, group="tagger")
