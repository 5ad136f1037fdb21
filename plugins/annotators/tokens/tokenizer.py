"""From passages of text to sentences of tokens, which keep their places in the document."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path

import numpy as np

from relsift.core import Annotator, Corpus, Symbols
from relsift.core.data.columns import Bools, Ints, changes, strings
from relsift.core.data.tables import Sentences, Tokens
from relsift.plugins.annotators import english
from relsift.plugins.annotators.settings import TokenizerSettings
from relsift.plugins.annotators.spans import flags_at
from relsift.plugins.annotators.tokens import clauses
from relsift.plugins.annotators.tokens.punkt import (
    learn_abbreviations,
    learn_starters,
    sentence_starts,
)
from relsift.plugins.annotators.tokens.words import (
    Pieces,
    chunks_of,
    split,
    text_offsets,
    tokens_of,
)
from relsift.plugins.shared.languages import is_english
from relsift.plugins.shared.normal_form import normal_form
from relsift.plugins.shared.tables import read_facts, read_names

SAMPLE = 1 << 20  # tokens, about, to learn from; by then the abbreviations in use have recurred
_APART = "\x1e"  # stands between texts: a space, but no line end over which a word could go on
_INNER_STOP = re.compile(r"(?=(?<!\S)(\S+[.!?] \w+))")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")


class Tokenizer(Annotator):
    def __init__(self, settings: TokenizerSettings) -> None:
        self.settings = settings
        self.abbreviations = sorted(english.ABBREVIATIONS | set(settings.abbreviations))
        self.starters = sorted(english.STARTERS)
        self.joins: list[str] = []  # the words around a stop in a listed name: "Yahoo! Japan"

    def __getstate__(self) -> dict[str, object]:
        """The table of names is read first, as another machine may not have the file."""
        kept = {name: value for name, value in vars(self).items() if name != "_words"}
        return kept | {"_joins": self._joins}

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
        self._joins = _joins_in(self.settings.facts, self.settings.names)
        self.joins = sorted(self._joins)
        vars(self).pop("_words", None)

    def annotate(self, corpus: Corpus) -> Corpus:
        if "tokens" in corpus.has or corpus.sentences.text is None:
            return corpus
        texts = _texts(corpus)
        return _as_sentences(corpus, texts, *self._segment(texts))

    def forget(self, is_private: Callable[[str], bool]) -> list[str]:
        self.joins = []
        self.abbreviations, self.starters = (
            [word for word in words if word in shipped or not is_private(word)]
            for words, shipped in (
                (self.abbreviations, english.ABBREVIATIONS),
                (self.starters, english.STARTERS),
            )
        )
        own = {*self.abbreviations, *self.starters} - english.ABBREVIATIONS - english.STARTERS
        return [f"{len(own):,} abbreviations and first words of sentences"] if own else []

    def _segment(self, texts: list[str]) -> tuple[Pieces, Bools]:
        """The tokens of some texts, and whether each starts a sentence."""
        joined, in_english = _APART.join(texts), is_english(self.settings.language)
        normal, (split_chunk, starters) = normal_form(joined, in_english), self._words
        tokens = tokens_of(chunks_of([normal.text]), split_chunk)
        tokens = Pieces(tokens.form, *normal.original(tokens.start, tokens.end))
        # A blank line ends a sentence in any text.
        blank = [found.end() for found in _BLANK_LINE.finditer(joined)]
        opens = _opening(tokens, np.append(text_offsets(texts), np.array(blank, np.int64)))
        starts = sentence_starts(tokens, opens, starters, ordinals=not in_english)
        _end_clauses(tokens.form, starts, in_english)
        self._keep_names_whole(tokens.form, starts, opens)
        return tokens, starts

    def _keep_names_whole(self, forms: Symbols, starts: Bools, opens: Bools) -> None:
        if joins := self._joins:
            following = {join.rpartition(" ")[2] for join in joins}
            for token in np.flatnonzero(starts & ~opens & forms.among(following)):
                mark, word = forms.at(token - 1), forms.at(token)
                before = mark if len(mark) > 1 else forms.at(token - 2) + mark
                starts[token] = f"{before} {word}" not in joins

    @cached_property
    def _words(self) -> tuple[Callable[[str], list[str]], set[str]]:
        """What splits a chunk, of which most were in earlier batches too; and the starters."""
        cut = partial(split, abbreviations=set(self.abbreviations))
        return lru_cache(maxsize=1 << 16)(cut), set(self.starters)

    @cached_property
    def _joins(self) -> set[str]:
        return {*self.joins, *_joins_in(None, self.settings.names)}


def _joins_in(facts: Path | None, names: Path | None) -> set[str]:
    spellings = [name.spelling for name in read_names(names)] if names else []
    spellings += (f"{fact.head}\n{fact.tail}" for fact in (read_facts(facts) if facts else ()))
    return set(_INNER_STOP.findall("\n".join(spellings)))


def _end_clauses(forms: Symbols, starts: Bools, in_english: bool) -> None:
    """Start a sentence after each abbreviation that stands between two clauses."""
    capital = forms.test_shape(lambda form: form[0].isupper())
    doubtful = forms.test_shape(lambda form: form[-1] == ".")[:-1] & capital[1:] & ~starts[1:]
    doubtful[doubtful] = forms[:-1][doubtful].compact().test(clauses.may_end_sentence)
    for token in np.flatnonzero(doubtful) + 1:
        first, last = max(token - clauses.REACH, 0), token + clauses.REACH
        first += np.flatnonzero(starts[first:token]).max(initial=0)
        last = token + np.flatnonzero(starts[token:last]).min(initial=clauses.REACH)
        sides = forms[first:token].tolist(), forms[token:last].tolist()
        starts[token] = clauses.ends_sentence(*sides, in_english)


def _as_sentences(corpus: Corpus, texts: list[str], tokens: Pieces, starts: Bools) -> Corpus:
    bounds = np.append(np.flatnonzero(starts), len(tokens))
    length, start, end = np.diff(bounds), tokens.start[bounds[:-1]], tokens.end[bounds[1:] - 1]
    offsets, joined = text_offsets(texts), "\n".join(texts)
    passage = np.searchsorted(offsets, start, "right") - 1
    rows, inset = corpus.sentences[passage], start - offsets[passage]
    given = corpus.sentences  # The passages of one record have one id, and are counted through.
    owner = np.cumsum(changes(given.document) | changes(given.id))[passage]
    number = np.arange(len(owner)) - np.searchsorted(owner, owner) + 1
    page = rows.page
    if page is not None:
        turns = np.array([found.start() for found in re.finditer("\f", joined)], np.int64)
        page = (
            page + (page > 0) * np.diff(np.searchsorted(turns, [offsets[passage], start]).T)[:, 0]
        )
        joined = joined.replace("\f", " ")
    sentences = Sentences(
        id=strings(map("{}.{}".format, rows.id.tolist(), number.tolist())),
        length=length,
        document=rows.document,
        source=rows.source,
        line=rows.line,
        labelled=rows.labelled,
        text=strings(joined[a:b] for a, b in zip(start.tolist(), end.tolist(), strict=True)),
        start_char=inset if rows.start_char is None else rows.start_char + inset,
        file=rows.file,
        row=rows.row,
        page=page,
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
