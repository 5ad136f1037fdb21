"""Where word classes come from: shipped for English, and else induced from the text.

A class is named by its commonest words, chosen so that no smaller class holds them all. So its
name alone finds it again, though a stored model never relies on that: it lists the words.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain

import numpy as np

from relsift.core import Corpus, Symbols
from relsift.core.data.columns import Floats, Ints
from relsift.core.data.text import fold
from relsift.core.model.classes import CLASS_WORD, class_name, naming_words
from relsift.plugins.shared.english.vocabulary import english_vocabulary
from relsift.plugins.shared.languages import is_english
from relsift.plugins.shared.lexicon import look_up
from relsift.plugins.shared.word_classes import MAX_WORDS, MIN_COUNT, induce_lexicon

ENGLISH_WORDS = 60_000  # the commonest; rarer ones gained nothing on dev
INDUCED = 64  # classes
MOST_WORDS = 1000  # of a class, which must fit a spreadsheet's cell
NAMING_WORDS = 3
NEIGHBOURS = 12  # of a word that stands for those like it


class Partitions:
    """Some words, divided into classes at each of several levels."""

    def __init__(self, words: Sequence[str], levels: Iterable[Ints]) -> None:
        """The words come commonest first, and each level has a class number for each."""
        self.levels: list[dict[str, list[str]]] = []  # from a word to the words of its class
        for numbers in levels:
            members: dict[int, list[str]] = defaultdict(list)
            for word, number in zip(words, numbers.tolist(), strict=True):
                members[number].append(word)
            kept = [group[:MOST_WORDS] for group in members.values()]
            self.levels.append({word: group for group in kept for word in group})

    def smallest(self, words: Sequence[str]) -> list[str] | None:
        """The smallest class that holds all these words."""
        groups = [(level, level[words[0]]) for level in self.levels if words[0] in level]
        whole = (group for level, group in groups if all(level.get(w) is group for w in words))
        return min(whole, key=len, default=None)

    def named(self, corpus: Corpus) -> tuple[dict[str, list[str]], list[dict[str, str]]]:
        """The classes that have several of a corpus's words; and for each level, each word's."""
        common = [word for word, _ in corpus.words.counter().most_common()]
        classes, class_of = {}, []
        for level in self.levels:
            seen: dict[str, list[str]] = defaultdict(list)
            for word in filter(level.__contains__, common):
                seen[level[word][0]].append(word)
            class_of.append(names := dict[str, str]())
            for first, words in seen.items():
                if len(words) > 1 and (name := self._name(level[first], words)):
                    classes[name] = level[first]
                    names |= dict.fromkeys(words, name)
        return classes, class_of

    def _name(self, members: list[str], common: list[str]) -> str:
        """Empty if another level has the very same class."""
        chosen = common[:NAMING_WORDS]
        while (rival := self.smallest(chosen)) is not members:
            inside = set(rival or ())
            outside = next((word for word in chain(common, members) if word not in inside), None)
            if outside is None:
                return ""
            # A word that tells it from the smaller class takes the last place, or a further one.
            shorter = [*chosen[: NAMING_WORDS - 1], outside]
            chosen = shorter if self.smallest(shorter) is members else [*chosen, outside]
        return class_name(chosen)


def partitions(corpus: Corpus, language: str) -> Partitions:
    """The classes for a corpus."""
    if is_english(language):
        return _english()
    counted = corpus.words.counter().most_common(MAX_WORDS)
    words = [word for word, count in counted if count >= MIN_COUNT and CLASS_WORD.fullmatch(word)]
    if not words:
        return Partitions([], [])
    lexicon = induce_lexicon(corpus.words, corpus.offsets, INDUCED, seed=0)
    return Partitions(words, [look_up(lexicon, Symbols.of(words)).ids])


def words_like(name: str, corpus: Corpus, language: str) -> list[str]:
    """What a class's name stands for where no model lists its words."""
    words = naming_words(name)
    if is_english(language):
        return (len(words) > 1 and _english().smallest(words)) or neighbours(words)
    induced = partitions(corpus, language)
    return [*dict.fromkeys(chain.from_iterable(induced.smallest([w]) or [w] for w in words))]


def is_shipped(name: str, words: Sequence[str]) -> bool:
    """Whether a class has just the words that its name finds among the shipped ones."""
    return _english().smallest(naming_words(name)) == list(words)


def neighbours(words: Sequence[str]) -> list[str]:
    """Some words, and the English words that are nearest to each."""
    common = english_vocabulary().commonest(ENGLISH_WORDS)
    cosines = english_vectors(words) @ english_vectors(common).T
    nearest = (np.argsort(-row, kind="stable")[:NEIGHBOURS] for row in cosines if row.any())
    return [*dict.fromkeys([*words, *(fold(common[row]) for row in chain.from_iterable(nearest))])]


def english_vectors(words: Sequence[str]) -> Floats:
    """[words, dimensions], of unit length, or zero for an unknown word."""
    vocabulary = english_vocabulary()
    ranks = vocabulary.ranks(words)
    vectors = vocabulary.vectors(ranks) - _commonness()
    unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return unit * (ranks < len(vocabulary))[:, None]


@cache
def _commonness() -> Floats:
    """The mean vector of common words, which would else all resemble each other."""
    mean: Floats = english_vocabulary().vectors(np.arange(5000)).mean(axis=0)
    return mean


@cache
def _english() -> Partitions:
    vocabulary = english_vocabulary()
    words = list(map(fold, vocabulary.commonest(ENGLISH_WORDS)))
    return Partitions(words, vocabulary.classes[:ENGLISH_WORDS].T)
