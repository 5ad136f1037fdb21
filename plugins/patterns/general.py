"""Many small, overlapping patterns for a scorer to weigh: filled templates, and parser paths."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from relsift.core import Corpus, Matcher, PatternType, Proposals, RuleMatcher, Trees
from relsift.core.data.columns import Ints
from relsift.plugins.patterns import GeneralSettings
from relsift.plugins.patterns.classes import partitions
from relsift.plugins.patterns.filling import Fillings, TemplateFiller
from relsift.plugins.patterns.matcher import TrieMatcher
from relsift.plugins.patterns.paths import Chains, surface_chains
from relsift.plugins.patterns.syntax import types_in
from relsift.plugins.patterns.tally import Tallies, Tally, most_associated
from relsift.plugins.patterns.templates import argument_templates, context_templates
from relsift.plugins.patterns.wording import SurfaceWording

LONGEST_PATH = 5  # words; a longer path hardly ever recurs


class Family(NamedTuple):
    """Patterns of one shape that have enough support."""

    tallies: Tallies
    write: Callable[[Ints], list[str]]  # some of them, by their rows in `tallies`
    memorising: bool = False


class GeneralPatterns(PatternType):
    def __init__(self, settings: GeneralSettings) -> None:
        self.settings = settings
        self.needs = frozenset({"trees"} if settings.paths else ())
        self._last: tuple[list[str], Matcher] | None = None

    def propose(self, corpus: Corpus, trees: Trees | None) -> Proposals:
        tally = Tally(corpus, self.settings.min_support)
        settings, typed = self.settings, is_typed(corpus)
        self.classes, class_of = (
            partitions(corpus, settings.language).named(corpus) if settings.classes else ({}, [])
        )
        filler = TemplateFiller(corpus, tally.sample, class_of)
        groups = [
            filled(template, filler.fill(template), tally, False)
            for template in context_templates(typed, len(class_of))
        ]
        groups += self.conditions(corpus, trees, tally, class_of)
        if trees is not None and settings.paths:
            groups += (
                _traced(chains, gap, corpus, tally)
                for chains, gap in _generalised(corpus, trees, tally.related)
            )
        if self.settings.argument_words:
            groups += (
                filled(template, filler.fill(template), tally, True)
                for template in argument_templates(typed, len(class_of))
            )

        found: dict[str, bool] = {}
        for group, rows in zip(
            groups, most_associated([each.tallies for each in groups]), strict=True
        ):
            found |= dict.fromkeys(group.write(rows), group.memorising)
        patterns, memorising = list(found), np.fromiter(found.values(), bool)
        self._last = patterns, self.matcher(patterns)
        matches = self.compile(patterns)(corpus, trees)
        support = support_of(corpus, matches)
        return Proposals(
            patterns,
            support,
            tally.distinct,
            matches,
            memorising,
            self.classes,
            SurfaceWording(corpus, settings.language, self.classes),
        )

    def conditions(
        self,
        corpus: Corpus,
        trees: Trees | None,
        tally: Tally,
        class_of: Sequence[Mapping[str, str]],
    ) -> Iterator[Family]:
        """Patterns that test the tree, of which there are none here."""
        return iter(())

    def matcher(self, patterns: Sequence[str]) -> Matcher:
        """A new matcher."""
        return TrieMatcher(patterns, self.classes)

    def compile(self, patterns: Sequence[str]) -> Matcher:
        return self._last[1] if self._last and self._last[0] is patterns else self.matcher(patterns)

    def compile_rules(self, patterns: Sequence[str], groups: Ints) -> RuleMatcher | None:
        return TrieMatcher(patterns, self.classes, groups=groups)

    def entity_types(self, patterns: Sequence[str]) -> set[str]:
        return types_in(patterns)


def is_typed(corpus: Corpus) -> bool:
    """Whether its mentions have types that tell them apart."""
    return int(np.count_nonzero(corpus.mentions.type.counts())) > 1


def filled(template: str, fillings: Fillings, tally: Tally, memorising: bool) -> Family:
    """The patterns that enough of a template's fillings spell."""
    tallies = tally.count(fillings.keys(), fillings.candidate, by_pair=not memorising)
    kept = fillings[tallies.row]
    return Family(tallies, lambda rows: kept[rows].write(template), memorising)


def _traced(chains: Chains, gap: str, corpus: Corpus, tally: Tally) -> Family:
    tallies = tally.count(chains.keys(), tally.related[chains.row], by_pair=True)
    # Paths that occur alike still match differently with short gaps and with long ones.
    tallies, words = replace(tallies, signature=tallies.signature + len(gap)), corpus.words.names
    return Family(
        tallies, lambda rows: [chains.write(row, words, gap) for row in tallies.row[rows]]
    )


def _generalised(corpus: Corpus, trees: Trees, candidates: Ints) -> Iterator[tuple[Chains, str]]:
    """Each tree's surface patterns and their gap: whole, with long gaps, and cut to two words."""
    for heads in [trees.head, *([] if trees.runners_up is None else trees.runners_up.T)]:
        chains = surface_chains(corpus, heads, candidates)
        lengths = np.diff(chains.offsets)
        is_word, words = chains.word >= 2, np.repeat(lengths - 2, lengths)
        rank = np.cumsum(is_word) - np.repeat(np.cumsum(lengths - 2), lengths) + words  # from 1
        whole = chains.only(words <= LONGEST_PATH)
        yield from ((whole, "*"), (whole, "**"))
        first, last = rank == 1, rank == words
        for chosen in (first, last, first | last, rank <= 2, rank >= words - 1):
            yield chains.only((chosen | ~is_word) & (words > 1)), "**"


def support_of(corpus: Corpus, matches: csr_array) -> csr_array:
    """[patterns, relations]: the distinct entity pairs of the relation that the pattern matches."""
    candidate, relation = corpus.labels.nonzero()
    relations = corpus.labels.shape[1]
    pair = corpus.entity_pairs(corpus.candidates[candidate])
    facts, fact = np.unique(pair * relations + relation, return_inverse=True)

    def summing(owner: Ints, member: Ints, shape: tuple[int, int], kind: type) -> csr_array:
        places = owner.astype(np.int32), member.astype(np.int32)
        return csr_array((np.ones(len(owner), kind), places), shape)

    stated = summing(fact, candidate, (len(facts), matches.shape[0]), bool) @ matches
    by_relation = summing(
        facts % relations, np.arange(len(facts)), (relations, len(facts)), np.int32
    )
    return csr_array((by_relation @ stated).T)
