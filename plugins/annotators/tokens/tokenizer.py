"""From passages of text to sentences of tokens, which keep their places in the document."""

import re
from dataclasses import replace

import numpy as np

from relsift.core import Annotator, Corpus
from relsift.core.data.columns import Bools, Ints, strings
from relsift.core.data.tables import Sentences, Tokens
from relsift.plugins.annotators import english
from relsift.plugins.annotators.settings import TokenizerSettings
from relsift.plugins.annotators.spans import flags_at
from relsift.plugins.annotators.tokens.punkt import (
    learn_abbreviations,
    learn_starters,
    sentence_starts,
)
from relsift.plugins.annotators.tokens.words import Pieces, chunks_of, text_offsets, tokens_of
from relsift.plugins.shared.languages import is_english

SAMPLE = 1 << 20  # tokens, about, to learn from; by then the abbreviations in use have recurred
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")


class Tokenizer(Annotator):
    def __init__(self, settings: TokenizerSettings) -> None:
        self.settings = settings
        self.abbreviations = sorted(english.ABBREVIATIONS | set(settings.abbreviations))
        self.starters = sorted(english.STARTERS)

    def fit(self, corpus: Corpus, seed: int) -> None:
        if "tokens" in corpus.has:
            chunks = corpus.tokens.form[:SAMPLE].compact()
            opens = flags_at(corpus.offsets, len(chunks))
        else:
            texts = _texts(corpus)
            texts = texts[:: 1 + sum(map(len, texts)) // (6 * SAMPLE)]
            spans = chunks_of(texts)
            chunks, opens = spans.form, _opening(spans, text_offsets(texts))
        self.starters = sorted({*self.starters, *learn_starters(chunks, opens)})
        learned = learn_abbreviations(chunks, opens, set(self.starters))
        self.abbreviations = sorted({*self.abbreviations, *learned})

    def annotate(self, corpus: Corpus) -> Corpus:
        if "tokens" in corpus.has or corpus.sentences.text is None:
            return corpus
        texts = _texts(corpus)
        return _as_sentences(corpus, texts, *self.segment(texts))

    def segment(self, texts: list[str]) -> tuple[Pieces, Bools]:
        """The tokens of some texts, and whether each starts a sentence."""
        tokens = tokens_of(chunks_of(texts), set(self.abbreviations))
        # A blank line ends a sentence in any text.
        joined = "\n".join(texts)
        blank = [found.end() for found in _BLANK_LINE.finditer(joined)]
        opens = _opening(tokens, np.r_[text_offsets(texts), np.array(blank, np.int64)])
        ordinals = not is_english(self.settings.language)
        return tokens, sentence_starts(tokens, opens, set(self.starters), ordinals)


def _as_sentences(corpus: Corpus, texts: list[str], tokens: Pieces, starts: Bools) -> Corpus:
    bounds = np.append(np.flatnonzero(starts), len(tokens))
    length, start, end = np.diff(bounds), tokens.start[bounds[:-1]], tokens.end[bounds[1:] - 1]
    offsets, joined = text_offsets(texts), "\n".join(texts)
    passage = np.searchsorted(offsets, start, "right") - 1
    rows, inset = corpus.sentences[passage], start - offsets[passage]
    number = np.arange(len(passage)) - np.searchsorted(passage, passage) + 1
    sentences = Sentences(
        id=strings(map("{}.{}".format, rows.id.tolist(), number.tolist())),
        length=length,
        document=rows.document,
        source=rows.source,
        line=rows.line,
        labelled=rows.labelled,
        text=strings(joined[a:b] for a, b in zip(start.tolist(), end.tolist(), strict=True)),
        start_char=inset if rows.start_char is None else rows.start_char + inset,
    )
    base = np.repeat(start, length)
    first, last = ((edge - base).astype(np.int32) for edge in (tokens.start, tokens.end))
    return replace(
        corpus, sentences=sentences, tokens=Tokens(tokens.form, start_char=first, end_char=last)
    )


def _texts(corpus: Corpus) -> list[str]:
    return [] if corpus.sentences.text is None else list(corpus.sentences.text)


def _opening(spans: Pieces, offsets: Ints) -> Bools:
    """Whether each span is the first at or after one of the offsets."""
    return flags_at(np.searchsorted(spans.start, offsets), len(spans))
