"""What is known of English words: how common they are, their capitals, and which are alike."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from relsift.core.data.columns import Floats, Ints
from relsift.plugins.shared.compiled import kernel
from relsift.plugins.shared.hashing import Hashes, code_points, mix

_ROW_BITS = np.uint64(19)


class EnglishWords:
    """Words in lower case, the commonest first. A last row stands for any other word."""

    def __init__(self, file: Path) -> None:
        with np.load(file) as stored:
            self._text: str = stored["words"].tobytes().decode()
            # From -4 for a word that is written in lower case to 4 for one that has a capital.
            self.capitalisation: Ints = np.append(stored["capitalisation"], np.int8(4))
            self.classes: Ints = np.pad(stored["classes"].T + 1, ((0, 1), (0, 0)))  # coarse to fine
            self.codes: Ints = np.pad(stored["codes"].T, ((0, 1), (0, 0)))
            self._centres: Floats = stored["centres"].astype(np.float32)
        self._commonest: dict[int, list[str]] = {}
        # A dictionary of so many words would take longer to fill than a short text takes to read.
        letters, _ = code_points([self._text])
        ends = np.append(np.flatnonzero(letters == ord("\n")), len(letters))
        keys = _keys(letters, np.append(0, ends[:-1] + 1), ends)
        self._table = np.sort(keys | np.arange(len(keys), dtype=np.uint64))

    def __len__(self) -> int:
        return len(self._table)

    def commonest(self, count: int) -> list[str]:
        """So many of the first words."""
        if count not in self._commonest:
            self._commonest[count] = self._text.split("\n", count)[:count]
        return self._commonest[count]

    def rank(self, word: str) -> int:
        """A word's row, whatever its case."""
        return int(self.ranks([word])[0])

    def ranks(self, words: Sequence[str]) -> Ints:
        """Each word's row."""
        letters, bounds = code_points(list(map(str.lower, words)))
        keys = _keys(letters, bounds[:-1], bounds[1:])
        rows = self._table.take(self._table.searchsorted(keys), mode="clip") ^ keys
        return np.where(rows >> _ROW_BITS, len(self), rows.view(np.int64))

    def vectors(self, ranks: Ints) -> Floats:
        """[ranks, dimensions], of unit length, or zero for an unknown word."""
        parts = self._centres[np.arange(len(self._centres)), self.codes[ranks]]
        vectors = parts.reshape(len(ranks), self._centres[:, 0].size)
        unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit * (ranks < len(self))[:, None]


def _keys(letters: Ints, start: Ints, end: Ints) -> Hashes:
    """The hashes of some spans, with room for a row in their low bits."""
    keys = np.empty(len(start), np.uint64)
    _hash(letters, start, end, keys)
    return keys >> _ROW_BITS << _ROW_BITS


@kernel
def _hash(letters: Ints, start: Ints, end: Ints, keys: Hashes) -> None:
    for word in range(len(keys)):
        keys[word] = 0
        for at in range(start[word], end[word]):
            keys[word] = mix(keys[word], letters[at])


@cache
def english_vocabulary() -> EnglishWords:
    """The shipped vocabulary, loaded once."""
    return EnglishWords(Path(__file__).with_name("vocabulary.npz"))
