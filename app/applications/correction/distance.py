"""What an edit does to the word edit distance between a translation and its post-edit."""

import numpy as np

from relsift.applications.correction.edits import EditKind, Edits
from relsift.applications.correction.text import Text
from relsift.core import Corpus, Symbols
from relsift.core.data.columns import Ints
from relsift.plugins.shared.compiled import kernel


def changes_in_distance(text: Text, edits: Edits, post_edits: Corpus) -> Ints:
    """[edits]: negative where one helps. Each sentence has its post-edit in the same row."""
    corpus = text.corpus
    words = Symbols.concat([corpus.words, post_edits.words, edits.word]).ids.astype(np.int64)
    written, wanted, new = np.split(words, np.cumsum([len(corpus.tokens), len(post_edits.tokens)]))
    swap = edits.kind == EditKind.ORDER
    inserted = np.column_stack([np.where(swap, written[edits.end - 1], new), written[edits.start]])
    count = np.where(swap, 2, edits.kind == EditKind.PREPOSITION)
    sentence = text.sentence[edits.start]
    bounds = np.column_stack(
        [
            *(corpus.offsets[sentence], edits.start, edits.end, corpus.offsets[sentence + 1]),
            *(post_edits.offsets[sentence], post_edits.offsets[sentence + 1]),
        ]
    )
    change = np.empty(len(edits), np.int64)
    _changes(written, wanted, bounds, inserted, count, change)
    return change


@kernel
def _changes(
    written: Ints, wanted: Ints, bounds: Ints, inserted: Ints, count: Ints, change: Ints
) -> None:
    for edit in range(len(change)):
        first, start, end, last, wanted_first, wanted_last = bounds[edit]
        target = wanted[wanted_first:wanted_last]
        before, after = np.arange(len(target) + 1), np.arange(len(target) + 1)
        _advance(before, written[first:last], target)
        _advance(after, written[first:start], target)
        _advance(after, inserted[edit, : count[edit]], target)
        _advance(after, written[end:last], target)
        change[edit] = after[-1] - before[-1]


@kernel
def _advance(row: Ints, words: Ints, target: Ints) -> None:
    """Levenshtein's recurrence. `row[j]` is the distance from the words so far to `target[:j]`:

    row'[j] = min(row[j] + 1, row'[j - 1] + 1, row[j - 1] + (word != target[j - 1]))
    """
    for word in words:
        diagonal = row[0]
        row[0] += 1
        for j in range(1, len(row)):
            replaced = diagonal + (word != target[j - 1])
            diagonal = row[j]
            row[j] = min(replaced, diagonal + 1, row[j - 1] + 1)
