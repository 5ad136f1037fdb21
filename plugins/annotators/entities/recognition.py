"""The recogniser's names in a corpus, and how they share it with the listed ones."""

import re
from dataclasses import replace
from itertools import compress

import numpy as np

from relsift.core import UNTYPED, Corpus, Symbols
from relsift.core.data.columns import Bools
from relsift.core.data.entity_types import broad_type
from relsift.plugins.annotators import english
from relsift.plugins.annotators.entities.capitals import Capitals
from relsift.plugins.annotators.entities.recogniser import VALUE_TYPES, Recogniser
from relsift.plugins.annotators.spans import NamedSpans, count_within, covered
from relsift.plugins.shared.english.vocabulary import english_vocabulary

_WORD, _LATIN = re.compile(r"[^\W_]"), re.compile(r"[\dA-Za-zÀ-ž]")
_OPENERS = english.word_set("He She It They His Her Its Their We Was Is Did Does Has Were Are")
_NO_NAMES = english.TITLES | english.DAYS


def recognised(
    recogniser: Recogniser, corpus: Corpus, capitals: Capitals, in_english: bool
) -> NamedSpans:
    """The names that a recogniser finds, but for headings and bare titles."""
    start, end, types = recogniser.find(_in_usual_case(corpus, capitals) if in_english else corpus)
    wordy = corpus.tokens.form.test_shape(_WORD.search) & ~corpus.tokens.form.among(_NO_NAMES)
    wordy &= ~capitals.headings & (in_english | ~capitals.uniform)
    if in_english:  # "Was Ada born here?" and "She left" have a capital for their place alone.
        opener = corpus.tokens.form.among(_OPENERS) & capitals.initial
        start = start + opener[start]
    kept = count_within(wordy, start, end) > 0
    found = NamedSpans.spelled(corpus, start[kept], end[kept], types[kept])
    return _by_script(found, corpus, capitals) if in_english else found


def within_longer_names(listed: NamedSpans, found: NamedSpans, capitals: Capitals) -> Bools:
    """Which listed names are only a part of a recognised one: France in "Air France"."""
    if not (len(found) and len(listed)):
        return np.zeros(len(listed), bool)
    around = found[np.searchsorted(found.start, listed.start, "right") - 1]
    inside = (around.start <= listed.start) & (listed.end <= around.end)
    further = capitals.capital & ~covered(listed.start, listed.end, len(capitals.capital))
    further &= ~capitals.form.among(english.TITLES)
    longer = inside & (count_within(further, around.start, around.end) > 0)
    if not longer.any():
        return longer
    types = Symbols.concat([listed.type, around.type]).map(broad_type)
    alike = np.equal(*np.split(types.ids, 2)) | (listed.type.encode([UNTYPED]) == 0)
    # A name of several words, with more of its own kind around it, is still that name.
    whole = alike & (listed.end - listed.start > 1)
    parts: Bools = longer & ~whole
    return parts


def types_as_found(spans: NamedSpans, found: NamedSpans, capitals: Capitals) -> Symbols | None:
    """The types of some spans, if the recogniser found each just so and need not be asked again."""
    if not len(found) or capitals.uniform.any():
        return None
    row = found.start.searchsorted(spans.start, "right") - 1
    same = (found.start[row] == spans.start) & (found.end[row] == spans.end)
    same &= ~(capitals.initial & capitals.form.among(_OPENERS))[spans.start - 1]
    types = found.type[row]
    named = types.test(lambda name: name != UNTYPED and broad_type(name) not in VALUE_TYPES)
    return types if (same & named).all() else None


def _by_script(found: NamedSpans, corpus: Corpus, capitals: Capitals) -> NamedSpans:
    """Within English, another script only repeats a name. A sentence in one has its capitals."""
    forms, starts, ends = corpus.tokens.form, corpus.offsets[:-1], corpus.offsets[1:]
    other = forms.test_shape(lambda form: _WORD.search(form) and not _LATIN.search(form))
    if not other.any():
        return found
    latin = forms.test_shape(_LATIN.search)
    foreign = count_within(other, starts, ends) > count_within(latin, starts, ends)
    foreign = np.repeat(foreign, corpus.sentences.length)
    found = found[count_within(latin & ~foreign, found.start, found.end) > 0]
    if not (foreign & capitals.capital).any():
        return found
    start, end = capitals.runs(~foreign)
    runs = NamedSpans.spelled(corpus, start, end, Symbols.repeat(UNTYPED, len(start)))
    both = NamedSpans.concat([found, runs])
    return both[np.argsort(both.start)]


def _in_usual_case(corpus: Corpus, capitals: Capitals) -> Corpus:
    """With the words of headlines and of sentences in capitals as they are mostly written."""
    if not capitals.uniform.any():
        return corpus
    forms, words = corpus.tokens.form, english_vocabulary()

    some = forms[capitals.uniform].compact()
    lower = set(compress(some.names, words.capitalisation[words.ranks(some.names)] <= 0))

    def usual(form: str) -> str:
        return form.lower() if form in lower else form if len(form) <= 3 else form.title()

    both = Symbols.concat([forms, some.map(usual)])
    ids = both.ids[: len(forms)].copy()
    ids[capitals.uniform] = both.ids[len(forms) :]
    return replace(corpus, tokens=replace(corpus.tokens, form=Symbols(ids, both.names)))
