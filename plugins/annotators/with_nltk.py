"""NLTK's English tagger and entity chunker, whose data the user downloads."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain, pairwise
from typing import Any

from nltk import Tree
from nltk.chunk import ne_chunker
from nltk.tag import PerceptronTagger

from relsift.core import Annotator, Corpus, Symbols, UserError
from relsift.plugins.annotators.spans import NamedSpans


class NltkTagger(Annotator):
    needs = frozenset({"tokens"})

    def annotate(self, corpus: Corpus) -> Corpus:
        tags = Symbols.of(tag for sentence in _tagged(corpus) for _, tag in sentence)
        return corpus.with_tags(tags, "penn")


class NltkEntities(Annotator):
    needs = frozenset({"tokens"})

    def annotate(self, corpus: Corpus) -> Corpus:
        if corpus.marked:
            return corpus
        found, position = [], 0
        for part in chain.from_iterable(map(_chunker().parse, filter(None, _tagged(corpus)))):
            is_entity = isinstance(part, Tree)
            if is_entity:
                found.append((position, position + len(part), part.label()))
            position += len(part) if is_entity else 1
        return NamedSpans.of(corpus, found).added_to(corpus)


def _tagged(corpus: Corpus) -> Iterator[list[tuple[str, str]]]:
    forms, tagger = corpus.tokens.form.tolist(), _tagger()
    return (tagger.tag(forms[start:end]) for start, end in pairwise(corpus.offsets.tolist()))


@cache
def _tagger() -> Any:
    with _data_of("averaged_perceptron_tagger_eng"):
        return PerceptronTagger()


@cache
def _chunker() -> Any:
    """`nltk.ne_chunk` would load it again for each sentence."""
    with _data_of("maxent_ne_chunker_tab words"):
        chunker = ne_chunker()
        chunker.parse([("Ada", "NNP")])  # It reads its word list only now.
        return chunker


@contextmanager
def _data_of(packages: str) -> Iterator[None]:
    try:
        yield
    except LookupError:
        remedy = f"Run `python -m nltk.downloader {packages}`, or point NLTK_DATA at it."
        raise UserError("NLTK's data is not installed", remedy) from None
    except (OSError, ValueError) as error:
        remedy = "NLTK refuses data that others can write to: run `chmod -R go-w` on its folder."
        raise UserError(f"NLTK cannot read its data: {error}", remedy) from None
