"""What an edit does to the word edit distance between a translation and its post-edit."""

import numpy as np
from rapidfuzz.distance.Levenshtein import distance

from relsift.applications.correction.edits import EditKind, Edits
from relsift.applications.correction.text import Text
from relsift.core import Corpus
from relsift.core.data.columns import Ints


def changes_in_distance(text: Text, edits: Edits, post_edits: Corpus) -> Ints:
    """[edits]: negative where one helps. Each sentence has its post-edit in the same row."""
    written, wanted = text.corpus.words.tolist(), post_edits.words.tolist()

    def change(sentence: int, kind: int, start: int, end: int, word: str) -> int:
        first, last = text.corpus.offsets[sentence : sentence + 2]
        target = wanted[slice(*post_edits.offsets[sentence : sentence + 2])]
        new = {EditKind.PREPOSITION: [word], EditKind.ORDER: written[start:end][::-1]}
        repaired = written[first:start] + new.get(EditKind(kind), []) + written[end:last]
        return distance(repaired, target) - distance(written[first:last], target)

    columns = text.sentence[edits.start], edits.kind, edits.start, edits.end, edits.word
    return np.fromiter(map(change, *(column.tolist() for column in columns)), np.int64)
