"""Entities and tags from a spaCy pipeline."""

from collections.abc import Iterator
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from itertools import pairwise
from threading import Lock
from typing import Any

from relsift.core import Annotator, Corpus, Symbols, UserError
from relsift.plugins.annotators.settings import SpacySettings
from relsift.plugins.annotators.spans import NamedSpans

_ONE_AT_A_TIME = Lock()  # A pipeline adds to its vocabulary as it reads.


class SpacyTagger(Annotator):
    needs = frozenset({"tokens"})

    def __init__(self, settings: SpacySettings) -> None:
        self.settings = settings

    def annotate(self, corpus: Corpus) -> Corpus:
        with _ONE_AT_A_TIME:
            documents = _processed(corpus, self.settings.model, without="ner")
            tags = Symbols.of(token.pos_ or "X" for document in documents for token in document)
        return corpus.with_tags(tags, "universal")


class SpacyEntities(SpacyTagger):
    def annotate(self, corpus: Corpus) -> Corpus:
        if corpus.marked:
            return corpus
        with _ONE_AT_A_TIME:
            documents = _processed(corpus, self.settings.model, without="tagger")
            found = [
                (first + entity.start, first + entity.end, entity.label_)
                for first, document in zip(corpus.offsets.tolist(), documents, strict=False)
                for entity in document.ents
            ]
        return NamedSpans.of(corpus, found).added_to(corpus)


def _processed(corpus: Corpus, model: str, without: str) -> Iterator[Any]:
    pipeline, forms = _pipeline(model), corpus.tokens.form.map(lambda form: form or " ").tolist()
    from spacy.tokens import Doc

    bounds = pairwise(corpus.offsets.tolist())
    documents = (Doc(pipeline.vocab, forms[start:end]) for start, end in bounds)
    yield from pipeline.pipe(documents, disable=[without])


@cache
def _pipeline(model: str) -> Any:
    if not find_spec("spacy"):
        raise UserError("spaCy is not installed", 'In the checkout, run: pip install ".[spacy]"')
    # By package name only: a path in a model's settings must not choose code to run.
    if model not in entry_points(group="spacy_models").names:
        remedy = f"Run: python -m spacy download {model}"
        raise UserError(f"the spaCy pipeline '{model}' is not installed", remedy)
    import spacy

    return spacy.load(model, exclude=["parser", "lemmatizer"])
