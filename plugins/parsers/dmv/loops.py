"""Loops and indexing in the forms that XLA turns into plain machine code, updating in place."""

from collections.abc import Callable
from typing import TypeVar

import jax
import jax.numpy as jnp
from jax import Array, lax

State = TypeVar("State")


def each_pair(n: Array, visit: Callable[..., State], state: State, narrow_first: bool) -> State:
    """`visit(head, other, side, state)` for all ordered pairs of words, after or before the pairs
    that they span. Those with one right end come together, which keeps its items in the cache."""

    def ending(turn: Array, state: State) -> State:
        end = turn if narrow_first else n - turn

        def one(index: Array, state: State) -> State:
            start, side = end - 1 - (index >> 1) if narrow_first else index >> 1, index & 1
            return visit(jnp.where(side, start, end), jnp.where(side, end, start), side, state)

        return loop(0, 2 * end, as_one_step(one), state)

    return loop(1, n, ending, state)


def as_one_step(body: Callable[[Array, State], State]) -> Callable[[Array, State], State]:
    """A long loop body as one call. From JAX 0.12 on, XLA does not compile a loop into its caller
    if the body has independent steps, which it would rather hand to its threads one by one."""
    return jax.jit(body)


def loop(
    start: int | Array, stop: int | Array, body: Callable[[Array, State], State], state: State
) -> State:
    """`lax.fori_loop` with 32-bit bounds."""
    result: State = lax.fori_loop(jnp.int32(start), jnp.int32(stop), body, state)
    return result


def tally(counts: Array, cells: Array, values: Array) -> Array:
    """`counts[cells] += values`, as a loop: XLA does not compile a scatter into its caller."""

    def add(lane: Array, counts: Array) -> Array:
        cell = get(cells, lane)
        return put(counts, get(counts, cell) + get(values, lane), cell)

    return loop(0, len(cells), add, counts)


def take(table: Array, cells: Array) -> Array:
    """`table[cells]`, without a check of the bounds."""
    return table.take(cells, mode="clip")


def get(array: Array, *index: int | Array) -> Array:
    """`array[index]`, without the cost of allowing for negative indexes."""
    rest = array.shape[len(index) :]
    start, sizes = [*map(jnp.int32, index + (0,) * len(rest))], (1,) * len(index) + rest
    return lax.dynamic_slice(array, start, sizes, allow_negative_indices=False).reshape(rest)


def put(array: Array, value: Array, *index: int | Array) -> Array:
    """`array.at[index].set(value)`, likewise."""
    start = [*map(jnp.int32, index + (0,) * value.ndim)]
    value = value.reshape((1,) * len(index) + value.shape)
    return lax.dynamic_update_slice(array, value, start, allow_negative_indices=False)
