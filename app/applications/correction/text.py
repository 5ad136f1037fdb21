"""Text as the models see it: each word in several ways, none of which depends on its neighbours.

A tagger would explain an error away, by giving the words around it whatever tags fit.
"""

import re
import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from relsift.core import Corpus, Symbols
from relsift.core.data.columns import Bools, Ints
from relsift.core.data.corpus import TagSet
from relsift.core.data.text import fold
from relsift.plugins.shared.lexicon import Lexicon, learn_lexicon, look_up, shape
from relsift.plugins.shared.word_classes import induce_lexicon

CLASSES = 100
MARGIN = 4  # empty places around each sentence, so that no window reaches into another
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}-]*")
_BINDING = regex.compile(r"[\p{L}\p{N}/@_=\\<>-]")


@dataclass(frozen=True)
class Vocabulary:
    tags: Lexicon
    classes: Lexicon
    tagset: TagSet | None

    @classmethod
    def learn(cls, tagged: Corpus, seed: int) -> "Vocabulary":
        """Each word's commonest tag, and its induced class."""
        forms = tagged.tokens.form
        classes = induce_lexicon(forms, tagged.offsets, CLASSES, seed)
        return cls(learn_lexicon(forms, tagged.tags), classes, tagged.tagset)


@dataclass(frozen=True, eq=False)
class Text:
    corpus: Corpus
    vocabulary: Vocabulary

    @cached_property
    def sentence(self) -> Ints:
        """[tokens]"""
        return np.repeat(np.arange(len(self.corpus)), self.corpus.sentences.length)

    @cached_property
    def place(self) -> Ints:
        """[tokens]: where each stands in a padded column."""
        return np.arange(len(self.sentence)) + MARGIN * (self.sentence + 1)

    def padded(self, column: Ints | Bools) -> Ints:
        """A column of tokens, with zeros around each sentence."""
        padded = np.zeros(len(column) + MARGIN * (len(self.corpus) + 1), np.int64)
        padded[self.place] = column
        return padded

    @cached_property
    def tags(self) -> Symbols:
        return look_up(self.vocabulary.tags, self.corpus.tokens.form)

    @cached_property
    def views(self) -> dict[str, Ints]:
        """Padded hashes of each token's word, class, tag and ending, by their initials."""
        forms = self.corpus.tokens.form
        classes = look_up(self.vocabulary.classes, forms)
        views = {"w": self.corpus.words, "c": classes, "t": self.tags, "e": forms.map(_ending)}
        return {name: self.padded(spelling_hashes(view)) for name, view in views.items()}

    @cached_property
    def is_word(self) -> Bools:
        return self.corpus.tokens.form.test(_WORD.fullmatch)

    @cached_property
    def movable(self) -> Bools:
        """[tokens]: whether it can be changed alone, unlike *ca* in *can't*, or a full stop."""
        tokens = self.corpus.tokens
        if tokens.start_char is None or tokens.end_char is None:
            return np.ones(len(tokens), bool)
        touch = (tokens.end_char[:-1] == tokens.start_char[1:]) & (np.diff(self.sentence) == 0)
        binds = tokens.form.test(_BINDING.search)
        bound = np.zeros(len(tokens), bool)
        bound[1:] |= touch & (binds[:-1] | ~self.is_word[1:])
        bound[:-1] |= touch & (binds[1:] | ~self.is_word[:-1])
        return ~bound


def spelling_hashes(symbols: Symbols) -> Ints:
    """A positive hash of each row's name, the same in any corpus."""
    return np.array([zlib.crc32(name.encode()) + 1 for name in symbols.names])[symbols.ids]


def _ending(form: str) -> str:
    """A number's digits count only by their place, which tells a year from a day."""
    return re.sub(r"\d", "0", form[:6]) if shape(form) == "0" else shape(form) + fold(form)[-3:]
