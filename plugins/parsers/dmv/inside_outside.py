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
from functools import partial
from typing import Any, NamedTuple, TypeVar

import jax
import jax.numpy as jnp
from jax import Array, lax
from jax.experimental.xla_metadata import set_xla_metadata

LANES = 64
REACH = 2  # An arc's weight may depend on whether its words are adjacent.
NEGLIGIBLE = 1e-290

State = TypeVar("State")


class Weights(NamedTuple):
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


class Words(NamedTuple):
    """One batch: [position, LANES] each."""

    tag: Array
    root: Array
    first: Array  # [side, position, LANES]
    passed: Array  # the product of the skip weights of the words before


@partial(jax.jit, donate_argnames="charts")
def add_counts(
    weights: Weights, batches: Batches, sums: Sums, charts: Charts
) -> tuple[Sums, Charts]:
    # XLA would dispatch each operation of each loop by itself, which takes five times as long.
    # These attributes have it compile the call into one function, as it does for small loops.
    with set_xla_metadata(xla_cpu_small_call="true", inlineable="false"):  # type: ignore[no-untyped-call]
        result: tuple[Sums, Charts] = _add_counts(weights, batches, sums, charts)
    return result


@jax.jit
def _add_counts(
    weights: Weights, batches: Batches, sums: Sums, charts: Charts
) -> tuple[Sums, Charts]:
    def add_batch(batch: Array, state: tuple[Sums, Charts]) -> tuple[Sums, Charts]:
        sums, charts = state
        length, copies = _get(batches.length, batch), _get(batches.copies, batch)
        n = _get(length, 0)
        words = _look_up(weights, _get(batches.tags, batch), n)
        charts = _inside(weights, words, n, charts)
        to_end = _halves_to_end(charts.half, length, n)

        def rooted(h: Array) -> Array:
            return _get(words.root, h) * _get(charts.half, h, 0) * _get(to_end, h)

        total = _loop(0, n, lambda h, total: total + rooted(h), jnp.zeros(LANES))
        share = jnp.where(total > NEGLIGIBLE, copies / total, 0)
        likelihood = sums.likelihood + copies * jnp.log(jnp.maximum(total, NEGLIGIBLE))
        root = _loop(
            0, n, lambda h, root: _tally(root, _get(words.tag, h), share * rooted(h)), sums.root
        )

        def from_root(h: Array, e: Array, side: Array) -> Array:
            other = jnp.where(side, _get(charts.half, h, 0), _get(to_end, h))
            return jnp.where(e == side * (length - 1), share * _get(words.root, h) * other, 0)

        sums = sums._replace(root=root, likelihood=likelihood)
        return _outside(words, n, from_root, sums, charts)

    return _loop(0, batches.used, add_batch, (sums, charts))


def _look_up(weights: Weights, tags: Array, n: Array) -> Words:
    def word(h: Array, words: Words) -> Words:
        tag, first = _get(tags, h), words.first
        for side in (0, 1):
            first = _set(first, _take(weights.first, side * len(weights.root) + tag), side, h)
        passed = _set(words.passed, _get(words.passed, h) * _take(weights.skip, tag), h + 1)
        return Words(tags, _set(words.root, _take(weights.root, tag), h), first, passed)

    shape = len(tags) + 1, LANES
    return _loop(0, n, word, Words(tags, jnp.ones(shape), jnp.ones((2, *shape)), jnp.ones(shape)))


def _inside(weights: Weights, words: Words, n: Array, charts: Charts) -> Charts:
    def span(h: Array, d: Array, side: Array, charts: Charts) -> Charts:
        s, width = 2 * side - 1, abs(d - h)

        def split(offset: Array, sums: tuple[Array, Array]) -> tuple[Array, Array]:
            k = h + s * offset
            return (
                sums[0] + _get(charts.half, h, k) * _get(charts.half, d, k + s),
                sums[1] + _get(charts.arc, h, k) * _get(charts.half, k, d),
            )

        alone = _get(words.first, side, h) * _get(charts.half, d, h + s)
        between, longer = _loop(1, width, split, (alone, jnp.zeros(LANES)))
        pair = _get(words.tag, h) * len(weights.root) + _get(words.tag, d)
        column = REACH - side + s * jnp.minimum(width, REACH)
        skipped = _get(words.passed, jnp.maximum(h, d)) / _get(words.passed, jnp.minimum(h, d) + 1)
        weight = _set(charts.weight, _take(weights.arc, pair * 2 * REACH + column) * skipped, h, d)
        arc = _set(charts.arc, _get(weight, h, d) * between, h, d)
        half = _set(charts.half, _get(arc, h, d) + longer, h, d)
        return charts._replace(weight=weight, arc=arc, half=half)

    return _each_pair(n, span, charts, narrow_first=True)


