"""The one matcher of surface patterns, from the recipe's to the most general."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from relsift.core import Corpus, Trees
from relsift.core.data.columns import offsets_of
from relsift.core.data.corpus import MAX_TOKENS
from relsift.core.model.classes import NO_CLASSES, Classes
from relsift.core.run.threads import in_shares
from relsift.plugins.patterns.segments import Reading, outermost, readings
from relsift.plugins.patterns.trie import SymbolTable, build_trie, unsigned
from relsift.plugins.patterns.walk import PLACES, Encoded, HashedTrie, Scratch, hash_steps, walk
from relsift.plugins.shared.compiled import Unsigned

BATCH = 1 << 14  # candidates a call of the kernel; times PLACES, it must fit 32 bits


class TrieMatcher:
    """May be called from several threads at once."""

    def __init__(
        self,
        patterns: Sequence[str],
        classes: Classes = NO_CLASSES,
        read: Callable[[str], list[Reading]] = readings,
    ) -> None:
        steps, jumps, jump_offsets, self.alphabet = build_trie(patterns, classes, read)
        self.patterns, self.nodes = len(patterns), len(jump_offsets) - 1
        slots = 1 << (3 * len(steps) // 2 + 1).bit_length()
        table, bloom = np.zeros((slots, 3), np.uint32), np.zeros(slots, np.uint32)
        hash_steps(steps, table, bloom)
        step_counts = unsigned(np.bincount(steps[:, 0], minlength=self.nodes))
        self.trie = HashedTrie(table, bloom, step_counts, jumps, jump_offsets)

    def __call__(self, corpus: Corpus, trees: Trees | None = None) -> csr_array:
        text = _encode(corpus, self.alphabet)
        head, tail = unsigned(corpus.candidates.head), unsigned(corpus.candidates.tail)
        counts = np.zeros(len(head), np.uint32)
        most_edges = 2 + int(np.diff(text.symbol_offsets).max(initial=0))

        def match(start: int, stop: int) -> list[Unsigned]:
            parts, states = [np.empty(0, np.uint32)], 1 << 14
            edges = np.empty((PLACES * most_edges, 2), np.uint32)
            found = np.empty(self.patterns + 1 + 256 * min(stop - start, BATCH), np.uint32)
            while start < stop:
                rows = slice(start, min(start + BATCH, stop))
                reached = np.zeros(self.nodes + self.patterns, np.uint32)
                scratch = Scratch(reached, np.empty((states, 4), np.uint32), edges)
                done, total = walk(
                    self.trie, text, head[rows], tail[rows], scratch, found, counts[rows]
                )
                parts.append(found[:total].copy())
                start, states = start + done, states if done else 4 * states
            return parts

        found = np.concatenate([*chain.from_iterable(in_shares(match, len(head), least=2048))])
        offsets = offsets_of(counts.view(np.int32)).astype(
            np.int32 if len(found) < 1 << 31 else np.int64
        )
        entries = np.ones(len(found), bool), found.view(np.int32), offsets
        return csr_array(entries, (len(head), self.patterns))


def _encode(corpus: Corpus, alphabet: SymbolTable) -> Encoded:
    forms, mentions = corpus.tokens.form, corpus.mentions
    symbols = list(map(alphabet.of_form, forms.names))
    types = unsigned([alphabet.of_type(name) for name in mentions.type.names])[mentions.type.ids]
    first, length = corpus.offsets[mentions.sentence], corpus.sentences.length[mentions.sentence]
    if length[corpus.candidates.head].max(initial=0) > MAX_TOKENS:
        raise ValueError(f"a candidate is in a sentence of over {MAX_TOKENS} tokens")
    bordering = np.full((2, len(forms)), len(mentions), np.uint32)
    rows = outermost(mentions)
    bordering[0, (first + mentions.start)[rows]] = rows
    bordering[1, (first + mentions.end - 1)[rows]] = rows
    return Encoded(
        unsigned(forms.ids),
        np.frombuffer(bytearray().join(symbols), np.uint32),
        unsigned(offsets_of(np.fromiter(map(len, symbols), np.int64) // 4)),
        unsigned(np.column_stack([mentions.start, mentions.end, types, first, length])),
        bordering,
    )
