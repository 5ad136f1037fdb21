"""What a labelled corpus says about relations and rules, whichever scorer asks."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from relsift.core import Corpus, Symbols
from relsift.core.columns import Bools, Floats, Ints, Strings, strings
from relsift.core.rules import write_types


def is_exclusive(corpus: Corpus) -> bool:
    """Whether no candidate has two relations."""
    return bool(np.diff(corpus.labels.indptr).max(initial=0) <= 1)


def fitting_types(corpus: Corpus) -> Strings:
    """[relations]: the pairs of types that each relation has in the corpus, as `Rules.types`."""
    relations, types = corpus.relations, corpus.mentions.type
    rows = np.column_stack([relations.type.ids, *types.ids[[relations.head, relations.tail]]])
    pairs: list[list[tuple[str, str]]] = [[] for _ in relations.type.names]
    for relation, head, tail in np.unique(rows, axis=0).tolist():
        pairs[relation].append((types.names[head], types.names[tail]))
    return strings(map(write_types, pairs))


def has_relation(corpus: Corpus, candidate: Ints, relation: Symbols) -> Bools:
    """Whether each candidate has the relation beside it."""
    width = np.int64(len(corpus.relations.type.names) + 1)
    rows, columns = corpus.labels.nonzero()
    own = relation.encode(corpus.relations.type.names, missing=width - 1)
    return np.isin(candidate * width + own, rows * width + columns)


def judge(
    scores: csr_array, relations: list[str], corpus: Corpus, exclusive: bool
) -> tuple[Floats, Bools]:
    """The scores that could become facts, and whether each would be right."""
    candidate = np.repeat(np.arange(scores.shape[0]), np.diff(scores.indptr))
    order = np.lexsort((scores.indices, -scores.data, candidate))
    if exclusive:
        order = order[np.diff(candidate, prepend=-1) > 0]
    relation = Symbols(scores.indices[order], relations)
    return scores.data[order], has_relation(corpus, candidate[order], relation)


def examples(corpus: Corpus, candidate: Ints, rule: Ints, rules: int) -> Strings:
    """[rules]: the shortest sentence among each rule's candidates, with its arguments marked."""
    mentions, pairs, width = corpus.mentions, corpus.candidates, len(corpus.candidates)
    length = corpus.sentences.length[mentions.sentence[pairs.head]].astype(np.int64)
    best = np.full(rules, nothing := np.iinfo(np.int64).max)
    np.minimum.at(best, rule, length[candidate] * width + candidate)

    def mark(row: int) -> str:
        sentence = mentions.sentence[pairs.head[row]]
        forms = corpus.tokens.form[slice(*corpus.offsets[sentence : sentence + 2])].tolist()
        for name, mention in (("$1", pairs.head[row]), ("$2", pairs.tail[row])):
            forms[mentions.start[mention]] = f"[{name} {forms[mentions.start[mention]]}"
            forms[mentions.end[mention] - 1] += "]"
        return " ".join(forms)

    rows, row_of_rule = np.unique(
        np.where(best == nothing, -1, best % max(width, 1)), return_inverse=True
    )
    return strings("" if row < 0 else mark(row) for row in rows.tolist())[row_of_rule]
