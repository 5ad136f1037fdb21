"""Where sentences end, after Punkt (Kiss and Strunk 2006), which learns from the text itself.

NLTK's trainer does the same a token at a time, which would add about a quarter to a run.
"""

import math
from collections import Counter
from collections.abc import Set
from enum import IntEnum

import numpy as np
import regex

from relsift.core import Symbols
from relsift.core.data.columns import Bools, Ints, rolled
from relsift.plugins.annotators.tokens.words import Pieces

_LEAST_SCORE = 0.3  # Kiss and Strunk's
_DOTTED = regex.compile(r"\W*+(\p{L}[\p{L}\p{M}.]{0,11}?)(\.?)([^\w.]*)")


class Cue(IntEnum):
    """What a token says about an end of sentence beside it."""

    OTHER, CAPITAL, STARTER, LOWER, COMMA, STOP, ABBREVIATION, CLOSER, QUOTE, ORDINAL = range(10)


_MARKS = regex.compile(
    r"""(?P<ABBREVIATION> \.\.+ | … | \p{L}.*\. ) | (?P<STOP> \p{Sentence_Terminal}+ )
    | (?P<COMMA> [,;:、，] ) | (?P<CLOSER> \p{Pe} | -R.B- | '' | ” )
    | (?P<QUOTE> ["'\p{Pi}\p{Pf}] ) | (?P<ORDINAL> \d\d? )""",
    regex.VERBOSE,
)


def learn_starters(chunks: Symbols, opens: Bools) -> set[str]:
    """Words that mostly have a capital just where a sentence may start. `opens`: it surely does."""
    seen = chunks.counter()
    after_stop = rolled(chunks.test(lambda chunk: chunk[-1:] in ".!?"), 1)
    return {
        word
        for word, count in chunks[opens | after_stop].counter().items()
        if word.istitle() and word.isalpha() and seen[word] < min(1.25 * count, seen[word.lower()])
    }


def learn_abbreviations(chunks: Symbols, opens: Bools, starters: Set[str]) -> set[str]:
    """Short words that hardly occur without a full stop, and after which sentences go on.

    The score is Punkt's: the log likelihood ratio of p(stop | word) = 0.99 against the overall
    p(stop), less for each letter and for each time that the word has no stop. Punkt takes a short
    name that only ever ends sentences for an abbreviation, so what follows is looked at too.
    """
    seen = chunks.counter()
    before_lower = chunks[rolled(chunks.test(str.islower) & ~opens, -1)].counter()
    before_start = chunks[rolled(chunks.among(starters) | opens, -1)].counter()
    stopped, bare, going_on, ending = (Counter[str]() for _ in range(4))
    for chunk, count in seen.items():
        if found := _DOTTED.fullmatch(chunk):
            word, stop, after = found.groups()
            (stopped if stop else bare)[word] += count
            if stop:
                going_on[word] += count if after == "," else before_lower[chunk]
                ending[word] += before_start[chunk]
    overall = min(0.5, sum(n for chunk, n in seen.items() if "." in chunk) / max(len(chunks), 1))

    def is_abbreviation(word: str) -> bool:
        stops, others, letters = stopped[word], bare[word], len(word.replace(".", ""))
        ratio = 2 * (stops * math.log(0.99 / overall) + others * math.log(0.01 / (1 - overall)))
        score = ratio * math.exp(-letters) * (word.count(".") + 1) * letters**-others
        inner = 4 * going_on[word] >= stops or (stops >= 4 and 10 * ending[word] <= stops)
        return score >= _LEAST_SCORE and stops > 1 and inner

    return {f"{word}." for word in stopped if is_abbreviation(word)}


def sentence_starts(tokens: Pieces, opens: Bools, starters: Set[str], ordinals: bool) -> Bools:
    """Whether each token starts a sentence, given those that open a passage.

    Closing marks after a stop stay with it. After an abbreviation, or an ordinal such as the
    German "3.", it takes one of the `starters` to start a sentence.
    """
    kind = _kinds(tokens.form, starters)
    stop = np.flatnonzero((kind[:-1] == Cue.STOP) | (kind[:-1] == Cue.ABBREVIATION))
    if not len(stop):
        return opens.copy()
    passage = np.cumsum(opens, dtype=np.int32)
    touches = tokens.start == rolled(tokens.end, 1)
    closes = ((kind == Cue.CLOSER) & ~opens) | ((kind == Cue.QUOTE) & touches)
    others = np.append(np.flatnonzero(~closes), len(kind))
    after = others[np.searchsorted(others, stop, "right")]
    stop, after = stop[after < len(kind)], after[after < len(kind)]

    doubtful = kind[stop] == Cue.ABBREVIATION
    if ordinals:
        doubtful |= (kind[stop - 1] == Cue.ORDINAL) & touches[stop]
    cased = np.zeros(len(kind) + 1, bool)
    cased[passage[(kind == Cue.CAPITAL) | (kind == Cue.STARTER)]] = True
    goes_on = (kind[after] == Cue.COMMA) | (kind[after] == Cue.STOP)
    goes_on |= (kind[after] == Cue.LOWER) & cased[passage[after]]
    starts = opens.copy()
    starts[after[np.where(doubtful, kind[after] == Cue.STARTER, ~goes_on)]] = True
    return starts


def _kinds(forms: Symbols, starters: Set[str]) -> Ints:
    kinds, is_word = np.zeros(len(forms), np.int8), forms.test_shape(str.isalpha)
    kinds[forms.test_shape(str.islower)] = Cue.LOWER
    kinds[forms.test_shape(lambda form: form[0].isupper())] = Cue.CAPITAL
    rest = forms[~is_word].compact()
    kinds[~is_word] = np.array(list(map(_kind, rest.names)), np.int8)[rest.ids]
    kinds[(kinds == Cue.CAPITAL) & forms.among(starters)] = Cue.STARTER
    return kinds


def _kind(form: str) -> Cue:
    """Of a token that is not all letters."""
    if found := _MARKS.fullmatch(form):
        return Cue[found.lastgroup]
    return Cue.CAPITAL if form[0].isupper() else Cue.OTHER
