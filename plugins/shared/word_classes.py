"""Word classes by the exchange algorithm (Kneser and Ney 1993).

The classes are those of a bigram model p(word | its class) p(class | the class before). Its log
likelihood is, but for a constant and with f(x) = x log x,

    sum over classes c, d of f(bigrams[c, d])  -  2 * sum over classes c of f(size[c])

Each word in turn moves to the class that raises this most, until none moves.
"""

import numpy as np
from scipy.sparse import csr_array

from relsift.core import Symbols
from relsift.core.data.columns import Floats, Ints
from relsift.core.data.text import fold
from relsift.plugins.shared.compiled import inlined, kernel
from relsift.plugins.shared.lexicon import Lexicon, learn_lexicon, shape

MIN_COUNT = 5  # Rarer words are pooled by shape and ending.
MAX_WORDS = 20_000
ROUNDS = 20
_TABULATED = 1 << 16


def induce_lexicon(forms: Symbols, offsets: Ints, classes: int, seed: int) -> Lexicon:
    """A lexicon whose tags are word classes: C0, C1 and so on. `offsets` bound sentences."""
    units = _units(forms)
    bigrams = _bigrams(units.ids[forms.ids], offsets, len(units.names))
    size = bigrams.sum(axis=1)
    order = np.argsort(-size[:-1], kind="stable")
    # The commonest words start in classes of their own. A sentence's edge has an extra one.
    found = np.append(np.random.default_rng(seed).integers(classes, size=len(order)), classes)
    found[order[:classes]] = np.arange(min(classes, len(order)))
    exchange(bigrams, found, order[size[order] > 0])
    names = [f"C{number}" for number in range(classes)]
    return learn_lexicon(forms, Symbols(found[units.ids].astype(np.int32)[forms.ids], names))


def exchange(bigrams: csr_array, found: Ints, order: Ints) -> None:
    """Improve the classes `found` of the words in `order`. The last word has a class to itself."""
    cells = bigrams.tocoo()
    joint = np.zeros((found[-1] + 1, found[-1] + 1), np.int64)
    np.add.at(joint, (found[cells.row], found[cells.col]), cells.data)
    following, preceding = _rows(bigrams), _rows(bigrams.T.tocsr())
    counts = np.arange(_TABULATED, dtype=float)
    table: Floats = counts * np.log(np.maximum(counts, 1))
    for _ in range(ROUNDS):
        if not _move_words(order, following, preceding, found, joint, joint.sum(axis=1), table):
            break


def _rows(matrix: csr_array) -> tuple[Ints, Ints, Ints]:
    return matrix.indptr.astype(int), matrix.indices.astype(int), matrix.data.astype(int)


def _units(forms: Symbols) -> Symbols:
    """[forms.names]: what is classed. That is a common word itself, and a rare one's pool."""
    counts = forms.counts()
    least = max(MIN_COUNT, np.sort(counts)[-MAX_WORDS:][0])
    return Symbols.of(
        f"={form}" if count >= least else shape(form) + (fold(form)[-2:] if form.islower() else "")
        for form, count in zip(forms.names, counts.tolist(), strict=True)
    )


def _bigrams(words: Ints, offsets: Ints, edge: int) -> csr_array:
    """[words + 1, words + 1]: how often the second follows the first."""
    chain = np.insert(words, np.unique(offsets), edge)
    ones = np.ones(len(chain) - 1, np.int32)
    return csr_array((ones, (chain[:-1], chain[1:])), shape=(edge + 1, edge + 1))


@inlined
def _gain(count: int, more: int, table: Floats) -> float:
    """f(count + more) - f(count)"""
    total = count + more
    if total < len(table):
        return float(table[total] - table[count])
    return float(total * np.log(total) - count * np.log(max(count, 1)))


@kernel
def _move_words(
    order: Ints,
    following: tuple[Ints, Ints, Ints],
    preceding: tuple[Ints, Ints, Ints],
    found: Ints,
    joint: Ints,
    size: Ints,
    table: Floats,
) -> int:
    """One round; returns how many words moved. joint: [classes + 1, classes + 1] bigrams."""
    next_bounds, next_word, next_count = following
    last_bounds, last_word, last_count = preceding
    width, moved = len(size), 0
    after, before = np.zeros(width, np.int64), np.zeros(width, np.int64)
    for word in order:
        count = doubled = 0  # doubled: how often the word follows itself
        for c in range(width):
            after[c] = before[c] = 0
        for i in range(next_bounds[word], next_bounds[word + 1]):
            count += next_count[i]
            if next_word[i] == word:
                doubled = next_count[i]
            else:
                after[found[next_word[i]]] += next_count[i]
        for i in range(last_bounds[word], last_bounds[word + 1]):
            if last_word[i] != word:
                before[found[last_word[i]]] += last_count[i]

        old = found[word]
        for d in range(width):
            joint[old, d] -= after[d]
            joint[d, old] -= before[d]
        joint[old, old] -= doubled
        size[old] -= count

        best, top = old, -np.inf
        for c in range(width - 1):
            gain = _gain(joint[c, c], after[c] + before[c] + doubled, table)
            gain -= 2 * _gain(size[c], count, table)
            for d in range(width):
                if d != c and after[d]:
                    gain += _gain(joint[c, d], after[d], table)
                if d != c and before[d]:
                    gain += _gain(joint[d, c], before[d], table)
            if gain > top:
                best, top = c, gain

        for d in range(width):
            joint[best, d] += after[d]
            joint[d, best] += before[d]
        joint[best, best] += doubled
        size[best] += count
        found[word] = best
        moved += best != old
    return moved
