"""What is known of English words: how common they are, their capitals, and which are alike."""

from collections.abc import Sequence
from functools import cache
from itertools import count, repeat
from pathlib import Path

import numpy as np

from relsift.core.data.columns import Floats, Ints


class EnglishWords:
    """Words in lower case, the commonest first. A last row stands for any other word."""

    def __init__(self, file: Path) -> None:
        with np.load(file) as stored:
            self.words: list[str] = stored["words"].tobytes().decode().split("\n")
            # From -4 for a word that is written in lower case to 4 for one that has a capital.
            self.capitalisation: Ints = np.append(stored["capitalisation"], np.int8(4))
            self.classes: Ints = np.pad(stored["classes"].T + 1, ((0, 1), (0, 0)))  # coarse to fine
            self.codes: Ints = np.pad(stored["codes"].T, ((0, 1), (0, 0)))
            self._centres: Floats = stored["centres"].astype(np.float32)
        self._rows = dict(zip(self.words, count()))

    def __len__(self) -> int:
        return len(self.words)

    def rank(self, word: str) -> int:
        """A word's row, whatever its case."""
        return self._rows.get(word.lower(), len(self.words))

    def ranks(self, words: Sequence[str]) -> Ints:
        """Each word's row."""
        rows = map(self._rows.get, map(str.lower, words), repeat(len(self)))
        return np.fromiter(rows, np.int64, len(words))

    def vectors(self, ranks: Ints) -> Floats:
        """[ranks, dimensions], of unit length, or zero for an unknown word."""
        parts = self._centres[np.arange(len(self._centres)), self.codes[ranks]]
        vectors = parts.reshape(len(ranks), self._centres[:, 0].size)
        unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit * (ranks < len(self))[:, None]


@cache
def english_vocabulary() -> EnglishWords:
    """The shipped vocabulary, loaded once."""
    return EnglishWords(Path(__file__).with_name("vocabulary.npz"))
