"""How far to trust an edit: by what held-out clean text shows, or by what post-editors did."""

from collections import Counter

import numpy as np

from relsift.applications.correction.edits import EditKind, Edits
from relsift.applications.correction.text import Text
from relsift.core.data.columns import Bools, Floats, Ints

# Of the oddities that clean text does not explain, only some are errors that the edit repairs.
CAUTION = {
    EditKind.PREPOSITION: 3,
    EditKind.EXTRA_PREPOSITION: 2,
    EditKind.ORDER: 3,
    EditKind.REPETITION: 1,
}
PRESUMED_CLEAN = 200  # tokens, added to an input so that a short one is not taken to be all wrong


class AgainstCleanText:
    """One minus the false discovery rate (Benjamini and Hochberg 1995), for each kind of edit.

    Any edit that is proposed for clean text is a false alarm. So of the input's k best edits,
    as many are likely to be false as clean text of its size has edits that score as high.
    The more errors an input has, the more confidently each is found.
    """

    def __init__(self, clean: Text, alarms: Edits) -> None:
        self.size = len(clean.corpus.tokens)
        self.alarms = {kind: np.sort(alarms.score[alarms.kind == kind]) for kind in EditKind}

    def __call__(self, text: Text, edits: Edits, known: Counter[str]) -> Floats:
        confidence = np.zeros(len(edits))
        scale = (len(text.corpus.tokens) + PRESUMED_CLEAN) / self.size
        for kind, alarms in self.alarms.items():
            rows = np.flatnonzero(edits.kind == kind)
            rows = rows[np.argsort(edits.score[rows])]
            score = edits.score[rows]
            false = CAUTION[kind] * scale * (_reaching(alarms, score) + 1)
            rate = np.minimum(false / _reaching(score, score), 1)
            confidence[rows] = 1 - np.minimum.accumulate(rate)
        return confidence


class ByPostEdits:
    """The chance that an edit brings a translation nearer to its post-edit, rather than further."""

    def __init__(self, features: Floats, helped: Bools, seed: int) -> None:
        from sklearn.ensemble import HistGradientBoostingClassifier

        self.model = HistGradientBoostingClassifier(
            learning_rate=0.05,
            max_leaf_nodes=8,
            min_samples_leaf=40,
            early_stopping=False,
            random_state=seed,
        ).fit(features, helped)

    def __call__(self, text: Text, edits: Edits, known: Counter[str]) -> Floats:
        if not len(edits):
            return np.zeros(0)
        chance: Floats = self.model.predict_proba(edit_features(text, edits, known))[:, 1]
        return chance


def edit_features(text: Text, edits: Edits, known: Counter[str]) -> Floats:
    """[edits, features]: each edit's own scores, and how garbled its sentence is."""
    words, length = text.corpus.words, text.corpus.sentences.length
    unknown = ~words.test(known.get)
    in_sentence = text.sentence * len(words.names) + words.ids
    _, row, counts = np.unique(in_sentence, return_inverse=True, return_counts=True)
    uses, sentence = counts[row], text.sentence[edits.start]

    def sentence_mean(values: Floats | Bools) -> Floats:
        mean: Floats = np.bincount(text.sentence, values)[sentence] / length[sentence]
        return mean

    return np.column_stack(
        [
            *(edits.kind, edits.odds, edits.score, edits.score - edits.odds, uses[edits.start]),
            *(length[sentence], sentence_mean(unknown), sentence_mean(1 / uses)),
            *(unknown[edits.start - 1], unknown[edits.end % len(unknown)]),
        ]
    )


def _reaching(ascending: Floats, scores: Floats) -> Ints:
    return len(ascending) - np.searchsorted(ascending, scores)
