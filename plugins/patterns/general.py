"""Many small, overlapping patterns for a scorer to weigh: filled templates, and parser paths."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from relsift.core import Corpus, Matcher, PatternType, Proposals, Trees
from relsift.core.columns import Bools, Ints, offsets_of
from relsift.plugins.patterns import GeneralSettings, templates
from relsift.plugins.patterns.filling import Filler
from relsift.plugins.patterns.matcher import TrieMatcher
from relsift.plugins.patterns.paths import ADJACENT, APART, Chains, surface_chains

SAMPLE = 100_000  # labelled candidates to propose from, and as many others
VETO_SUPPORT = 5  # how many times `min_support` a pattern needs if it never has a relation
LONGEST_PATH = 5  # words


class GeneralPatterns(PatternType):
    def __init__(self, settings: GeneralSettings) -> None:
        self.settings = settings
        self.needs = frozenset({"trees"} if settings.paths else ())
        self._compiled: tuple[Sequence[str], Matcher] | None = None

    def propose(self, corpus: Corpus, trees: Trees | None) -> Proposals:
        related = np.diff(corpus.labels.indptr) > 0
        sample = np.union1d(_spread(related), _spread(~related))
        tally = Tally(corpus, related, self.settings.min_support)
        filler = Filler(corpus, sample)
        typed = int(np.count_nonzero(corpus.mentions.type.counts())) > 1

        def filled(template: str, by_pair: bool) -> list[str]:
            fillings = filler.fill(template)
            return fillings[tally.survivors(fillings.keys(), fillings.candidate, by_pair)].write(
                template
            )

        found: dict[str, bool] = {}  # whether it tests the arguments' words
        for template in templates.context_templates(typed):
            found |= dict.fromkeys(filled(template, by_pair=BYPAIR), False)
        if trees is not None:
            for chains, links in _generalised(corpus, trees, sample[related[sample]]):
                rows = tally.survivors(chains.keys(), chains.row, by_pair=True)
                found |= {chains.write(row, corpus.words.names, links): False for row in rows}
        if self.settings.argument_words:
            for template in templates.argument_templates(typed):
                found |= dict.fromkeys(filled(template, by_pair=False), True)

        patterns = list(found)
        self._compiled = patterns, TrieMatcher(patterns)
        matches = self.compile(patterns)(corpus, None)
        memorising = np.fromiter(found.values(), bool)
        return Proposals(patterns, tally.support(matches), tally.seen, matches, memorising)

    def compile(self, patterns: Sequence[str]) -> Matcher:
        if self._compiled and self._compiled[0] is patterns:
            return self._compiled[1]
        return TrieMatcher(patterns)


BYPAIR = True


class Tally:
    """Counts the evidence for patterns that are known so far only by their keys."""

    def __init__(self, corpus: Corpus, related: Bools, least: int) -> None:
        self.corpus, self.related, self.least, self.seen = corpus, related, least, 0
        self.pair = np.unique(corpus.entity_pairs(corpus.candidates), return_inverse=True)[1]

    def survivors(self, keys: Ints, candidate: Ints, by_pair: bool) -> Ints:
        """One row for each key that enough entity pairs, or else candidates, have."""
        distinct, pattern = np.unique(keys, return_inverse=True)
        self.seen += len(distinct)
        witness, width = self.pair[candidate] if by_pair else candidate, len(self.pair)
        witnessed = np.sort(pattern * width + witness)
        count = np.bincount(witnessed[np.diff(witnessed, prepend=-1) > 0] // width)
        related = np.bincount(pattern, self.related[candidate]) > 0
        row = np.zeros(len(distinct), np.int64)
        row[pattern] = np.arange(len(pattern))
        return row[count >= np.where(related, self.least, VETO_SUPPORT * self.least)]

    def support(self, matches: csr_array) -> csr_array:
        """[patterns, relations]: the distinct entity pairs of the relation that it matches."""
        candidate, relation = self.corpus.labels.nonzero()
        relations = self.corpus.labels.shape[1]
        facts, fact = np.unique(self.pair[candidate] * relations + relation, return_inverse=True)
        shape = len(facts), matches.shape[0]
        stated = csr_array((np.ones(len(fact), bool), (fact, candidate)), shape) @ matches
        ones, rows = np.ones(len(facts), np.int32), np.arange(len(facts))
        owners = csr_array((ones, (facts % relations, rows)), (relations, len(facts)))
        return csr_array((owners @ stated).T)


def _spread(chosen: Bools) -> Ints:
    """Up to `SAMPLE` of the chosen rows, evenly spaced."""
    rows = np.flatnonzero(chosen)
    return rows[np.linspace(0, len(rows), min(len(rows), SAMPLE), endpoint=False).astype(int)]


def _generalised(
    corpus: Corpus, trees: Trees, candidates: Ints
) -> Iterator[tuple[Chains, tuple[str, ...]]]:
    """The surface patterns of each tree: whole, with longer gaps, and cut to one or two words."""
    for heads in [trees.head, *([] if trees.runners_up is None else trees.runners_up.T)]:
        chains = surface_chains(corpus, heads, candidates)
        chains = replace(chains, row=candidates[chains.row])
        lengths = np.diff(chains.offsets)
        owner = np.repeat(np.arange(len(lengths)), lengths)
        is_word = chains.word >= 2
        rank = np.cumsum(is_word) - 1 - (chains.offsets[:-1] - 2 * np.arange(len(lengths)))[owner]
        words = (lengths - 2)[owner]
        whole = _keep(chains, owner, words <= LONGEST_PATH)
        yield whole, ("", "* ")
        yield whole, ("", "** ")
        for chosen in (
            rank == 0,
            rank == words - 1,
            (rank == 0) | (rank == words - 1),
            rank < 2,
            rank >= words - 2,
        ):
            yield _keep(chains, owner, (chosen | ~is_word) & (words > 1)), ("", "** ")


def _keep(chains: Chains, owner: Ints, kept: Bools) -> Chains:
    """Chains with only some of their items, `APART` where others were."""
    lengths = np.bincount(owner[kept], minlength=len(chains.row))
    offsets = offsets_of(lengths[lengths > 0])
    link = np.where(np.roll(kept, 1), chains.link, APART)[kept]
    link[offsets[:-1]] = ADJACENT
    return Chains(chains.row[lengths > 0], offsets, chains.word[kept], link)
