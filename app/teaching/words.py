"""The words that may state what a phrase's own words state: by stem, by family and by class."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from relsift.core import Corpus
from relsift.core.data.columns import Floats
from relsift.plugins.annotators.english import word_set
from relsift.plugins.patterns.syntax import literal
from relsift.plugins.shared.english.vocabulary import english_vocabulary
from relsift.plugins.shared.languages import code_of, is_english

PREPOSITIONS = word_set("""
    about after against as at before between by during for from in into near of off on onto out over
    through to under up upon with within""")
AUXILIARIES = word_set("am are be been being did do does had has have is was were will")
_FUNCTION_WORDS = PREPOSITIONS | AUXILIARIES
_FUNCTION_WORDS |= word_set("'s a also an and her his it its one or that the their which who")

COMMON = 30_000  # English words that are searched, besides those of the text
SIMILAR, SAME_CLASS = 0.55, 0.08  # the least cosine of a similar word; what a shared class adds
MOST_SIMILAR = 8
NEARLY_ALL = 0.8  # the share of a prefix's uses that must be wanted, for it to stand for them
FREQUENT = 0.004  # In another language, a short word with this share of the tokens is grammar.


class Triggers(NamedTuple):
    """Words that signal a relation, from the surest to the least sure."""

    forms: frozenset[str]  # of the phrase's own words, and of their synonyms
    related: frozenset[str]
    similar: frozenset[str]


class Thesaurus:
    """For English, and for any other language as far as stems go."""

    def __init__(self, text: Corpus, language: str) -> None:
        self.english, self._language = is_english(language), code_of(language)
        self._counts = text.words.counter()
        self._least = max(FREQUENT * len(text.tokens), 5)
        known = english_vocabulary().commonest(COMMON) if self.english else []
        words = dict.fromkeys([*known, *(word for word, _ in self._counts.most_common())])
        self._ranks = {word: rank for rank, word in enumerate(words) if word[:1].isalpha()}

    def is_content(self, word: str) -> bool:
        """Whether a word means something, and is no mere grammar."""
        if self.english:
            return word not in _FUNCTION_WORDS and word[:1].isalnum()
        return word[:1].isalnum() and (len(word) > 5 or self._counts[word] < self._least)

    def triggers(self, words: Iterable[str]) -> Triggers:
        """What some content words widen to."""
        words = list(words)
        forms, related = self.forms(words), frozenset[str]()
        if not self.english:
            return Triggers(forms, related, related)
        similar = frozenset(other for word in words for other in self._similar(word))
        for core, further in self._families:
            if core & {*words}:
                forms, related = forms | core, related | further
            else:  # "died" is like "born", and states another relation.
                similar -= core
        return Triggers(forms, related - forms, similar - related - forms)

    def forms(self, words: Iterable[str]) -> frozenset[str]:
        """Some words, and all that share a stem with one of them."""
        stem, found = self._stem, {*words}
        for word in [*found]:
            # A stemmer takes "publication" for "public", which is too much shorter to be its form.
            near = (w for w in self._by_start.get(word[:3], ()) if len(w) > len(word) - 5)
            found.update(w for w in near if stem(w) == stem(word))
        return frozenset(found)

    def pattern_for(self, words: frozenset[str]) -> str:
        """The element that matches any of some words, with `kill~` for those that start so."""
        starts, written = list[str](), list[str]()
        for word in sorted(words):
            if word.startswith(tuple(starts)):
                continue
            longer = [w for w in self._by_start.get(word[:3], ()) if w.startswith(word)]
            use = {w: 1 / (self._ranks[w] + 100) for w in longer}  # by Zipf's law
            own = [x for w, x in use.items() if w in words]
            if len(word) > 3 and len(own) > 1 and sum(own) >= NEARLY_ALL * sum(use.values()):
                starts.append(word)
            written.append(literal(word) + "~" * (word in starts))
        return "|".join(written)

    @cached_property
    def _families(self) -> list[tuple[frozenset[str], frozenset[str]]]:
        lines = Path(__file__).with_name("families.txt").read_text("utf-8").splitlines()
        sides = (line.split("|") for line in lines if not line.startswith("#"))
        return [(self.forms(word_set(core)), word_set(further)) for core, further in sides]

    @cached_property
    def _by_start(self) -> dict[str, list[str]]:
        """Stemming is slow, so only the words that start alike are compared."""
        groups: dict[str, list[str]] = {}
        for word in self._ranks:
            groups.setdefault(word[:3], []).append(word)
        return groups

    @cached_property
    def _stem(self) -> Callable[[str], str]:
        from babel import Locale
        from nltk.stem.snowball import SnowballStemmer

        name = Locale("en").languages.get(self._language, self._language).lower()
        if name not in SnowballStemmer.languages:
            return lambda word: word[:5]
        return lru_cache(maxsize=None)(SnowballStemmer(name).stem)

    def _similar(self, word: str) -> list[str]:
        english, vectors = english_vocabulary(), _vectors()
        if (rank := english.rank(word)) >= COMMON:
            return []
        classes = english.classes[:COMMON, -1]
        likeness = vectors @ vectors[rank] + SAME_CLASS * (classes == classes[rank])
        best = np.argsort(-likeness)[: MOST_SIMILAR + 1]
        found = map(english.commonest(COMMON).__getitem__, best[likeness[best] >= SIMILAR])
        return list(filter(self.is_content, found))


@cache
def _vectors() -> Floats:
    """Without the directions that all words share, which drown the rest (Mu and Viswanath 2018)."""
    vectors = english_vocabulary().vectors(np.arange(COMMON))
    vectors -= vectors[: COMMON // 4].mean(axis=0)
    common = vectors[: COMMON // 4]
    shared = np.linalg.eigh(common.T @ common)[1][:, -3:]
    vectors -= vectors @ shared @ shared.T
    unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return unit
