import random
import re
from collections import defaultdict

import numpy as np
import pytest

from relsift.core import Mention, Relation, Sentence, corpus_of
from relsift.plugins.patterns import GeneralSettings
from relsift.plugins.patterns.filling import TemplateFiller
from relsift.plugins.patterns.general import GeneralPatterns
from relsift.plugins.patterns.matcher import TrieMatcher
from relsift.plugins.patterns.syntax import parse, write
from relsift.plugins.patterns.tally import Tally, most_associated
from relsift.plugins.patterns.templates import argument_templates, context_templates

WORDS = ["founded", "founder", "of", "*", "'s", "a b", "100%", "1999", "]", "Acme", "=", "$1"]


@pytest.fixture(scope="module")
def corpus():
    rng = random.Random(0)

    def sentence():
        forms = rng.choices(WORDS, k=rng.randint(6, 14))
        cuts = sorted(rng.sample(range(len(forms) + 1), 6))
        spans = [(cuts[0], cuts[1]), (cuts[rng.choice([1, 2])], cuts[3]), (cuts[4], cuts[5])]
        mentions = [Mention(*span, rng.choice(["PER", "WORK OF ART"])) for span in spans]
        return Sentence(forms, mentions, [Relation(*rng.sample(range(3), 2), rng.choice("RS"))])

    crowded = Sentence(WORDS, [Mention(n, n + 1, "PER") for n in range(6)], [])
    return corpus_of([crowded, *(sentence() for _ in range(60))])


def propose(corpus, trees=None, **settings):
    return GeneralPatterns(GeneralSettings(**settings)).propose(corpus, trees)


def test_a_filled_template_matches_the_candidates_that_filled_it(corpus):
    name, like = "{like:of}", ["of", "founded"]
    filler = TemplateFiller(corpus, np.arange(len(corpus.candidates)), [dict.fromkeys(like, name)])
    for template in context_templates(True, levels=1) + argument_templates(True, levels=1):
        fillings, fillers = filler.fill(template), defaultdict(set)
        written = fillings.write(template)
        for pattern, candidate in zip(written, fillings.candidate.tolist(), strict=True):
            fillers[pattern].add(candidate)
        assert len(set(fillings.keys().tolist())) == len(fillers) > 0, template
        found = TrieMatcher(list(fillers), {name: like})(corpus).tocsc()
        matched = [set(rows.tolist()) for rows in np.split(found.indices, found.indptr[1:-1])]
        if re.search("ITEM|SHAPE", template):  # A token gives these only its best filling.
            assert all(map(set.issubset, fillers.values(), matched)), template
        else:
            assert list(fillers.values()) == matched, template


def test_proposals_are_distinct_well_formed_and_counted_by_entity_pair(corpus):
    proposals = propose(corpus)
    patterns = proposals.patterns
    assert len(set(patterns)) == len(patterns) > 500
    assert all(write(*parse(pattern)).lower() == pattern.lower() for pattern in patterns)
    matches = TrieMatcher(list(patterns), proposals.classes)(corpus).toarray()
    assert (proposals.matches.toarray() == matches).all()
    pair, labels = corpus.entity_pairs(corpus.candidates), corpus.labels.toarray()
    support = [[len(set(pair[hit & label])) for label in labels.T] for hit in matches.T]
    assert proposals.support.toarray().tolist() == support


def test_argument_words_can_be_turned_off(corpus):
    def tests_words(pattern):
        conditions = [each for element in parse(pattern) for each in getattr(element, "words", ())]
        return any(type(each).__name__ in ("Word", "Like") for each in conditions)

    proposals = propose(corpus)
    assert proposals.memorising.tolist() == list(map(tests_words, proposals.patterns))
    assert proposals.memorising.any()
    assert not any(map(tests_words, propose(corpus, argument_words=False).patterns))


def test_paths_give_patterns_that_no_template_has():
    def sentence(name, far, relations):
        forms = [name, "x", "x", "x", "x", "x", "x", name + "s", *["x"] * 6, far]
        heads = [15, *[1] * 6, 15, *[8] * 6, 0]
        return Sentence(forms, [Mention(0, 1), Mention(7, 8)], relations, heads=heads)

    married = [sentence(f"m{n}", "married", [Relation(0, 1, "spouse")]) for n in range(4)]
    corpus = corpus_of(married + [sentence(f"o{n}", "met", []) for n in range(4)])
    assert "$1 ** $2 ** married" in propose(corpus, corpus.gold).patterns
    assert not any("married" in pattern for pattern in propose(corpus).patterns)
    assert GeneralPatterns(GeneralSettings(paths=False)).needs == set()


def test_the_tally_counts_pairs_and_keeps_one_of_patterns_that_occur_alike():
    names, related = "AABC", [Relation(0, 1, "R")]
    corpus = corpus_of(
        Sentence([name, "Z"], [Mention(0, 1), Mention(1, 2)], related, [(0, 1)]) for name in names
    )
    tally = Tally(corpus, least=2)
    keys, candidate = np.array([7, 7, 8, 8, 9, 9, 5, 5]), np.array([0, 1, 2, 3, 2, 3, 0, 0])
    by_pair, by_candidate = (tally.count(keys, candidate, by_pair) for by_pair in (True, False))
    assert sorted(keys[by_pair.row]) == [8, 9]
    assert sorted(keys[by_candidate.row]) == [7, 8, 9]
    first, second = most_associated([by_pair, by_candidate])
    assert len(first) == 1 and keys[by_candidate.row[second]].tolist() == [7]
