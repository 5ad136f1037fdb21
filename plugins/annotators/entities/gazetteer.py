"""Finding listed names among tokens, however either was cut up.

A string is hashed as a polynomial over its folded characters, with a mark after each word, and
without spaces and full stops. So hash(a b) = hash(a) * scale(b) + hash(b), and "A.J. Smith-Lee"
is found in the tokens `A. J. Smith - Lee`. A filter of the names' prefixes ends each search early.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import regex

from relsift.core import Corpus
from relsift.core.data.columns import Bools, Ints, Table, changes
from relsift.core.data.text import fold
from relsift.plugins.annotators.tokens.words import UNSPACED
from relsift.plugins.shared.compiled import kernel
from relsift.plugins.shared.hashing import GOLDEN, Hashes, bucket, code_points

MAX_NAME_TOKENS = 40
_WORD_END = np.uint64(0x110001)  # past the last character
_IGNORED, _LETTER, _ALONE = 0, 1, 2
_IN_A_WORD = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED}--[\p{{Katakana}}ー]]")


@dataclass(frozen=True, eq=False)
class Matches(Table):
    start: Ints  # rows of the token table, end exclusive
    end: Ints
    name: Ints  # the first of the listed names that is spelled so


class Gazetteer:
    def __init__(self, names: Sequence[str]) -> None:
        self._prefixes = np.zeros(1 << (32 * len(names)).bit_length(), bool)
        hashes, _ = _hashed(list(map(_folded, names)), self._prefixes)
        self._hashes, self._rows, row = np.unique(hashes, return_index=True, return_inverse=True)
        self.first_alike: Ints = self._rows[row]  # [names]: the first that is spelled as each is

    def find(self, corpus: Corpus) -> Matches:
        """Every occurrence, overlapping ones too, by start and then by end."""
        words = corpus.words
        hashes, scales = _hashed(words.names, np.zeros(1, bool))
        inputs = words.ids, corpus.offsets, hashes, scales, self._prefixes, self._hashes
        found = np.empty((len(words) // 2, 3), np.int64)
        if (count := _find(*inputs, found)) > len(found):
            found = np.empty((count, 3), np.int64)
            _find(*inputs, found)
        start, end, place = found[:count].T.copy()
        return Matches(start, end, self._rows[place])


def longest(matches: Matches) -> Matches:
    """From left to right, the longest that does not overlap one already chosen."""
    matches = matches[changes(matches.start[::-1])[::-1]]
    chosen = np.zeros(len(matches), bool)
    _choose(matches.start, matches.end, chosen)
    return matches[chosen]


def _folded(name: str) -> str:
    return fold(name) if name.replace(" ", "").isalpha() else " ".join(map(fold, name.split()))


def _hashed(texts: list[str], prefixes: Bools) -> tuple[Hashes, Hashes]:
    points, bounds = code_points(texts)
    seen = np.flatnonzero(np.bincount(points, minlength=1))
    roles = np.zeros(seen.max(initial=0) + 1, np.int8)
    roles[seen] = [_role(chr(point)) for point in seen.tolist()]
    hashes, scales = np.empty((2, len(texts)), np.uint64)
    _hash(points, roles[points], bounds, hashes, scales, prefixes)
    return hashes, scales


@cache
def _role(char: str) -> int:
    return (
        _IGNORED if char.isspace() or char == "." else _LETTER if _IN_A_WORD.match(char) else _ALONE
    )


@kernel
def _hash(
    points: Ints, roles: Ints, bounds: Ints, hashes: Hashes, scales: Hashes, prefixes: Bools
) -> None:
    """Also marks each prefix of whole words in `prefixes`."""
    for text in range(len(hashes)):
        value, scale, stop = np.uint64(0), np.uint64(1), bounds[text + 1]
        for i in range(bounds[text], stop):
            if roles[i] == _IGNORED:
                continue
            value, scale = value * GOLDEN + np.uint64(points[i]), scale * GOLDEN
            if roles[i] == _ALONE or i + 1 == stop or roles[i + 1] != _LETTER:
                value, scale = value * GOLDEN + _WORD_END, scale * GOLDEN
                prefixes[bucket(value, len(prefixes))] = True
        hashes[text], scales[text] = value, scale


@kernel
def _find(
    words: Ints,
    offsets: Ints,
    hashes: Hashes,
    scales: Hashes,
    prefixes: Bools,
    names: Hashes,
    found: Ints,
) -> int:
    """Counts the matches, and writes those that fit: start, end, place in the sorted `names`."""
    count = 0
    for sentence in range(len(offsets) - 1):
        for start in range(offsets[sentence], offsets[sentence + 1]):
            value = np.uint64(0)
            for last in range(start, min(start + MAX_NAME_TOKENS, offsets[sentence + 1])):
                word = words[last]
                value = value * scales[word] + hashes[word]
                if not value or not prefixes[bucket(value, len(prefixes))]:
                    break
                low, high = 0, len(names)
                while low < high:
                    middle = (low + high) // 2
                    low, high = (middle + 1, high) if names[middle] < value else (low, middle)
                if hashes[word] and low < len(names) and names[low] == value:
                    if count < len(found):
                        found[count, 0], found[count, 1], found[count, 2] = start, last + 1, low
                    count += 1
    return count


@kernel
def _choose(start: Ints, end: Ints, chosen: Bools) -> None:
    reached = 0
    for match in range(len(start)):
        if start[match] >= reached:
            chosen[match], reached = True, end[match]
