"""What a labelled corpus says about relations and rules, whichever scorer asks."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from relsift.core import Corpus, Symbols
from relsift.core.columns import Floats, Ints, Strings, strings
from relsift.core.firing import DIGITS, rows_of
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


def track_record(fired: csr_array, relation: Symbols, corpus: Corpus) -> tuple[Floats, Strings]:
    """[rules]: the share of each rule's candidates that have its relation, and the shortest one."""
    rules, candidate = len(relation), rows_of(fired)
    labels = corpus.labels.toarray()
    right = labels[candidate, relation.ids[fired.indices]]
    hits = np.bincount(fired.indices[right], minlength=rules)
    precision = hits / np.bincount(fired.indices, minlength=rules).clip(1)
    return precision.round(DIGITS), _examples(corpus, candidate[right], fired.indices[right], rules)


def _examples(corpus: Corpus, candidate: Ints, rule: Ints, rules: int) -> Strings:
    mentions, pairs = corpus.mentions, corpus.candidates
    by_length = np.argsort(corpus.sentences.length[mentions.sentence[pairs.head]], kind="stable")
    shortest = np.full(rules, len(pairs))
    np.minimum.at(shortest, rule, np.argsort(by_length)[candidate])
    rows, row_of_rule = np.unique(np.append(by_length, -1)[shortest], return_inverse=True)

    def mark(row: int) -> str:
        sentence = mentions.sentence[pairs.head[row]]
        forms = corpus.tokens.form[slice(*corpus.offsets[sentence : sentence + 2])].tolist()
        for name, mention in (("$1", pairs.head[row]), ("$2", pairs.tail[row])):
            forms[mentions.start[mention]] = f"[{name} {forms[mentions.start[mention]]}"
            forms[mentions.end[mention] - 1] += "]"
        return " ".join(forms)

    return strings("" if row < 0 else mark(row) for row in rows.tolist())[row_of_rule]
