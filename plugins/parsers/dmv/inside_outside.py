"""Expected counts over all projective trees: the inside and outside passes, as one JAX program.

The items are those of `toolkit.projective`, with sums for maxima. With s the step from h to d:

    between[h, d] = first[h, s] half[d, h + s] + Σ half[h, k] half[d, k + s]    k between h and d
    arc[h, d]     = weight[h, d] between[h, d]
    half[h, e]    = arc[h, e] + Σ arc[h, k] half[k, e]                          half[h, h] = 1
    total         = Σ root[h] half[h, first word] half[h, last word]

An item's outside value is the derivative of log(total) by it, so that its expected count is
inside times outside. Lengths are loop bounds, not shapes, so one compilation serves every corpus.
Each value is a vector of `LANES` sentences of like length. The arithmetic is on float64
probabilities, not on their logarithms: `LONGEST_TRAINED` keeps them in range.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array
from jax.experimental.xla_metadata import set_xla_metadata

from relsift.plugins.parsers.dmv.loops import as_one_step, each_pair, get, loop, put, take, tally

LANES = 80
REACH = 2  # An arc's weight may depend on whether its words are adjacent.
NEGLIGIBLE = 1e-290


class Potentials(NamedTuple):
    """The exponentials of an `ArcTable`'s scores, flattened."""

    root: Any  # [tag]
    arc: Any  # [head, dependent, 2 * REACH]
    first: Any  # [side, tag]
    skip: Any  # [tag]


class Sums(NamedTuple):
    """Expected counts, flattened, and the sum of the logarithms of the sentences' totals."""

    root: Any  # [tag]
    arc: Any  # [head, dependent, side]
    first: Any  # [side, tag]
    likelihood: Any


class Batches(NamedTuple):
    used: Any
    length: Any  # [batches, LANES], longest first
    tags: Any  # [batches, LONGEST_TRAINED, LANES]
    copies: Any  # [batches, LANES]: how often each sentence occurs; 0 in a spare lane


class Charts(NamedTuple):
    """[head, other end, LANES] each. They start as ones, and are reused without being cleared."""

    weight: Array
    arc: Array
    half: Array
    outside_between: Array
    outside_either: Array  # outside_between[h, d] + outside_between[d, h]
    outside_half: Array


class WordFactors(NamedTuple):
    """One batch: [position, LANES] each."""

    tag: Array
    root: Array
    first: Array  # [side, position, LANES]
    passed: Array  # the product of the skip weights of the words before


def add_counts(
    weights: Potentials, batches: Batches, sums: Sums, charts: Charts
) -> tuple[Sums, Charts]:
    """Add some batches' expected counts to the sums."""
    # XLA would dispatch each operation of each loop by itself, which takes five times as long.
    # These attributes have it compile the call into one function, as it does for small loops.
    with set_xla_metadata(xla_cpu_small_call="true", inlineable="false"):  # type: ignore[no-untyped-call]
        result: tuple[Sums, Charts] = _add_counts(weights, batches, sums, charts)
    return result


@jax.jit
def _add_counts(
    weights: Potentials, batches: Batches, sums: Sums, charts: Charts
) -> tuple[Sums, Charts]:
    def add_batch(batch: Array, state: tuple[Sums, Charts]) -> tuple[Sums, Charts]:
        sums, charts = state
        length, copies = get(batches.length, batch), get(batches.copies, batch)
        n = get(length, 0)
        words = _look_up(weights, get(batches.tags, batch), n)
        charts = _inside(weights, words, n, charts)
        to_end = _halves_to_end(charts.half, length, n)

        def rooted(h: Array) -> Array:
            return get(words.root, h) * get(charts.half, h, 0) * get(to_end, h)

        total = loop(0, n, lambda h, total: total + rooted(h), jnp.zeros(LANES))
        share = jnp.where(total > NEGLIGIBLE, copies / total, 0)
        likelihood = sums.likelihood + copies * jnp.log(jnp.maximum(total, NEGLIGIBLE))
        root = loop(
            0, n, lambda h, root: tally(root, get(words.tag, h), share * rooted(h)), sums.root
        )

        def from_root(h: Array, e: Array, side: Array) -> Array:
            other = jnp.where(side, get(charts.half, h, 0), get(to_end, h))
            return jnp.where(e == side * (length - 1), share * get(words.root, h) * other, 0)

        sums = sums._replace(root=root, likelihood=likelihood)
        return _outside(words, n, from_root, sums, charts)

    return loop(0, batches.used, as_one_step(add_batch), (sums, charts))


def _look_up(weights: Potentials, tags: Array, n: Array) -> WordFactors:
    def word(h: Array, words: WordFactors) -> WordFactors:
        tag, first = get(tags, h), words.first
        for side in (0, 1):
            first = put(first, take(weights.first, side * len(weights.root) + tag), side, h)
        passed = put(words.passed, get(words.passed, h) * take(weights.skip, tag), h + 1)
        return WordFactors(tags, put(words.root, take(weights.root, tag), h), first, passed)

    shape = len(tags) + 1, LANES
    return loop(
        0, n, word, WordFactors(tags, jnp.ones(shape), jnp.ones((2, *shape)), jnp.ones(shape))
    )


