"""How likely a candidate is to be an expression. In nats:

    score = log association + 3/4 tier of its shape + how well it stands alone

Mutual information alone puts pairs of rare words first, and cannot tell an expression from a
piece of a longer one, or from the seam between two.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from relsift.applications.mwe import shapes
from relsift.applications.mwe.candidates import Sequences, Words
from relsift.core.data.columns import Bools, Floats, Ints

TIER_GAIN = 0.75


@dataclass(frozen=True, eq=False)
class Statistics:
    words: Words
    candidates: dict[int, Sequences]

    def association(self, tokens: Ints) -> Floats:
        """(count - 1) / sqrt(count of left part * count of right part), at the weakest seam.

        That is the cosine measure, from 0 to 1, without the occurrence that made it a candidate.
        """
        cosine: Floats = (self._count(tokens) - 1) / np.sqrt(self._parts(tokens))
        return cosine

    def information(self, tokens: Ints) -> Floats:
        """Pointwise mutual information at the weakest seam, likewise discounted."""
        return np.log((self._count(tokens) - 0.9) * len(self.words.lemmas) / self._parts(tokens))

    def tier(self, found: Sequences) -> Floats:
        """The mean tier of each sequence's shapes."""
        return found.mean(shapes.tier_of(self.words.letters[found.tokens]))

    def score(self, found: Sequences) -> Floats:
        """The score by which sequences are ranked."""
        alone = found.mean(self._unrivalled(found)) - found.mean(self._cuts_compound(found.tokens))
        alone -= self._nested(found)
        score: Floats = np.log(self.association(found.first)) + TIER_GAIN * self.tier(found) + alone
        return score

    def _count(self, tokens: Ints) -> Ints:
        if tokens.shape[1] == 1:
            return self.words.lemmas.counts()[self.words.lemmas.ids[tokens[:, 0]]]
        return self.candidates[tokens.shape[1]].counts_of(self.words.keys(tokens))

    def _parts(self, tokens: Ints) -> Ints:
        """The greatest product of the counts of a left and a right part."""
        whole = self._count(tokens)  # The parts of a split fragment may have gone uncounted.
        products = [
            np.maximum(self._count(tokens[:, :seam]), whole)
            * np.maximum(self._count(tokens[:, seam:]), whole)
            for seam in range(1, tokens.shape[1])
        ]
        greatest: Ints = np.max(products, axis=0)
        return greatest

    @cached_property
    def _bonds(self) -> Floats:
        """[tokens]: each one's mutual information with the next."""
        token = np.arange(len(self.words.lemmas))
        token = token[self.words.joined(token, token + 1)]
        bonds = np.full(len(self.words.lemmas), -np.inf)
        bonds[token] = self.information(np.column_stack([token, token + 1]))
        return bonds

    def _unrivalled(self, found: Sequences) -> Bools:
        """[occurrences]: whether it holds together better than it holds to its neighbours."""
        outer = np.maximum(self._bonds[found.tokens[:, 0] - 1], self._bonds[found.tokens[:, -1]])
        return self.information(found.first)[found.owner] >= outer

    def _cuts_compound(self, tokens: Ints) -> Bools:
        """[occurrences]: whether it starts or ends within a run of nouns, or before its noun."""
        words, first, last = self.words, tokens[:, 0], tokens[:, -1]
        noun, adjective = map(words.are, "NA")
        before = words.joined(first - 1, first) & noun[first - 1] & noun[first]
        return before | words.joined(last, last + 1) & (noun | adjective)[last] & noun[last + 1]

    def _nested(self, found: Sequences) -> Floats:
        """[candidates]: the share of its further occurrences that one and the same word adjoins."""
        lemmas, most = self.words.lemmas, np.ones(len(found.key), np.int64)
        for edge, step in ((found.tokens[:, 0], -1), (found.tokens[:, -1], 1)):
            has = self.words.joined(edge, edge + step)
            pair = found.owner[has] * len(lemmas.names) + lemmas.ids[edge[has] + step]
            pair, count = np.unique(pair, return_counts=True)
            np.maximum.at(most, pair // len(lemmas.names), count)
        return (most - 1) / (found.count - 1)
