"""EM on a training set: its sentences packed into fixed shapes, and the jitted step."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from relsift.core.data.columns import Ints
from relsift.plugins.parsers.dmv.estimation import Counts, potentials
from relsift.plugins.parsers.dmv.inside_outside import (
    LANES,
    REACH,
    Batches,
    Charts,
    Potentials,
    Sums,
    add_counts,
)
from relsift.plugins.parsers.dmv.runtime import compilations_kept, float64_on_cpu
from relsift.plugins.parsers.settings import LONGEST_TRAINED
from relsift.plugins.parsers.toolkit import ArcTable

BATCHES = 128  # in one call of the kernel
WORTH_TWO_THREADS = 300_000  # the sum of the cubes of the sentences' lengths
TAGS = 64  # Tables are padded to a multiple of this, so that tag sets share a compilation.
# XLA would share a look-up in a large table among its threads, and then fail to link the kernel.
_UNSHARED = {"xla_disable_hlo_passes": "cpu-parallel-task-assigner"}


class _Fixed(NamedTuple):
    """What stays the same from step to step."""

    prior: Potentials
    known: Any  # [tags]: 0 for padding
    smoothing: Any
    maximises: Any  # If not, the prior alone weighs the trees.


@partial(jax.jit, donate_argnames="charts", compiler_options=_UNSHARED)
def _step(
    fixed: _Fixed, earlier: tuple[Sums, Sums], batches: Batches, sums: Sums, charts: Charts
) -> tuple[Sums, Charts]:
    """The M-step on two shares' `earlier` counts, and then the E-step on some batches."""
    counts = _counts(Sums(*map(jnp.add, *earlier)))
    root, arc, first = potentials(counts, fixed.smoothing, fixed.known)
    learned = root, arc.repeat(REACH, axis=2), first, jnp.ones_like(root)
    weights = (
        prior * jnp.where(fixed.maximises, own.ravel(), 1)
        for prior, own in zip(fixed.prior, learned, strict=True)
    )
    return add_counts(Potentials(*weights), batches, sums, charts)


class Expectation:
    """Takes the tags [length, sentences] for each length, and the size of the tag set."""

    def __init__(self, groups: Sequence[Ints], size: int) -> None:
        self._size, self._padded = size, -(-size // TAGS) * TAGS
        shape = len(Charts._fields), LONGEST_TRAINED + 1, LONGEST_TRAINED + 1, LANES
        distinct = [np.unique(group, axis=1, return_counts=True) for group in groups]
        work = sum(len(group) ** 3 * len(times) for group, times in distinct)
        # The shares do not follow the cores, so that sums add up in one order on every machine.
        shares = (
            [slice(0, None, 2), slice(1, None, 2)] if work > WORTH_TWO_THREADS else [slice(None)]
        )
        self._helper = ThreadPoolExecutor(1)  # Its thread ends when this object does.
        with float64_on_cpu():
            self._calls = jax.device_put([list(_pack(distinct, share)) for share in shares])
            self._charts = jax.device_put([Charts(*np.ones(shape)) for _ in shares])
            self._zeros = jax.device_put(self._sums(None))
        with compilations_kept():
            self(ArcTable.zeros(size))

    def __call__(self, table: ArcTable) -> tuple[Counts, float]:
        """The expected counts and the log likelihood, if a tree's weight is exp(its score)."""
        return self._run(table, None, 1.0, 1)

    def after_em(self, counts: Counts, prior: ArcTable, smoothing: float, steps: int) -> Counts:
        """The counts after so many steps of EM, under a prior that is added to each M-step."""
        return self._run(prior, counts, smoothing, steps)[0]

    def _run(
        self, prior: ArcTable, counts: Counts | None, smoothing: float, steps: int
    ) -> tuple[Counts, float]:
        tags, prior = slice(self._size), prior.with_reach(REACH)
        table = ArcTable.zeros(self._padded, REACH)
        table.root[tags], table.arc[tags, tags] = np.exp(prior.root), np.exp(prior.arc)
        table.first[:, tags], table.skip[tags] = np.exp(prior.first), np.exp(-prior.skip)
        known = (np.arange(self._padded) < self._size).astype(float)
        weights = Potentials(*(part.ravel() for part in table.parts))
        fixed = _Fixed(weights, known, np.float64(smoothing), np.bool_(counts is not None))
        shares = self._sums(counts), self._zeros

        def count(share: int) -> Sums:
            sums: Sums = self._zeros
            with float64_on_cpu():
                for batches in self._calls[share]:
                    sums, self._charts[share] = _step(
                        fixed, shares, batches, sums, self._charts[share]
                    )
            return Sums(*map(np.asarray, sums))

        for _ in range(steps):
            second = self._helper.submit(count, 1) if len(self._calls) > 1 else None
            shares = count(0), second.result() if second else self._zeros
        total = Sums(*map(np.add, *(map(np.asarray, share) for share in shares)))
        root, arc, first = _counts(total)
        return Counts(root[tags], arc[tags, tags], first[:, tags]), float(total.likelihood.sum())

    def _sums(self, counts: Counts | None) -> Sums:
        """Counts as the kernel has them."""
        size, tags = self._padded, slice(self._size)
        sums = Sums(*map(np.zeros, (size, size * size * 2, 2 * size, LANES)))
        if counts is not None:
            root, arc, first = _counts(sums)
            root[tags], arc[tags, tags], first[:, tags] = counts
        return sums


def _counts(sums: Sums) -> Counts:
    size = len(sums.root)
    return Counts(sums.root, sums.arc.reshape(size, size, 2), sums.first.reshape(2, size))


def _pack(distinct: Sequence[tuple[Ints, Ints]], share: slice) -> Iterator[Batches]:
    """A share of the sentences, longest first, and then unweighted ones of a word to fill up."""
    distinct = [(group[:, share], times[share]) for group, times in distinct]
    count = sum(len(copies) for _, copies in distinct)
    room = -(-count // (BATCHES * LANES)) * BATCHES * LANES
    length, copies = np.ones(room, np.int32), np.zeros(room)
    tags, filled = np.zeros((room, LONGEST_TRAINED), np.int32), 0
    for group, times in sorted(distinct, key=lambda found: -len(found[0])):
        rows = slice(filled, filled := filled + len(times))
        length[rows], copies[rows], tags[rows, : len(group)] = len(group), times, group.T
    for start in range(0, count, BATCHES * LANES):
        rows = slice(start, start + BATCHES * LANES)
        yield Batches(
            np.int32(min(BATCHES, -(-(count - start) // LANES))),
            length[rows].reshape(BATCHES, LANES),
            tags[rows].reshape(BATCHES, LANES, -1).swapaxes(1, 2),
            copies[rows].reshape(BATCHES, LANES),
        )