def _inside(weights: Potentials, words: WordFactors, n: Array, charts: Charts) -> Charts:
    def span(h: Array, d: Array, side: Array, charts: Charts) -> Charts:
        s, width = 2 * side - 1, abs(d - h)

        def split(offset: Array, sums: tuple[Array, Array]) -> tuple[Array, Array]:
            k = h + s * offset
            return (
                sums[0] + get(charts.half, h, k) * get(charts.half, d, k + s),
                sums[1] + get(charts.arc, h, k) * get(charts.half, k, d),
            )

        alone = get(words.first, side, h) * get(charts.half, d, h + s)
        between, longer = loop(1, width, split, (alone, jnp.zeros(LANES)))
        pair = get(words.tag, h) * len(weights.root) + get(words.tag, d)
        column = REACH - side + s * jnp.minimum(width, REACH)
        skipped = get(words.passed, jnp.maximum(h, d)) / get(words.passed, jnp.minimum(h, d) + 1)
        weight = put(charts.weight, take(weights.arc, pair * 2 * REACH + column) * skipped, h, d)
        arc = put(charts.arc, get(weight, h, d) * between, h, d)
        half = put(charts.half, get(arc, h, d) + longer, h, d)
        return charts._replace(weight=weight, arc=arc, half=half)

    return each_pair(n, span, charts, narrow_first=True)


def _halves_to_end(half: Array, length: Array, n: Array) -> Array:
    """Each word's half up to its own sentence's last word; 0 for the padding beyond that."""

    def word(h: Array, found: Array) -> Array:
        def end(e: Array, value: Array) -> Array:
            return jnp.where(e == length - 1, get(half, h, e), value)

        shortest = get(length, LANES - 1)
        return put(found, loop(jnp.maximum(h, shortest - 1), n, end, jnp.zeros(LANES)), h)

    return loop(0, n, word, jnp.zeros(half.shape[1:]))


def _outside(
    words: WordFactors, n: Array, from_root: Callable[..., Array], sums: Sums, charts: Charts
) -> tuple[Sums, Charts]:
    """Each item gathers from the wider ones that it is part of."""
    weight, arc, half = charts[:3]
    size = len(sums.root)

    def span(h: Array, e: Array, side: Array, state: tuple[Array, ...]) -> tuple[Array, ...]:
        outside_between, outside_either, outside_half, has_first, arc_counts = state
        s, ahead, behind = 2 * side - 1, side * (n - 1), (1 - side) * (n - 1)

        def beyond(offset: Array, sums: tuple[Array, Array]) -> tuple[Array, Array]:
            m = e + s * offset  # a dependent of h, a head of h, or the end of a longer half
            return (
                sums[0] + get(outside_either, h, m) * get(half, m, e + s),
                sums[1] + get(outside_half, h, m) * get(half, e, m),
            )

        def before(offset: Array, of_half: Array) -> Array:
            g = h - s * offset  # a head of h
            return of_half + get(outside_half, g, e) * get(arc, g, h)

        # The word next to the half is apart: as a head, it would be taking its first dependent.
        m = jnp.where(e == ahead, e, e + s)
        as_first = get(outside_between, m, h) * get(words.first, 1 - side, m)
        of_half = jnp.where(e == ahead, 0, get(outside_between, h, m) + as_first)
        of_half += from_root(h, e, side)
        of_arc = jnp.where(e == ahead, 0, get(outside_half, h, m) * get(half, e, m))
        of_half, of_arc = loop(2, abs(ahead - e) + 1, beyond, (of_half, of_arc))
        of_half = loop(1, abs(h - behind) + 1, before, of_half)
        of_arc += of_half
        of_between = of_arc * get(weight, h, e)
        alone = of_between * get(words.first, side, h) * get(half, e, h + s)
        pair = get(words.tag, h) * size + get(words.tag, e)
        outside_between = put(outside_between, of_between, h, e)
        either = of_between + get(outside_between, e, h)  # Right once both have had their turn.
        return (
            outside_between,
            put(put(outside_either, either, h, e), either, e, h),
            put(outside_half, of_half, h, e),
            put(has_first, get(has_first, side, h) + alone, side, h),
            tally(arc_counts, pair * 2 + side, of_arc * get(arc, h, e)),
        )

    state: tuple[Array, ...] = (*charts[3:], jnp.zeros_like(words.first), sums.arc)
    state = each_pair(n, span, state, narrow_first=False)
    *outside, has_first, arc_counts = state

    def count_first(index: Array, counts: Array) -> Array:
        h, side = index >> 1, index & 1
        return tally(counts, side * size + get(words.tag, h), get(has_first, side, h))

    sums = sums._replace(arc=arc_counts, first=loop(0, 2 * n, count_first, sums.first))
    return sums, Charts(weight, arc, half, *outside)
