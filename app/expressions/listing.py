"""From a parsed corpus to its ranked expressions."""

from dataclasses import dataclass, replace

import numpy as np

from relsift.core import Corpus, Trees, UserError
from relsift.core.columns import Floats, Ints, Strings, Table, strings
from relsift.expressions.candidates import Candidates, Words, find_candidates
from relsift.expressions.meaning import Company, compositionality
from relsift.expressions.ranking import Statistics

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
    statistics = Statistics(words, find_candidates(words, corpus.offsets, trees))
    plausible = [_plausible(found, statistics) for found in statistics.candidates.values()]
    if not any(len(found.key) for found in plausible):
        raise UserError("too little text: no expression occurs twice", "Give more text.")
    company = Company(words, seed)
    rows = Expressions.concat([_rows(found, corpus, statistics, company) for found in plausible])
    rows = rows[np.lexsort((rows.expression, -rows.score))]
    combined = compositionality(rows.compositionality, rows.association, rows.count)
    return replace(rows, association=rows.association.round(5), compositionality=combined.round(4))


def _plausible(found: Candidates, statistics: Statistics) -> Candidates:
    close = statistics.association(found.first) >= SHAPELESS_ASSOCIATION
    return found.select(close | (statistics.tier(found) > 0))


def _rows(
    found: Candidates, corpus: Corpus, statistics: Statistics, company: Company
) -> Expressions:
    """With the likeness of company standing in for compositionality."""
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
        company.likeness(found),
        strings(examples.to_pylist()),
        np.bincount(found.owner[found.is_split], minlength=len(found.key)),
        statistics.score(found).round(3),
    )
