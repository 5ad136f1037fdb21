"""The type of an unlisted name, by naive Bayes on its words and its neighbours."""

import numpy as np

from relsift.core import Corpus, Symbols
from relsift.core.data.columns import Floats, Ints
from relsift.core.data.tables import UNTYPED
from relsift.plugins.annotators.spans import flags_at

SURE = 0.75  # A less likely guess leaves the name untyped, which fits any pattern.
_PRIOR_WEIGHT = 2.0  # in names, with which each cue starts out as saying nothing


def learn_cues(
    corpus: Corpus, start: Ints, end: Ints, types: Symbols, entity: Ints
) -> tuple[list[str], Floats]:
    """The cues, and their log likelihood ratios: [cues, types].

    Each cue counts once for an entity, so that a few famous ones do not decide.
    """
    width, cues, weights = len(types.names), list[str](), list[Floats]()
    prior = np.bincount(types.ids[np.unique(entity, return_index=True)[1]], minlength=width) + 1.0
    prior /= prior.sum()
    for column in _cues(corpus, start, end):
        once = np.unique(entity * np.int64(len(column.names)) + column.ids, return_index=True)[1]
        cells = column.ids[once] * np.int64(width) + types.ids[once]
        counts = np.bincount(cells, minlength=len(column.names) * width).reshape(-1, width)
        shares = (counts + _PRIOR_WEIGHT * prior) / (counts.sum(1, keepdims=True) + _PRIOR_WEIGHT)
        cues += column.names
        weights.append(np.log(shares / prior))
    return cues, np.concatenate(weights, dtype=np.float16)


def guess_types(
    corpus: Corpus, start: Ints, end: Ints, types: list[str], cues: list[str], weights: Floats
) -> Symbols:
    """Each span's likeliest type, if that is sure enough."""
    if len(types) < 2 or not len(start):
        return Symbols.repeat(UNTYPED, len(start))
    rows = {cue: row for row, cue in enumerate(cues)}
    scores = np.zeros((len(start), len(types)))
    for column in _cues(corpus, start, end):
        row = column.encode(rows)
        scores[row >= 0] += weights[row[row >= 0]]
    odds = np.exp(scores - scores.max(1, keepdims=True))
    guess = np.where(1 / odds.sum(1) >= SURE, scores.argmax(1), len(types))
    return Symbols(guess.astype(np.int32), [*types, UNTYPED])


def _cues(corpus: Corpus, start: Ints, end: Ints) -> list[Symbols]:
    words, edge = corpus.words, flags_at(corpus.offsets, len(corpus.tokens) + 1)

    names = [*words.names, ""]

    def word(rows: Ints, outside: Ints | None = None) -> Symbols:
        ids = words.ids.take(rows, mode="clip")
        if outside is not None:
            ids = np.where(edge[outside], len(words.names), ids)
        return Symbols(ids, names).compact()

    columns = {
        "first": word(start),
        "last": word(end - 1),
        "ending": word(end - 1).map(lambda last: last[-3:]),
        "before": word(start - 1, start),
        "after": word(end, end),
        "length": Symbols(np.minimum(end - start, 4), list("01234")),
    }
    return [column.map(f"{role} {{}}".format) for role, column in columns.items()]
