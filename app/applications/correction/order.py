"""Whether two neighbours are in the right order.

The model learns to tell clean text from the same text with two neighbours swapped (contrastive
estimation; Smith and Eisner 2005). Its features are the n-grams that the swap changes: those
that are written count for the written order, and those that the swap makes count against it.
"""

import numpy as np

from relsift.applications.correction.edits import EditKind, Edits
from relsift.applications.correction.softmax import Softmax, batches
from relsift.applications.correction.text import Text
from relsift.core.data.columns import Floats, Ints
from relsift.core.run.stages import Stage
from relsift.plugins.shared.hashing import combine, scramble

# N-grams, with a view (see `Text.views`) for each token, or a dot to pass over it.
NGRAMS = "ww cc tt wc cw wt tw ee www ccc ttt twt wtt ttw tttt wcw w.w c.c".split()  # noqa: SIM905
# The two words themselves. Arcs teach these too: they show the order of words that stand apart.
PAIRS = [("w", "w"), ("w", "c"), ("c", "w"), ("c", "c")]


class Order:
    def __init__(self, parser: Stage | None) -> None:
        self.parser = parser
        self.model = Softmax(choices=2, bits=23)  # as written, or swapped

    def learn(self, text: Text, random: np.random.Generator) -> None:
        """Learn that clean text is in the right order."""
        if self.parser:
            corpus = text.corpus
            head = self.parser.parse(corpus).head
            dependent = np.flatnonzero(head)
            governor = corpus.offsets[text.sentence[dependent]] + head[dependent] - 1
            left, right = np.sort(text.place[np.stack([dependent, governor])], axis=0)
            for arcs in batches(random.permutation(len(left))):
                both = _pair(text, left[arcs], right[arcs]), _pair(text, right[arcs], left[arcs])
                self.model.learn(*_opposed(*both), np.zeros_like(arcs))
        first = np.flatnonzero(np.diff(text.sentence) == 0)
        for place in batches(random.permutation(text.place[first])):
            self.model.learn(*_features(text, place), np.zeros_like(place))

    def propose(self, text: Text) -> Edits:
        """The swaps that are better than the swaps next to them."""
        movable, words = text.movable & text.is_word, text.corpus.words.ids
        possible = (np.diff(text.sentence) == 0) & movable[:-1] & movable[1:]
        first = np.flatnonzero(possible & (words[:-1] != words[1:]))
        likelihood = np.concatenate(
            [
                self.model.log_probabilities(*_features(text, at))
                for at in batches(text.place[first])
            ]
        )
        odds = np.full(len(words) + 1, -np.inf)
        odds[first] = likelihood[:, 1] - likelihood[:, 0]
        first = first[(odds[first] > odds[first - 1]) & (odds[first] >= odds[first + 1])]
        return Edits.of(EditKind.ORDER, first, 2, odds[first])


def _features(text: Text, place: Ints) -> tuple[Ints, Floats]:
    written = {offset: place + offset for offset in range(-3, 5)}
    swapped = written | {0: written[1], 1: written[0]}
    return _opposed(_window(text, written), _window(text, swapped))


def _window(text: Text, at: dict[int, Ints]) -> list[Ints]:
    """The features of all n-grams that hold the token at offset 0 or 1."""
    seen = {view: {k: column[at[k]] for k in at} for view, column in text.views.items()}
    return _pair(text, at[0], at[1]) + [
        scramble(
            combine((seen[view][k] for k, view in enumerate(ngram, start) if view != "."), number)
        )
        for number, ngram in enumerate(NGRAMS)
        for start in range(1 - len(ngram), 2)
    ]


def _pair(text: Text, left: Ints, right: Ints) -> list[Ints]:
    return [
        scramble(combine((text.views[first][left], text.views[second][right]), number))
        for number, (first, second) in enumerate(PAIRS, len(NGRAMS))
    ]


def _opposed(written: list[Ints], swapped: list[Ints]) -> tuple[Ints, Floats]:
    signs = np.repeat(np.array([1, -1], np.float32), len(written))
    return np.stack(written + swapped, axis=1), signs
