"""Expected counts over all projective trees: inside and outside passes, as one JAX program.

The items are those of `toolkit.projective`, with sums for maxima. With s the step from h to d:

    between[h, d] = first[h, s] half[d, h + s] + Σ half[h, k] half[d, k + s]    k between h and d
    arc[h, d]     = weight[h, d] between[h, d]
    half[h, e]    = arc[h, e] + Σ arc[h, k] half[k, e]                          half[h, h] = 1
    total         = Σ root[h] half[h, first word] half[h, last word]

An item's outside value is the derivative of log(total) by it (Eisner 2016), so its expected
count is inside times outside. Lengths are loop bounds, not shapes, so that one compilation
serves every corpus. Each value is a vector of `LANES` sentences of one length. The products are
of float64 probabilities, not sums of logarithms: `LONGEST_FOR_EM` keeps them in range.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from relsift.core.columns import Ints
from relsift.plugins.parsers.settings import LONGEST_FOR_EM

LANES = 64
BATCHES = 128  # in one call
TAGS = 64  # tables are padded to a multiple of this, so that tag sets share a compilation

State = TypeVar("State")


class Events(NamedTuple):
    """A weight, or a count, for each thing that can happen in a tree."""

    root: Any  # [tag]
    arc: Any  # [head tag, dependent tag, side]
    first: Any  # [side, tag]: a word has some dependent on that side


class Batches(NamedTuple):
    count: Any
    length: Any  # [BATCHES]
    tags: Any  # [BATCHES, LONGEST_FOR_EM, LANES]
    copies: Any  # [BATCHES, LANES]: how often each sentence occurs; 0 in a spare lane


class Charts(NamedTuple):
    """[head, other end, LANES] each. They are passed from call to call, and never cleared."""

    weight: Array
    arc: Array
    half: Array
    outside_between: Array
    outside_half: Array


class Expectation:
    """The E-step for some tag sequences, given as a [length, sentences] array for each length."""

    def __init__(self, groups: Sequence[Ints], tags: int, skip_cost: float = 0.0) -> None:
        self._tags, self._padded = tags, -(-tags // TAGS) * TAGS
        with jax.enable_x64():
            self._decay = jnp.asarray(np.exp(-skip_cost * np.arange(LONGEST_FOR_EM)))
            self._calls = jax.device_put(list(_pack(groups)))
            shape = LONGEST_FOR_EM + 1, LONGEST_FOR_EM + 1, LANES
            self._charts = Charts(*(jax.device_put(np.ones(shape)).copy() for _ in Charts._fields))

    def __call__(self, weights: Events) -> tuple[Events, float]:
        """The expected counts, and the sum of the logarithms of the sentences' total weights."""
        tags, padded = slice(self._tags), _no_events(self._padded)
        used = Events(tags, (tags, tags), (slice(2), tags))
        for table, part, weight in zip(padded, used, weights, strict=True):
            table[part] = weight
        sums = _no_events(self._padded), np.float64(0)
        with jax.enable_x64():
            for batches in self._calls:
                sums, self._charts = _count(padded, self._decay, batches, sums, self._charts)
        counts, likelihood = jax.device_get(sums)
        return Events(*(c[part] for c, part in zip(counts, used, strict=True))), float(likelihood)


def _no_events(tags: int) -> Events:
    return Events(np.zeros(tags), np.zeros((tags, tags, 2)), np.zeros((2, tags)))


def _pack(groups: Sequence[Ints]) -> Iterator[Batches]:
    """Equal sentences are counted once."""
    batches = []
    for group in groups:
        distinct, copies = np.unique(group, axis=1, return_counts=True)
        for at in range(0, len(copies), LANES):
            batches.append((distinct[:, at : at + LANES], copies[at : at + LANES]))
    for at in range(0, len(batches), BATCHES):
        some = batches[at : at + BATCHES]
        packed = Batches(
            np.int32(len(some)),
            np.zeros(BATCHES, np.int32),
            np.zeros((BATCHES, LONGEST_FOR_EM, LANES), np.int32),
            np.zeros((BATCHES, LANES)),
        )
        for b, (tags, copies) in enumerate(some):
            packed.length[b] = len(tags)
            packed.tags[b, : len(tags), : len(copies)] = tags
            packed.copies[b, : len(copies)] = copies
        yield packed


def _get(array: Array, *index: Any) -> Array:
    """`array[index]`, without the cost of allowing for negative indexes."""
    rest = array.shape[len(index) :]
    start = [*map(jnp.int32, index), *[jnp.int32(0)] * len(rest)]
    sizes = (1,) * len(index) + rest
    return lax.dynamic_slice(array, start, sizes, allow_negative_indices=False).reshape(rest)


def _set(array: Array, value: Array, *index: Any) -> Array:
    start = [*map(jnp.int32, index), *[jnp.int32(0)] * value.ndim]
    value = value.reshape((1,) * len(index) + value.shape)
    return lax.dynamic_update_slice(array, value, start, allow_negative_indices=False)


def _each_pair(n: Array, width: Array, visit: Callable[..., State], state: State) -> State:
    """`visit(head, other, step, state)` for the pairs of words that are `width` apart."""

    def one(pair: Array, state: State) -> State:
        start, side = pair >> 1, pair & 1
        step = 2 * side - 1
        head = start + (1 - side) * width
        return visit(head, head + step * width, step, state)

    result: State = lax.fori_loop(0, 2 * (n - width), one, state)
    return result


