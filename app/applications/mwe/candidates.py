"""Whatever might be an expression: runs of words, and fragments of trees with gaps in them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from relsift.applications.mwe import shapes
from relsift.core import Corpus, Symbols, Trees
from relsift.core.data.columns import Bools, Floats, Ints, offsets_of
from relsift.core.data.text import fold
from relsift.plugins.shared.hashing import combine

LONGEST = 5  # words
WIDEST = 5  # tokens from the first word of a split expression to its last, inclusive


@dataclass(frozen=True, eq=False)
class Words:
    """A corpus's tokens, as expressions are made of them."""

    lemmas: Symbols
    letters: Ints  # see `shapes.LETTERS`
    sentence: Ints
    stretch: Ints  # of words between punctuation marks: its number, or -1 for a mark

    @classmethod
    def of(cls, tagged: Corpus) -> "Words":
        """The words of a tagged corpus."""
        lemmas = tagged.words if tagged.tokens.lemma is None else tagged.tokens.lemma.map(fold)
        is_word = lemmas.test(lambda name: name[:1].isalnum())
        sentence = np.repeat(np.arange(len(tagged)), tagged.sentences.length)
        stretch = np.where(is_word, sentence + np.cumsum(~is_word), -1)
        return cls(lemmas, shapes.letters_of(tagged), sentence, stretch)

    def keys(self, tokens: Ints) -> Ints:
        """A 64-bit hash of the lemmas in each row of tokens."""
        return combine(self.lemmas.ids[tokens].T)

    def are(self, letter: str) -> Bools:
        """[tokens + 1]: the last, which index -1 finds too, is false."""
        return np.append(self.letters == shapes.LETTERS.index(letter), False)

    def joined(self, first: Ints, last: Ints) -> Bools:
        """Whether both tokens exist, and are words with no punctuation between them."""
        stretch = self._bounded_stretch
        joined: Bools = (stretch[first] == stretch[last]) & (stretch[first] >= 0)
        return joined

    @cached_property
    def _bounded_stretch(self) -> Ints:
        return np.append(self.stretch, np.full(LONGEST, -1))


@dataclass(frozen=True, eq=False)
class Sequences:
    """The sequences of one length that recur, and their occurrences."""

    key: Ints  # [candidates], ascending
    count: Ints  # [candidates]
    tokens: Ints  # [occurrences, length], those of one candidate together
    owner: Ints  # [occurrences]: the candidate

    @classmethod
    def of(cls, words: Words, tokens: Ints) -> "Sequences":
        """Those that recur among some rows of tokens."""
        key, owner, count = np.unique(words.keys(tokens), return_inverse=True, return_counts=True)
        order = np.argsort(owner, kind="stable")
        return cls(key, count, tokens[order], owner[order]).select(count > 1)

    def select(self, kept: Bools) -> "Sequences":
        """Some of the sequences, with their occurrences."""
        theirs = kept[self.owner]
        owner = (np.cumsum(kept) - 1)[self.owner[theirs]]
        return Sequences(self.key[kept], self.count[kept], self.tokens[theirs], owner)

    @cached_property
    def first(self) -> Ints:
        """[candidates, length]: the tokens of each one's first occurrence."""
        return self.tokens[offsets_of(self.count)[:-1]]

    @cached_property
    def is_split(self) -> Bools:
        """[occurrences]"""
        return _has_gap(self.tokens)

    def mean(self, values: Ints | Bools) -> Floats:
        """From a value for each occurrence to one for each candidate."""
        return np.bincount(self.owner, values, len(self.key)) / self.count

    def counts_of(self, keys: Ints) -> Ints:
        """1 for a sequence that does not recur."""
        row = np.searchsorted(self.key, keys)
        return np.where(np.append(self.key, 0)[row] == keys, np.append(self.count, 1)[row], 1)


def find_sequences(words: Words, offsets: Ints, trees: Trees) -> dict[int, Sequences]:
    """By length. A split occurrence counts with the unbroken ones."""
    everything = np.arange(len(words.lemmas))
    head = np.where(trees.head > 0, offsets[words.sentence] + trees.head - 1, -1)
    head = _with_particles_on_verbs(words, head)
    split = {tokens.shape[1]: _separable(words, tokens) for tokens in _fragments(head)}
    found = {}
    for length in range(2, LONGEST + 1):
        first = np.flatnonzero(words.joined(everything, everything + length - 1))
        runs = first[:, None] + np.arange(length)
        found[length] = Sequences.of(words, np.concatenate([runs, split.get(length, runs[:0])]))
    return found


def _with_particles_on_verbs(words: Words, head: Ints) -> Ints:
    """An induced grammar has one tag for particles and prepositions, and hangs both on a noun.

    A particle is one that closes its verb's object, or that follows a verb and a pronoun.
    """
    verb, pronoun, adposition = map(words.are, "VOP")
    token = np.flatnonzero(adposition)
    parent, head = head[token], head.copy()
    closing = (parent >= 0) & (parent < token) & ~verb[parent] & verb[head[parent]]
    head[token[closing]] = head[parent[closing]]
    token = token[pronoun[token - 1] & verb[token - 2] & words.joined(token - 2, token)]
    head[token] = token - 2
    head[token - 2] = np.where(head[token - 2] == token, -1, head[token - 2])
    return head


def _fragments(head: Ints) -> tuple[Ints, Ints]:
    """The connected pairs and triples of tokens, among short arcs. A root's head is -1."""
    head = np.where(np.abs(head - np.arange(len(head))) < WIDEST, head, -1)
    child = np.flatnonzero(head >= 0)
    child = child[np.argsort(head[child], kind="stable")]
    parent = head[child]
    triples = [np.column_stack([child, parent, head[parent]])[head[parent] >= 0]]
    for step in range(1, WIDEST - 1):
        siblings = np.column_stack([child[:-step], child[step:], parent[step:]])
        triples.append(siblings[parent[:-step] == parent[step:]])
    return np.sort(np.column_stack([child, parent])), np.sort(np.concatenate(triples))


def _separable(words: Words, tokens: Ints) -> Ints:
    first, last = tokens[:, 0], tokens[:, -1]
    tokens = tokens[_has_gap(tokens) & (last - first < WIDEST) & words.joined(first, last)]
    return tokens[shapes.fit(shapes.SEPARABLE, words.letters[tokens])]


def _has_gap(tokens: Ints) -> Bools:
    has_gap: Bools = tokens[:, -1] - tokens[:, 0] >= tokens.shape[1]
    return has_gap
