"""NLTK's English tagger and entity chunker, whose data the user downloads."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from typing import Any

from nltk.tag import PerceptronTagger

from relsift.core import Annotator, Corpus, Symbols, UserError


class NltkTagger(Annotator):
    needs = frozenset({"tokens"})

    def annotate(self, corpus: Corpus) -> Corpus:
        tags = Symbols.of(tag for sentence in _tagged(corpus) for _, tag in sentence)
        return corpus.with_tags(tags, "penn")


def _tagged(corpus: Corpus) -> Iterator[list[tuple[str, str]]]:
    forms, tagger = corpus.tokens.form.tolist(), _tagger()
    return (tagger.tag(forms[start:end]) for start, end in pairwise(corpus.offsets.tolist()))


@cache
def _tagger() -> Any:
    with _data_of("averaged_perceptron_tagger_eng"):
        return PerceptronTagger()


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