def _inside(
    weights: Events, decay: Array, tags: Array, first: Array, n: Array, charts: Charts
) -> Charts:
    def span(h: Array, d: Array, s: Array, charts: Charts) -> Charts:
        width, side = (d - h) * s, (s + 1) >> 1

        def split(offset: Array, sums: Array) -> Array:
            k = h + s * offset
            return (
                sums[0] + _get(charts.half, h, k) * _get(charts.half, d, k + s),
                sums[1] + _get(charts.arc, h, k) * _get(charts.half, k, d),
            )

        alone = _get(first, side, h) * _get(charts.half, d, h + s)
        between, half = lax.fori_loop(1, width, split, (alone, jnp.zeros(LANES)))
        cells = (_get(tags, h) * len(weights.root) + _get(tags, d)) * 2 + side
        weight = weights.arc.ravel().take(cells, mode="clip") * _get(decay, width - 1)
        return charts._replace(
            weight=_set(charts.weight, weight, h, d),
            arc=_set(charts.arc, weight * between, h, d),
            half=_set(charts.half, weight * between + half, h, d),
        )

    return lax.fori_loop(1, n, lambda width, charts: _each_pair(n, width, span, charts), charts)


def _tally(counts: Array, cells: Array, values: Array) -> Array:
    """`counts.ravel()[cells] += values`. A loop, for XLA would not compile a scatter inline."""

    def add(lane: Array, flat: Array) -> Array:
        cell = _get(cells, lane)
        return _set(flat, _get(flat, cell) + _get(values, lane), cell)

    return lax.fori_loop(0, LANES, add, counts)


def _count_batch(weights, decay, tags, copies, n, sums, charts):
    (root_counts, arc_counts, first_counts), likelihood = sums
    size = len(weights.root)

    def look_up(h, tables):
        root, first = tables
        tag = _get(tags, h)
        for side in (0, 1):
            first = _set(first, weights.first[side].take(tag, mode="clip"), side, h)
        return _set(root, weights.root.take(tag, mode="clip"), h), first

    root, first = lax.fori_loop(0, n, look_up, (jnp.zeros(tags.shape), jnp.zeros((2, *tags.shape))))
    charts = _inside(weights, decay, tags, first, n, charts)
    weight, arc, half = charts[:3]

    def rooted(h):
        return _get(root, h) * _get(half, h, 0) * _get(half, h, n - 1)

    total = lax.fori_loop(0, n, lambda h, total: total + rooted(h), jnp.zeros(LANES))
    possible = total > 1e-290
    share = jnp.where(possible, copies / total, 0)
    likelihood += jnp.where(possible, copies * jnp.log(total), 0).sum()

    def span(h, e, s, state):
        out_between, out_half, has_first, arc_counts = state
        side = (s + 1) >> 1
        ahead, behind = side * (n - 1), (1 - side) * (n - 1)

        def beyond(offset, sums):
            m = e + s * offset
            facing = _get(half, m, e + s)
            as_head = jnp.where(offset == 1, _get(first, 1 - side, m), facing)
            return (
                sums[0] + _get(out_between, h, m) * facing + _get(out_between, m, h) * as_head,
                sums[1] + _get(out_half, h, m) * _get(half, e, m),
            )

        def before(offset, sum):
            g = h - s * offset
            return sum + _get(out_half, g, e) * _get(arc, g, h)

        as_root = jnp.where(e == ahead, share * _get(root, h) * _get(half, h, behind), 0)
        of_half, of_arc = lax.fori_loop(1, (ahead - e) * s + 1, beyond, (as_root, jnp.zeros(LANES)))
        of_half = lax.fori_loop(1, (h - behind) * s + 1, before, of_half)
        of_arc += of_half
        of_between = of_arc * _get(weight, h, e)
        alone = of_between * _get(first, side, h) * _get(half, e, h + s)
        cells = (_get(tags, h) * size + _get(tags, e)) * 2 + side
        return (
            _set(out_between, of_between, h, e),
            _set(out_half, of_half, h, e),
            _set(has_first, _get(has_first, side, h) + alone, side, h),
            _tally(arc_counts, cells, of_arc * _get(arc, h, e)),
        )

    state = (*charts[3:], jnp.zeros_like(first), arc_counts)
    *outside, has_first, arc_counts = lax.fori_loop(
        1, n, lambda done, state: _each_pair(n, n - done, span, state), state
    )

    def word(h, counts):
        root_counts, first_counts = counts
        tag = _get(tags, h)
        for side in (0, 1):
            first_counts = _tally(first_counts, side * size + tag, _get(has_first, side, h))
        return _tally(root_counts, tag, share * rooted(h)), first_counts

    root_counts, first_counts = lax.fori_loop(0, n, word, (root_counts, first_counts))
    return (Events(root_counts, arc_counts, first_counts), likelihood), Charts(
        weight, arc, half, *outside
    )


@partial(
    jax.jit,
    donate_argnames="charts",
)
def _count(weights, decay, batches, sums, charts):
    def one(b, state):
        return _count_batch(
            weights,
            decay,
            _get(batches.tags, b),
            _get(batches.copies, b),
            _get(batches.length, b),
            *state,
        )

    flat = jax.tree.map(jnp.ravel, sums[0]), sums[1]
    (counts, likelihood), charts = lax.fori_loop(0, batches.count, one, (flat, charts))
    return (jax.tree.map(lambda c, w: c.reshape(w.shape), counts, weights), likelihood), charts
