"""Compositionality: whether an expression occurs in the contexts that its words have elsewhere.

Words get vectors from their neighbours, by positive PMI and a truncated SVD (Levy, Goldberg and
Dagan 2015). The context of a word or an expression is the sum of its neighbours' vectors.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.utils.extmath import randomized_svd

from relsift.applications.mwe.candidates import Sequences, Words
from relsift.core.data.columns import Bools, Floats, Ints

WINDOW = 5  # tokens on each side
DIMENSIONS = 100
LEAST_COUNT = 5  # of a word with a vector
COMMON = 1e-3  # A neighbour with this share of the text counts half, and a commoner one less.
PRIOR_COUNT = 2  # occurrences' worth of doubt about an expression's contexts


class Contexts:
    def __init__(self, words: Words, seed: int) -> None:
        self.words = words
        lemmas, token = words.lemmas, np.flatnonzero(words.stretch >= 0)
        neighbours = self._neighbours(lemmas.ids[token], token, token, len(lemmas.names))
        counts = lemmas.counts()
        self.weight = (counts >= LEAST_COUNT) * COMMON / (COMMON + counts / len(lemmas))
        vectors = _word_vectors(neighbours, counts >= LEAST_COUNT, seed)
        mass = self.weight * counts
        centred = vectors - mass @ vectors / max(mass.sum(), 1e-9)
        self.vectors = (centred * self.weight[:, None]).astype(np.float32)
        self.of_words = neighbours @ self.vectors

    def similarity(self, found: Sequences) -> Floats:
        """[candidates]: how near its neighbours are, on average, to those of its words elsewhere.

        A mean, unlike a cosine of sums, does not grow with the number of occurrences.
        """
        first, last = found.tokens[:, 0], found.tokens[:, -1]
        neighbours = self._neighbours(found.owner, first, last, len(found.key))
        contexts = neighbours @ self.vectors
        lemmas = self.words.lemmas.ids[found.first].T  # [length, candidates]
        count = found.count[:, None].astype(np.float32)
        within = contexts + count * self.vectors[lemmas].sum(axis=0)
        nearness = np.zeros(len(found.key))
        for lemma in lemmas:
            elsewhere = _unit(self.of_words[lemma] - within + count * self.vectors[lemma])
            seen_elsewhere = self.words.lemmas.counts()[lemma] > found.count
            nearness += (contexts * elsewhere).sum(axis=1) * seen_elsewhere * self.weight[lemma]
        parts = np.maximum(self.weight[lemmas].sum(axis=0), 1e-9)
        similarity: Floats = nearness / parts / np.maximum(neighbours @ self.weight, 1e-9)
        return similarity

    def _neighbours(self, owner: Ints, first: Ints, last: Ints, owners: int) -> csr_array:
        """[owners, lemmas]: how often each word is near a span of the owner, in its sentence."""
        words = self.words
        sentence = np.r_[np.where(words.stretch >= 0, words.sentence, -1), np.full(WINDOW, -1)]
        total = csr_array((owners, len(words.lemmas.names)), dtype=np.float32)
        for distance in range(1, WINDOW + 1):
            for near in (first - distance, last + distance):
                there = sentence[near] == words.sentence[first]
                cells = owner[there], words.lemmas.ids[near[there]]
                total += csr_array((np.ones(there.sum(), np.float32), cells), shape=total.shape)
        return total


def compositionality(similarity: Floats, association: Floats, count: Ints) -> Floats:
    """From 0 to 1, and a half for the average of these expressions. Both measures count alike."""
    trusted = (similarity - similarity.mean()) * count / (count + PRIOR_COUNT)
    combined: Floats = expit(_standardised(trusted) - _standardised(np.log(association)))
    return combined


def _word_vectors(neighbours: csr_array, known: Bools, seed: int) -> Floats:
    """[lemmas, dimensions], of unit length, or zero for a lemma that is not known."""
    seen = neighbours[known][:, known].tocoo()
    vectors = np.zeros((len(known), min(DIMENSIONS, known.sum())), np.float32)
    if seen.nnz:
        context = seen.sum(axis=0) ** 0.75
        expected = seen.sum(axis=1)[seen.row] * context[seen.col] / context.sum()
        seen.data = np.maximum(np.log(seen.data / expected), 0)
        left, values, _ = randomized_svd(
            seen.tocsr(), vectors.shape[1], n_iter=2, random_state=seed
        )
        vectors[known] = _unit(left * np.sqrt(values))
    return vectors


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return unit


def _standardised(values: Floats) -> Floats:
    standardised: Floats = (values - values.mean()) / max(values.std(), 1e-9)
    return standardised
