"""The one matcher of surface patterns, from the recipe's to the most general."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from relsift.core import Corpus, Fitting, Trees
from relsift.core.data.columns import Ints, changes, offsets_of
from relsift.core.data.corpus import MAX_TOKENS
from relsift.core.model.classes import NO_CLASSES, Classes
from relsift.core.run.threads import in_shares
from relsift.plugins.patterns.lattice import BITS, Encoded, Lattice
from relsift.plugins.patterns.segments import Reading, outermost, readings
from relsift.plugins.patterns.symbols import SymbolTable
from relsift.plugins.patterns.trie import build_trie
from relsift.plugins.patterns.walk import Scratch, Steps, hash_steps, walk
from relsift.plugins.shared.compiled import Unsigned, unsigned

MATCHES = 128  # of a candidate, for which there is room at first


class TrieMatcher:
    """A `Matcher` or, given `groups`, a `RuleMatcher`. Several threads may call it at once."""

    def __init__(
        self,
        patterns: Sequence[str],
        classes: Classes = NO_CLASSES,
        read: Callable[[str], list[Reading]] = readings,
        groups: Ints | None = None,
    ) -> None:
        groups = np.zeros(len(patterns), np.int32) if groups is None else groups
        self.trie, steps, self.alphabet = build_trie(patterns, groups, classes, read)
        self.patterns, self.groups = len(patterns), int(groups.max(initial=0)) + 1
        self.steps = Steps.empty(len(steps), len(self.trie.nodes))
        hash_steps(steps, self.steps)

    def __call__(
        self, corpus: Corpus, trees: Trees | None = None, fitting: Fitting | None = None
    ) -> csr_array:
        counts = np.zeros(len(corpus.candidates), np.uint32)
        fitting = fitting or Fitting(counts.view(np.int32), np.ones((1, self.groups), bool))
        text = _encode(corpus, self.alphabet, fitting)
        most_edges = int(np.diff(text.symbol_offsets).max(initial=0))
        sentence = corpus.mentions.sentence[corpus.candidates.head]
        bounds = np.append(np.flatnonzero(changes(sentence)), len(counts))

        def match(start: int, stop: int) -> list[Unsigned]:
            # The order of a candidate's matches depends on those beside it, so no sentence is cut.
            start, stop = bounds[bounds.searchsorted([start, stop])].tolist()
            parts, items = [], 1 << 14
            lattice = Lattice.empty(most_edges, self.groups)
            room = 1 + 2 * self.patterns * min(stop - start, BITS) + MATCHES * (stop - start)
            while start < stop:
                scratch = Scratch.empty(self.trie, self.patterns, items + len(lattice.edges))
                found = np.empty(room, np.uint32)
                done, total = walk(
                    self.trie, self.steps, text, lattice, scratch, start, stop, found, counts
                )
                parts.append(found[:total])
                start, items = done, items if done > start else 4 * items
            return parts

        found = _joined([*chain.from_iterable(in_shares(match, len(counts), least=2048))])
        offsets = offsets_of(counts.view(np.int32)).astype(
            np.int32 if len(found) < 1 << 31 else np.int64
        )
        entries = np.ones(len(found), bool), found.view(np.int32), offsets
        return csr_array(entries, (len(counts), self.patterns))


def _joined(parts: list[Unsigned]) -> Unsigned:
    """As `np.concatenate`, but each part is let go once it is copied."""
    if len(parts) == 1:
        return parts[0]
    whole = np.empty(end := sum(map(len, parts)), np.uint32)
    while parts:
        size = len(parts[-1])
        whole[end - size : end], end = parts.pop(), end - size
    return whole


def _encode(corpus: Corpus, alphabet: SymbolTable, fitting: Fitting) -> Encoded:
    forms, mentions, pairs = corpus.tokens.form, corpus.mentions, corpus.candidates
    types = unsigned([alphabet.of_type(name) for name in mentions.type.names])[mentions.type.ids]
    first, length = corpus.offsets[mentions.sentence], corpus.sentences.length[mentions.sentence]
    if length[pairs.head].max(initial=0) > MAX_TOKENS:
        raise ValueError(f"a candidate is in a sentence of over {MAX_TOKENS} tokens")
    if ((mentions.start < 0) | (mentions.end <= mentions.start) | (mentions.end > length)).any():
        raise ValueError("an annotator gave a mention that is empty or outside its sentence")
    bordering = np.full((2, len(forms)), len(mentions), np.uint32)
    rows = outermost(mentions)
    bordering[0, (first + mentions.start)[rows]] = rows
    bordering[1, (first + mentions.end - 1)[rows]] = rows
    return Encoded(
        unsigned(forms.ids),
        *alphabet.of_forms(forms),
        unsigned(np.column_stack([mentions.start, mentions.end, types, first, length])),
        bordering,
        unsigned(np.column_stack([pairs.head, pairs.tail, fitting.pair])),
        fitting.fits,
    )