def _halves_to_end(half: Array, length: Array, n: Array) -> Array:
    """Each word's half up to its own sentence's last word; 0 for the padding beyond that."""

    def word(h: Array, found: Array) -> Array:
        def end(e: Array, value: Array) -> Array:
            return jnp.where(e == length - 1, _get(half, h, e), value)

        shortest = _get(length, LANES - 1)
        return _set(found, _loop(jnp.maximum(h, shortest - 1), n, end, jnp.zeros(LANES)), h)

    return _loop(0, n, word, jnp.zeros(half.shape[1:]))


def _outside(
    words: Words, n: Array, from_root: Callable[..., Array], sums: Sums, charts: Charts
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
                sums[0] + _get(outside_either, h, m) * _get(half, m, e + s),
                sums[1] + _get(outside_half, h, m) * _get(half, e, m),
            )

        def before(offset: Array, of_half: Array) -> Array:
            g = h - s * offset  # a head of h
            return of_half + _get(outside_half, g, e) * _get(arc, g, h)

        # The word next to the half is apart: as a head, it would be taking its first dependent.
        m = jnp.where(e == ahead, e, e + s)
        as_first = _get(outside_between, m, h) * _get(words.first, 1 - side, m)
        of_half = jnp.where(e == ahead, 0, _get(outside_between, h, m) + as_first)
        of_half += from_root(h, e, side)
        of_arc = jnp.where(e == ahead, 0, _get(outside_half, h, m) * _get(half, e, m))
        of_half, of_arc = _loop(2, abs(ahead - e) + 1, beyond, (of_half, of_arc))
        of_half = _loop(1, abs(h - behind) + 1, before, of_half)
        of_arc += of_half
        of_between = of_arc * _get(weight, h, e)
        alone = of_between * _get(words.first, side, h) * _get(half, e, h + s)
        pair = _get(words.tag, h) * size + _get(words.tag, e)
        outside_between = _set(outside_between, of_between, h, e)
        either = of_between + _get(outside_between, e, h)  # Right once both have had their turn.
        return (
            outside_between,
            _set(_set(outside_either, either, h, e), either, e, h),
            _set(outside_half, of_half, h, e),
            _set(has_first, _get(has_first, side, h) + alone, side, h),
            _tally(arc_counts, pair * 2 + side, of_arc * _get(arc, h, e)),
        )

    state: tuple[Array, ...] = (*charts[3:], jnp.zeros_like(words.first), sums.arc)
    state = _each_pair(n, span, state, narrow_first=False)
    *outside, has_first, arc_counts = state

    def count_first(index: Array, counts: Array) -> Array:
        h, side = index >> 1, index & 1
        return _tally(counts, side * size + _get(words.tag, h), _get(has_first, side, h))

    sums = sums._replace(arc=arc_counts, first=_loop(0, 2 * n, count_first, sums.first))
    return sums, Charts(weight, arc, half, *outside)


def _each_pair(n: Array, visit: Callable[..., State], state: State, narrow_first: bool) -> State:
    """`visit(head, other, side, state)` for all ordered pairs of words, after or before the pairs
    that they span. Those with one right end come together, which keeps its items in the cache."""

    def ending(turn: Array, state: State) -> State:
        end = turn if narrow_first else n - turn

        def one(index: Array, state: State) -> State:
            start, side = end - 1 - (index >> 1) if narrow_first else index >> 1, index & 1
            return visit(jnp.where(side, start, end), jnp.where(side, end, start), side, state)

        return _loop(0, 2 * end, one, state)

    return _loop(1, n, ending, state)


def _loop(
    start: int | Array, stop: int | Array, body: Callable[[Array, State], State], state: State
) -> State:
    result: State = lax.fori_loop(jnp.int32(start), jnp.int32(stop), body, state)
    return result


def _tally(counts: Array, cells: Array, values: Array) -> Array:
    """`counts[cells] += values`, as a loop: XLA does not compile a scatter into its caller."""

    def add(lane: Array, counts: Array) -> Array:
        cell = _get(cells, lane)
        return _set(counts, _get(counts, cell) + _get(values, lane), cell)

    return _loop(0, LANES, add, counts)


def _take(table: Array, cells: Array) -> Array:
    return table.take(cells, mode="clip")


def _get(array: Array, *index: int | Array) -> Array:
    """`array[index]`, without the cost of allowing for negative indexes."""
    rest = array.shape[len(index) :]
    start, sizes = [*map(jnp.int32, index + (0,) * len(rest))], (1,) * len(index) + rest
    return lax.dynamic_slice(array, start, sizes, allow_negative_indices=False).reshape(rest)


def _set(array: Array, value: Array, *index: int | Array) -> Array:
    start = [*map(jnp.int32, index + (0,) * value.ndim)]
    value = value.reshape((1,) * len(index) + value.shape)
    return lax.dynamic_update_slice(array, value, start, allow_negative_indices=False)
