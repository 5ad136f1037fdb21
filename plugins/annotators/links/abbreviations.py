"""Abbreviations that a document defines, as in "valproic acid (VPA)" (Schwartz and Hearst 2003)."""

import re
from collections.abc import Iterator

import numpy as np

from relsift.core import Corpus

MOST_LETTERS = 10


def abbreviates(short: str, long: str) -> bool:
    """Whether the letters of one are in the other, in order, and the two start alike.

    >>> abbreviates("VPA", "valproic acid"), abbreviates("AP", "valproic acid")
    (True, False)
    """
    letters, rest = [char for char in short.lower() if char.isalpha()], long.lower()
    starts = [0, *(found.end() for found in re.finditer(r"[ \d,-]+", rest))]
    if len(letters) < 2 or len(short) >= len(long):
        return False
    remaining = (iter(rest[start:]) for start in starts[:2] if rest.startswith(letters[0], start))
    return any(all(letter in text for letter in letters) for text in remaining)


def initials(name: str) -> str:
    """The acronym of a name: WHO for "World Health Organization"."""
    return "".join([word[0] for word in name.split() if word[0].isupper()])


def defined(corpus: Corpus) -> Iterator[tuple[int, int]]:
    """Each mention that is followed by its abbreviation in brackets, and the token of that."""
    mentions, forms = corpus.mentions, corpus.tokens.form
    after = corpus.offsets[mentions.sentence] + mentions.end
    opens = np.append(corpus.words.among({"("}), False)
    closes = np.append(corpus.words.among({")", ",", ";"}), [False] * 3)
    within = after + 2 < corpus.offsets[mentions.sentence + 1]
    for mention in np.flatnonzero(within & opens[after] & closes[after + 2]).tolist():
        token = int(after[mention]) + 1
        first = token - 1 - int(mentions.end[mention] - mentions.start[mention])
        short, long = forms.at(token), " ".join(forms[first : token - 1].tolist())
        if len(short) <= MOST_LETTERS and not short.islower() and abbreviates(short, long):
            yield mention, token
