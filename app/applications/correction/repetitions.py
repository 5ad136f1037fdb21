"""Words that a translation system wrote twice, as it does when it loses its place.

The repair removes the second copy and whatever stands between the two. Its score is in nats:
a copy is the less likely to be chance the rarer its words are, and the words between are lost.
"""

from collections import Counter

import numpy as np

from relsift.applications.correction.edits import EditKind, Edits
from relsift.applications.correction.text import Text
from relsift.core.data.columns import Floats, Ints
from relsift.plugins.shared.hashing import combine, scramble

FARTHEST = 15  # tokens from one copy's start to the other's
WIDEST = 3  # tokens between the copies
GAP_COST = 3.0  # for each of those
ADJACENT_GAIN = 9.0  # where there is none


class Repetitions:
    def __init__(self) -> None:
        self.counts = Counter[str]()
        self.usual = Counter[int]()  # the repetitions of clean text, such as *had had*

    def learn(self, text: Text, random: np.random.Generator) -> None:
        """Count the words and the repetitions of clean text."""
        words = text.corpus.words
        self.counts.update(dict(zip(words.names, words.counts().tolist(), strict=True)))
        self.usual.update(self._find(text)[1].tolist())

    def propose(self, text: Text) -> Edits:
        """The removal of each repetition that is not usual."""
        edits, keys = self._find(text)
        return edits[np.array([self.usual[key] < 2 for key in keys.tolist()], bool)]

    def _find(self, text: Text) -> tuple[Edits, Ints]:
        """The repetitions, and a key for the words of each."""
        words, spelling = text.corpus.words.ids, text.views["w"][text.place]
        so_far = np.r_[0, np.cumsum(self._surprisal(text) * text.is_word)]
        found, keys = [], []
        for period in range(1, FARTHEST + 1):
            # The runs of tokens that recur `period` places on, in the same sentence.
            recurs = words[:-period] == words[period:]
            recurs &= text.sentence[:-period] == text.sentence[period:]
            edges = np.flatnonzero(np.diff(recurs, prepend=False, append=False))
            first, after = edges[0::2], np.minimum(edges[1::2], edges[0::2] + period)
            gap, last = first + period - after, after + period - 1
            copied, lost = so_far[after] - so_far[first], so_far[after + gap] - so_far[after]
            score = copied - lost + np.where(gap, -GAP_COST * gap, ADJACENT_GAIN)
            fit = (gap <= WIDEST) & (copied > 0) & (score > 0)
            fit &= text.movable[first] & text.movable[last]
            found.append(Edits.of(EditKind.REPETITION, after[fit], period, score[fit]))
            keys.append(
                scramble(combine((spelling[at[fit]] for at in (first, after, last)), period))
            )
        return Edits.concat(found), np.concatenate(keys)

    def _surprisal(self, text: Text) -> Floats:
        words = text.corpus.words
        share = np.array([self.counts[word] for word in words.names]) / self.counts.total()
        # Below some share all words are just rare, however much text there is.
        surprisal: Floats = -np.log(share + 4e-5)[words.ids]
        return surprisal
