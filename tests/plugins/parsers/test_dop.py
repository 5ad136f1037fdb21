from collections import Counter
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest

from relsift.core import UserError
from relsift.plugins.parsers.dop.fragments import Fragments, shapes_up_to
from relsift.plugins.parsers.ncmi.forest import Forest

NAMES = ["A", "B"]


def forests_of(enumerated, lengths=(1, 2, 3, 4)):
    rng, found = np.random.default_rng(0), []
    for n in lengths:
        sentence, trees = np.repeat(np.arange(6), 2), enumerated.trees(n)
        symbols = rng.integers(0, len(NAMES), (6, n))[sentence]
        found.append(Forest(sentence, symbols, rng.choice(trees, 12), np.tile([0.75, 0.25], 6)))
    return found


def slot_tree(symbols, heads):
    """Nested (label, filler, {branch: slot}), by the definition."""

    def slot(label, further, words):
        if not words:
            return label, "STOP", {}
        word, name = words[0], NAMES[symbols[words[0]]]
        dependents = [d for d, head in enumerate(heads) if head == word + 1]
        sides = {"left": [d for d in dependents[::-1] if d < word]}
        sides["right"] = [d for d in dependents if d > word]
        below = {s: slot(f"{name} {s}", f"{name} further {s}", sides[s]) for s in sides}
        return label, name, below | {"next": slot(further, further, words[1:])}

    return slot("root", "beside root", [list(heads).index(0)])


def pieces(slot, most):
    """Each fragment that starts at a slot: (text, size, the slots left open)."""
    _, filler, below = slot
    options = [
        [(None, 0, [child])]
        + [
            (f"{branch}: {text}", *rest)
            for text, *rest in (pieces(child, most - 1) if most > 1 else [])
        ]
        for branch, child in below.items()
    ]
    for chosen in product(*options):
        size, inner = 1 + sum(c[1] for c in chosen), ", ".join(c[0] for c in chosen if c[0])
        if size <= most:
            yield f"{filler}({inner})" if inner else filler, size, [s for c in chosen for s in c[2]]


def derivations(slots, grammar, most):
    if not slots:
        yield []
        return
    for text, _, left_open in pieces(slots[0], most):
        if (fragment := f"{slots[0][0]}: {text}") in grammar:
            for rest in derivations(left_open + slots[1:], grammar, most):
                yield [fragment, *rest]


def describe(fragments, row, names):
    """A fragment as text, such as `VERB right: NOUN(left: DET)`."""
    base, shapes = fragments.symbols + 1, shapes_up_to(fragments.slots)
    digits = (4 * fragments.symbols + 2, base, len(shapes), *[base] * (fragments.slots - 1))
    label, top, shape, *others = map(int, np.unravel_index(fragments.keys[row], digits))
    fillers = [[*names, "STOP"][filler] for filler in (top, *others)]

    def text(member):
        below = ", ".join(
            f"{('left', 'right', 'next')[branch]}: {text(other)}"
            for other, (above, branch) in enumerate(shapes[shape])
            if above == member
        )
        return f"{fillers[member]}({below})" if below else fillers[member]

    head, place = divmod(label, 4)
    side = ("left", "further left", "right", "further right")[place]
    slot = f"{names[head]} {side}" if head < fragments.symbols else ("root", "beside root")[place]
    return f"{slot}: {text(0)}"


def grammar_of(fragments):
    return {describe(fragments, row, NAMES): p for row, p in enumerate(fragments.probability)}


def normalised(counts, grammar, smoothing):
    totals = Counter()
    for fragment in grammar:
        totals[fragment.split(":")[0]] += counts[fragment] + smoothing
    return {f: (counts[f] + smoothing) / totals[f.split(":")[0]] for f in grammar}


def test_shapes_are_the_ternary_trees():
    assert [len(shapes_up_to(slots)) for slots in (1, 2, 3, 4)] == [1, 4, 16, 71]


@pytest.mark.parametrize("most", [1, 2, 3, 4])
def test_fragments_start_from_their_relative_frequencies(enumerated, most):
    forests, counts, having = forests_of(enumerated), Counter(), {}
    for n, forest in enumerate(forests):
        for sentence, symbols, heads, weight in zip(*forest, strict=True):
            slots = [slot_tree(symbols, heads)]
            for slot in slots:
                slots += slot[2].values()
                for text, _, _ in pieces(slot, most):
                    counts[f"{slot[0]}: {text}"] += weight
                    having.setdefault(f"{slot[0]}: {text}", set()).add((n, sentence))
    grammar = grammar_of(Fragments.count(forests, len(NAMES), most, support=3, smoothing=0.1))
    supported = {fragment for fragment in having if len(having[fragment]) >= 3 and "(" in fragment}
    assert {fragment for fragment in grammar if "(" in fragment} == supported
    assert grammar == pytest.approx(normalised(counts, grammar, 0.1))


@pytest.mark.parametrize("most", [1, 2, 3, 4])
def test_probabilities_and_em_sum_over_all_derivations(enumerated, most):
    forests = forests_of(enumerated, (1, 2, 3))
    fragments = Fragments.count(forests, len(NAMES), most, support=2, smoothing=0.1)
    grammar, counts, likelihood = grammar_of(fragments), Counter(), 0
    for forest in forests:
        found = np.exp(fragments.log_probability(forest.symbols, forest.heads))
        ways = {sentence: [] for sentence in forest.sentence}
        for probability, sentence, symbols, heads, weight in zip(found, *forest, strict=True):
            every = list(derivations([slot_tree(symbols, heads)], grammar, most))
            chances = [np.prod([grammar[fragment] for fragment in way]) for way in every]
            assert probability == pytest.approx(sum(chances))
            ways[sentence] += zip(every, weight * np.array(chances), strict=True)
        for options in ways.values():
            total = sum(chance for _, chance in options)
            likelihood += np.log(total)
            for way, chance in options:
                for fragment in way:
                    counts[fragment] += chance / total
    after, before = fragments.reestimate(forests, smoothing=0.1)
    assert before == pytest.approx(likelihood)
    assert grammar_of(after) == pytest.approx(normalised(counts, grammar, 0.1))


def test_the_likelihood_never_falls(enumerated):
    forests, likelihoods = forests_of(enumerated), []
    fragments = Fragments.count(forests, len(NAMES), 3, support=2, smoothing=1e-9)
    for _ in range(20):
        fragments, likelihood = fragments.reestimate(forests, 1e-9)
        likelihoods.append(likelihood)
    assert all(after >= before - 1e-6 for before, after in pairwise(likelihoods))
    assert likelihoods[-1] > likelihoods[0] + 1


def test_what_is_not_a_tree_or_a_grammar_is_not_followed(enumerated):
    fragments = Fragments.count(forests_of(enumerated), len(NAMES), 2, support=2, smoothing=0.1)
    symbols = np.zeros((4, 3), int)
    heads = np.array([[2, 1, 0], [0, 0, 1], [2, 3, 1], [0, 2, 1]])
    assert np.isneginf(fragments.log_probability(symbols, heads)).all()
    with pytest.raises(ValueError, match="outside"):
        fragments.log_probability(symbols, heads + 2)
    with pytest.raises(UserError, match="damaged"):
        replace(fragments, keys=fragments.keys + 1).log_probability(symbols, heads)
