"""The two pattern types of Illig, Roth and Klakow (2014): a path as a graph, and flattened."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, vstack

from relsift.core import Corpus, Matcher, Needs, PatternType, Proposals, RuleMatcher, Trees
from relsift.core.data.columns import Ints, Symbols, offsets_of
from relsift.core.run.threads import in_shares
from relsift.plugins.patterns import RecipeSettings, paths, syntax
from relsift.plugins.patterns.matcher import TrieMatcher
from relsift.plugins.patterns.paths import Chains, graph_chains, surface_chains
from relsift.plugins.patterns.syntax import Malformed, Variable, Word, parse, parse_each, types_in
from relsift.plugins.patterns.wording import SurfaceWording

BATCH = 1 << 16  # candidates whose paths are held at once
ARCS = syntax.UP, syntax.DOWN


class SurfacePatterns(PatternType):
    def __init__(self, settings: RecipeSettings) -> None:
        self.settings = settings

    def propose(self, corpus: Corpus, trees: Trees | None) -> Proposals:
        proposals = _propose(surface_chains, corpus, trees, self.settings.min_support)
        return replace(proposals, wording=SurfaceWording(corpus))

    def compile(self, patterns: Sequence[str]) -> Matcher:
        return TrieMatcher(patterns, self.classes)

    def compile_rules(self, patterns: Sequence[str], groups: Ints) -> RuleMatcher | None:
        return TrieMatcher(patterns, self.classes, groups=groups)

    def entity_types(self, patterns: Sequence[str]) -> set[str]:
        return types_in(patterns)


class GraphPatterns(PatternType):
    needs_to_match: Needs = frozenset({"trees"})

    def __init__(self, settings: RecipeSettings) -> None:
        self.settings = settings

    def propose(self, corpus: Corpus, trees: Trees | None) -> Proposals:
        return _propose(graph_chains, corpus, trees, self.settings.min_support)

    def compile(self, patterns: Sequence[str]) -> Matcher:
        return GraphMatcher(patterns)


def _propose(
    spell: Callable[[Corpus, Ints, Ints], Chains], corpus: Corpus, trees: Trees | None, least: int
) -> Proposals:
    """The patterns that `least` distinct entity pairs of one relation generate."""
    assert trees is not None
    candidate, relation = corpus.labels.nonzero()
    relations = corpus.labels.shape[1]
    chains = spell(corpus, trees.head, candidate)
    _, example, pattern = np.unique(chains.keys(), return_index=True, return_inverse=True)
    pairs, pair = np.unique(corpus.entity_pairs(corpus.candidates[candidate]), return_inverse=True)
    rule = pattern * relations + relation[chains.row]
    attested = np.unique(rule * len(pairs) + pair[chains.row]) // len(pairs)
    rule, support = np.unique(attested, return_counts=True)
    enough = support >= least
    survivors, row = np.unique(rule[enough] // relations, return_inverse=True)
    return Proposals(
        [chains.write(chain, corpus.words.names) for chain in example[survivors]],
        csr_array((support[enough], (row, rule[enough] % relations)), (len(survivors), relations)),
        proposed=len(example),
    )


class GraphMatcher:
    """Looks the hash of each candidate's paths up among those of the patterns."""

    def __init__(self, patterns: Sequence[str]) -> None:
        parsed = list(parse_each(patterns, _read_path))
        self.words = Symbols.of(word for words, _ in parsed for word in ("", *words, ""))
        self.links = np.array([link for _, links in parsed for link in links], np.int64)
        self.offsets = offsets_of(np.array([len(links) for _, links in parsed], np.int64))

    def __call__(self, corpus: Corpus, trees: Trees | None) -> csr_array:
        assert trees is not None
        count = len(self.offsets) - 1
        word = self.words.encode(corpus.words.names, missing=len(corpus.words.names)) + 2
        word[self.offsets[:-1]], word[self.offsets[1:] - 1] = 0, 1
        wanted = Chains(np.arange(count), self.offsets, word, self.links).keys()
        # A last key that nothing has gives every search a place to end.
        keys, key = np.unique(np.append(wanted, np.iinfo(np.int64).max), return_inverse=True)
        owners = csr_array((np.ones(count, bool), (key[:-1], np.arange(count))), (len(keys), count))

        def match(start: int, stop: int) -> csr_array:
            chains = graph_chains(corpus, trees.head, np.arange(start, stop))
            place = np.searchsorted(keys, found := chains.keys())
            hit = keys[place] == found
            shape = stop - start, len(keys)
            return csr_array((hit[hit], (chains.row[hit], place[hit])), shape) @ owners

        def share(start: int, stop: int) -> list[csr_array]:
            return [match(at, min(at + BATCH, stop)) for at in range(start, stop or 1, BATCH)]

        shares = in_shares(share, len(corpus.candidates), least=BATCH)
        return vstack([part for parts in shares for part in parts], format="csr")


def _read_path(pattern: str) -> tuple[list[str], list[int]]:
    """The words between $1 and $2, and the link of every item."""
    elements = parse(pattern)
    up, down = paths.UP, paths.DOWN
    if elements[0] == Variable(2):
        elements, up, down = elements[::-1], down, up
    words = [each.text for each in elements if type(each) is Word and each == Word(each.text)]
    links = [up if arc == syntax.UP else down for arc in elements if arc in ARCS]
    alternating = all(arc in ARCS for arc in elements[1::2]) and len(links) == len(words) + 1
    plain = (elements[0], elements[-1]) == (Variable(1), Variable(2))
    if not (alternating and plain and len(elements) == 2 * len(links) + 1):
        raise Malformed(
            f"'{pattern}' is not a graph pattern",
            "Join $1, plain words and $2 by arrows from head to dependent: '$1 <- founded -> $2'.",
        )
    return words, [paths.ADJACENT, *links]
