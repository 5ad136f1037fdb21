"""Which words would give away a listed name."""

import re
from collections.abc import Iterable

from relsift.core.data.text import fold
from relsift.plugins.shared.english.vocabulary import english_vocabulary
from relsift.plugins.shared.names import name_key

_WORD = re.compile(r"[^\W_]+")
_SYNTAX = re.compile(r"\$[12](:[^\s\[]+)?|<[^\s>]+>|\{[^\s}]+\}|\\[stnre]")
_FUNCTION_WORDS = 150  # of the commonest, which stay even if a band or a film is called so
_ORDINARY = 20_000  # words of English that are no name if they are mostly in lower case
_LEAST_STEM = 4  # letters, from which the start or end of a word can give it away
_MOST_LETTERS = 64  # of one word of a name
_LONGEST = 8  # words of a name that are looked for together


class PrivateWords:
    """A listed name is private, and so is each of its words that is not an ordinary one.

    "University" and "of" say nothing of the University of Tartu, and "Tartu" does.
    """

    def __init__(self, names: Iterable[str], keys: Iterable[str] = ()) -> None:
        """`keys` are further names, which may have lost their spaces."""
        names = set(names)
        self._english = english_vocabulary()
        self._keys = {_key(name) for name in names} - {""}
        words = {word for name in names for word in _WORD.findall(name)}
        for key in set(map(_key, keys)) - self._keys:
            self._keys.add(key)
            cuts = range(_LEAST_STEM, min(len(key), _MOST_LETTERS)) if key.isalpha() else ()
            words.update(part for cut in cuts for part in (key[:cut], key[-cut:]))
        # As "de" in "Rio de Janeiro", in any language.
        cased = (name for name in names if name[:1].isupper())
        inner = (word for name in cased for word in _WORD.findall(name)[1:-1])
        particles = {word for word in inner if word.islower() and len(word) <= 3}
        self._words = {
            word
            for word in set(map(fold, words)) - particles
            if len(word) > 1 and not self.is_ordinary(word)
        }

    def __call__(self, text: str) -> bool:
        """Whether some text holds a name, or a private word."""
        words = _WORD.findall(fold(text))
        if not self._words.isdisjoint(words):
            return True
        runs = (
            "".join(words[start:end])
            for start in range(len(words))
            for end in range(start + 1, min(start + _LONGEST, len(words)) + 1)
        )
        return any(
            run in self._keys and len(run) > 1 and self._english.rank(run) >= _FUNCTION_WORDS
            for run in runs
        )

    def in_pattern(self, pattern: str) -> bool:
        """The same for a pattern's own words, and for a stem that only a private word has."""
        plain = _SYNTAX.sub(" ", pattern)
        stems = (fold(stem) for stem in re.findall(r"(?<=~)\w+|\w+(?=~)", plain))
        return self(plain) or any(map(self._gives_away, stems))

    def is_ordinary(self, word: str) -> bool:
        """Whether it is a common English word, and mostly no name."""
        rank = self._english.rank(word)
        lower = rank < _ORDINARY and self._english.capitalisation[rank] <= 0
        return word.isalpha() and (lower or rank < _FUNCTION_WORDS)

    def _gives_away(self, stem: str) -> bool:
        if len(stem) < _LEAST_STEM:
            return False
        # An ending that many names share, such as "~mycin", is a pattern of the language.
        owners = sum(stem in word for word in self._words)
        common = (word for word in self._english.commonest(_ORDINARY) if stem in word)
        return 0 < owners < 3 and not any(map(self.is_ordinary, common))


def _key(name: str) -> str:
    return "".join(_WORD.findall(name_key(name)))
