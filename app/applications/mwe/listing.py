"""From a parsed corpus to its ranked expressions."""

from dataclasses import dataclass, replace

import numpy as np

from relsift.applications.mwe.candidates import Sequences, Words, find_sequences
from relsift.applications.mwe.meaning import Contexts, compositionality
from relsift.applications.mwe.ranking import Statistics
from relsift.core import Corpus, Trees, UserError
from relsift.core.data.columns import Floats, Ints, Strings, Table, strings

SHAPELESS_ASSOCIATION = 0.05  # the least, for a sequence of no usual shape
EXAMPLE_REACH = 8  # tokens on each side


@dataclass(frozen=True, eq=False)
class Expressions(Table):
    expression: Strings
    count: Ints
    association: Floats
    compositionality: Floats
    example: Strings
    split: Ints  # occurrences with other words in between
    score: Floats


def list_expressions(corpus: Corpus, trees: Trees, seed: int) -> Expressions:
    """Those that recur, the likeliest first."""
    words = Words.of(corpus)
    statistics = Statistics(words, find_sequences(words, corpus.offsets, trees))
    plausible = [_plausible(found, statistics) for found in statistics.candidates.values()]
    if not any(len(found.key) for found in plausible):
        raise UserError("too little text: no expression occurs twice", "Give more text.")
    contexts = Contexts(words, seed)
    rows = Expressions.concat([_rows(found, corpus, statistics, contexts) for found in plausible])
    rows = rows[np.lexsort((rows.expression, -rows.score))]
    combined = compositionality(rows.compositionality, rows.association, rows.count)
    return replace(rows, association=rows.association.round(5), compositionality=combined.round(4))


def _plausible(found: Sequences, statistics: Statistics) -> Sequences:
    close = statistics.association(found.first) >= SHAPELESS_ASSOCIATION
    return found.select(close | (statistics.tier(found) > 0))


def _rows(
    found: Sequences, corpus: Corpus, statistics: Statistics, contexts: Contexts
) -> Expressions:
    """With the similarity of context standing in for compositionality."""
    words, tokens = statistics.words, found.first
    spelled = strings(words.lemmas.names)[words.lemmas.ids[tokens]]
    sentence = words.sentence[tokens[:, 0]]
    start = np.maximum(tokens[:, 0] - EXAMPLE_REACH - corpus.offsets[sentence], 0)
    end = tokens[:, -1] + 1 + EXAMPLE_REACH - corpus.offsets[sentence]
    examples = corpus.join(sentence, start, np.minimum(end, corpus.sentences.length[sentence]))
    return Expressions(
        strings(map(" ".join, spelled.tolist())),
        found.count,
        statistics.association(tokens),
        contexts.similarity(found),
        strings(examples.to_pylist()),
        np.bincount(found.owner[found.is_split], minlength=len(found.key)),
        statistics.score(found).round(3),
    )
