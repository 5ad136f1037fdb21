import random
from collections import defaultdict
from itertools import pairwise, product

import numpy as np
import pytest

from relsift.core import BadPattern, Mention, Relation, Sentence, corpus_of, sentences_of
from relsift.core.data.trees import chain
from relsift.plugins.patterns import RecipeSettings
from relsift.plugins.patterns.recipe import GraphPatterns, SurfacePatterns

SURFACE, GRAPH = SurfacePatterns(RecipeSettings(1)), GraphPatterns(RecipeSettings(1))


def random_corpus(seed, sentences=200):
    rng = random.Random(seed)

    def sentence():
        length = rng.randint(5, 9)
        order, heads = rng.sample(range(length), length), [0] * length
        for placed, token in enumerate(order[1:], 1):
            heads[token] = rng.choice(order[:placed]) + 1
        cuts = sorted(rng.sample(range(length + 1), 4))
        relation = Relation(*rng.sample([0, 1], 2), rng.choice("RS"))
        mentions = [Mention(*cuts[:2]), Mention(*cuts[2:])]
        return Sentence(rng.choices("abC", k=length), mentions, [relation], heads=heads)

    return corpus_of(sentence() for _ in range(sentences))


def reference_paths(sentence, head, tail):
    """Each path as token positions, by breadth-first search between the mentions' roots."""
    parent = [each - 1 for each in sentence.heads]
    spans = [range(*sentence.mentions[each][:2]) for each in (head, tail)]
    for source, target in product(*([t for t in span if parent[t] not in span] for span in spans)):
        trails = [[source]]
        for trail in trails:
            near = (
                t for t in range(len(parent)) if trail[-1] == parent[t] or t == parent[trail[-1]]
            )
            trails += [[*trail, token] for token in near if token not in trail]
        path = next(trail for trail in trails if trail[-1] == target)
        path = path[max(n for n, token in enumerate(path) if token in spans[0]) :]
        yield path[: min(n for n, token in enumerate(path) if token in spans[1]) + 1]


def reference_graph(sentence, head, tail):
    for path in reference_paths(sentence, head, tail):
        words = [*(sentence.forms[token].lower() for token in path[1:-1]), "$2"]
        arcs = ["<-" if sentence.heads[a] == b + 1 else "->" for a, b in pairwise(path)]
        yield " ".join(["$1", *(f"{arc} {word}" for arc, word in zip(arcs, words, strict=True))])


def reference_surface(sentence, head, tail):
    for path in reference_paths(sentence, head, tail):
        pieces = [form.lower() if n in path else "*" for n, form in enumerate(sentence.forms)]
        for name, mention in (("$1", sentence.mentions[head]), ("$2", sentence.mentions[tail])):
            pieces[mention.start : mention.end] = [name] * (mention.end - mention.start)
        pairs = pairwise(["", *pieces])
        yield " ".join(b for a, b in pairs if a != b or b.isalpha()).strip("* ")


def test_the_pattern_of_the_paper():
    forms = ["Friedman", ",", "a", "conservative", "economist", "who", "died"]
    mentions, title = [Mention(0, 1), Mention(4, 5)], [Relation(0, 1, "title")]
    corpus = corpus_of([Sentence(forms, mentions, title, heads=[2, 6, 5, 5, 6, 7, 0])])
    assert GRAPH.propose(corpus, corpus.gold).patterns == ["$1 <- , <- who -> $2"]
    assert SURFACE.propose(corpus, corpus.gold).patterns == ["$1 , * $2 who"]
    assert SURFACE.compile(["$1 , * $2 who"])(corpus, None).toarray().tolist() == [[1], [0]]
    backwards = GRAPH.compile(["$2 <- WHO -> , -> $1", "$1 <- , <- whom -> $2"])
    assert backwards(corpus, corpus.gold).toarray().tolist() == [[1, 0], [0, 0]]


@pytest.mark.parametrize("least", [1, 4])
@pytest.mark.parametrize(
    ("kind", "reference"), [(GraphPatterns, reference_graph), (SurfacePatterns, reference_surface)]
)
def test_proposals_and_support_agree_with_a_plain_search(kind, reference, least):
    corpus, pairs = random_corpus(0), defaultdict(set)
    for sentence in sentences_of(corpus):
        ((head, tail, relation),) = sentence.relations
        names = [sentence.forms[slice(*sentence.mentions[each][:2])] for each in (head, tail)]
        for pattern in reference(sentence, head, tail):
            pairs[pattern, relation].add(str(names))
    proposals = kind(RecipeSettings(least)).propose(corpus, corpus.gold)
    found = {
        (proposals.patterns[row], corpus.relations.type.names[column]): count
        for (row, column), count in proposals.support.todok().items()
    }
    assert found == {rule: len(seen) for rule, seen in pairs.items() if len(seen) >= least} != {}
    assert proposals.proposed == len({pattern for pattern, _ in pairs})


def test_graph_patterns_match_the_candidates_that_have_their_path():
    corpus = random_corpus(1)
    patterns = GRAPH.propose(corpus, corpus.gold).patterns
    paths = [set(reference_graph(s, *pair)) for s in sentences_of(corpus) for pair in s.candidates]
    found = GRAPH.compile(patterns)(corpus, corpus.gold).toarray().tolist()
    assert found == [[pattern in own for pattern in patterns] for own in paths]


def test_graph_and_surface_patterns_match_alike_under_left_branching_trees():
    train, test = random_corpus(2), random_corpus(3)

    def columns(kind):
        patterns = kind.propose(train, chain(train.sentences.length)).patterns
        return sorted(
            kind.compile(patterns)(test, chain(test.sentences.length)).toarray().T.tolist()
        )

    assert columns(GRAPH) == columns(SURFACE)
    assert np.sum(columns(GRAPH)) > 300


@pytest.mark.parametrize("kind", [SURFACE, GRAPH])
def test_corpora_with_no_relation_or_no_candidate(kind):
    for mentions in ([], [Mention(0, 1), Mention(1, 2)]):
        corpus = corpus_of([Sentence(["A", "B"], mentions, [], heads=[2, 0])])
        assert kind.propose(corpus, corpus.gold).patterns == []
        assert kind.compile([])(corpus, corpus.gold).shape == (len(mentions), 0)


@pytest.mark.parametrize("pattern", ["$1 founded $2", "$1 <- * -> $2", "$1 $2", "$1 -> $2 -> a"])
def test_a_graph_model_refuses_other_patterns(pattern):
    with pytest.raises(BadPattern, match="not a graph pattern"):
        GRAPH.compile([pattern])
