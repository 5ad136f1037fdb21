from collections import Counter
from itertools import combinations
from math import log

import numpy as np
import pytest

from relsift.core import Sentence, corpus_of
from relsift.plugins.parsers.induction import training_set
from relsift.plugins.parsers.ncmi.association import cmi
from relsift.plugins.parsers.ncmi.forest import REACH, Forest, forests, relations
from relsift.plugins.parsers.settings import NcmiSettings


@pytest.mark.parametrize("signed", [True, False])
def test_cmi_is_the_papers_equation(signed):
    rng = np.random.default_rng(0)
    sentences = [rng.integers(0, 4, n).tolist() for n in rng.integers(1, 9, 30)]
    symbols, triples = np.concatenate(sentences), Counter()
    for sentence in sentences:
        for (i, x), (j, y) in combinations(enumerate(sentence), 2):
            if j - i <= 3:
                triples.update([(x, y, j - i)] if signed else [(x, y, j - i), (y, x, j - i)])
    p = {triple: count / triples.total() for triple, count in triples.items()}
    share = np.bincount(symbols) / len(symbols)
    expected = {(x, y, d): q * log(q / share[x] / share[y]) for (x, y, d), q in p.items()}

    found = cmi(symbols, np.array([len(s) for s in sentences]), 5, 3, signed)
    for x, y, d in np.ndindex(found.shape):
        assert found[x, y, d] == pytest.approx(expected.get((x, y, d + 1), 0))


def test_every_rooting_of_each_top_tree_shares_the_weight_of_its_rank():
    corpus = corpus_of([Sentence(list("abc"), tags=["NOUN", "VERB", "ADJ"])])
    settings = NcmiSettings(priors="none")
    (forest,) = forests(training_set(corpus, settings, seed=0), settings)
    assert len(set(map(tuple, forest.heads))) == 9
    assert forest.weight == pytest.approx(np.repeat([6, 3, 2], 3) / 33)


def test_relations_are_counted_by_head_dependent_and_signed_distance():
    symbols, heads = np.array([[0, 1, 2]] * 2), np.array([[3, 3, 0], [0, 3, 1]])
    table = relations([Forest(np.zeros(2, int), symbols, heads, np.array([0.75, 0.25]))], 3, 1.0)
    counts = np.exp(table.arc) - 1
    assert {tuple(at): counts[tuple(at)] for at in np.argwhere(counts).tolist()} == pytest.approx(
        {(2, 0, REACH - 2): 0.75, (2, 1, REACH - 1): 1, (0, 2, REACH + 1): 0.25}
    )
    assert np.exp(table.root) - 1 == pytest.approx([0.25, 0, 0.75])


def test_frequent_prepositions_are_symbols_of_their_own():
    tags = ["IN", "NN"]
    corpus = corpus_of(
        [Sentence(["Of", "it"], tags=tags)] * 20 + [Sentence(["at", "of"], tags=tags)]
    )
    alphabet = training_set(corpus, NcmiSettings(), seed=0, preposition_count=20).alphabet
    assert [alphabet.names[s] for s in alphabet.encode(corpus)[-4:]] == ["of", "NN", "IN", "NN"]
