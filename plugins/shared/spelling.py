"""What a word's spelling says, hashed once for each entry of a vocabulary."""

import numpy as np

from relsift.core.data.columns import Ints
from relsift.core.data.text import fold
from relsift.plugins.shared.compiled import kernel
from relsift.plugins.shared.hashing import Hashes, code_points, mix

WORD, SHAPE, SUFFIX, CASED_WORD, LENGTH = 0, 1, 2, 3, 4
_SUFFIXES, _PREFIXES = 5, 4  # the longest of each
AFFIXES = 5  # the first column of those
TRAITS = AFFIXES + _SUFFIXES + _PREFIXES

_OPENING_QUOTES = dict.fromkeys("`‘", '"')  # Web text, from which taggers learn, seldom has these.


def traits(names: list[str]) -> Hashes:
    """[names + 1, TRAITS]. The last row is that of the empty word, beyond a sentence's ends."""
    folded = [fold(_OPENING_QUOTES.get(name, name)) for name in names]
    # Only letters have case to keep: the shape of "-LRB-" is that of "(".
    written = [
        a.replace("’", "'") if b.islower() else b for a, b in zip(names, folded, strict=True)
    ]
    letters, bounds = code_points([*folded, ""])
    cased, cased_bounds = code_points([*written, ""])
    used = np.flatnonzero(np.bincount(cased, minlength=1))
    kinds = np.zeros(used.max(initial=0) + 1, np.int32)
    kinds[used] = [ord(_kind(chr(point))) for point in used.tolist()]
    found = np.zeros((len(names) + 1, TRAITS), np.uint64)
    _hash_traits(letters, bounds, kinds[cased], cased_bounds, found)
    return found


def _kind(letter: str) -> str:
    if letter.isupper():
        return "X"
    return "x" if letter.isalpha() else "0" if letter.isdigit() else letter


@kernel
def _hash_traits(letters: Ints, bounds: Ints, kinds: Ints, kind_bounds: Ints, out: Hashes) -> None:
    """A shape is the kinds of a word's letters without repeats: "Xx-0" for "Covid-19"."""
    for word in range(len(out)):
        start, length = bounds[word], bounds[word + 1] - bounds[word]
        forward = backward = shape = np.uint64(0)
        for i in range(max(length, _SUFFIXES)):
            if i < length:
                first, last = letters[start + i], letters[start + length - 1 - i]
                forward = mix(forward, 48 if 48 <= first <= 57 else first)  # Digits are alike.
                backward = mix(backward, 48 if 48 <= last <= 57 else last)
            if i < _SUFFIXES:
                out[word, AFFIXES + i] = backward
            if i < _PREFIXES:
                out[word, AFFIXES + _SUFFIXES + i] = forward
        for i in range(kind_bounds[word], kind_bounds[word + 1]):
            if i == kind_bounds[word] or kinds[i] != kinds[i - 1]:
                shape = mix(shape, kinds[i])
        out[word, WORD] = forward
        out[word, SHAPE] = shape
        out[word, SUFFIX] = mix(shape, out[word, AFFIXES + 1])
        out[word, CASED_WORD] = mix(shape, forward)
        out[word, LENGTH] = mix(shape, min(length, 8))
