"""The E-step for a training set: its sentences packed into the kernel's fixed shapes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import jax
import numpy as np
from jax.experimental.compilation_cache.compilation_cache import reset_cache

from relsift.core.data.columns import Floats, Ints
from relsift.core.run.cache import private_folder
from relsift.core.run.threads import in_order
from relsift.plugins.parsers.dmv.estimation import Counts
from relsift.plugins.parsers.dmv.inside_outside import (
    LANES,
    REACH,
    Batches,
    Charts,
    Potentials,
    Sums,
    add_counts,
)
from relsift.plugins.parsers.settings import LONGEST_TRAINED
from relsift.plugins.parsers.toolkit import ArcTable

BATCHES = 128  # in one call of the kernel
WORTH_TWO_THREADS = 10**7  # the sum of the cubes of the sentences' lengths
TAGS = 64  # Tables are padded to a multiple of this, so that tag sets share a compilation.


class Expectation:
    """Takes the tags [length, sentences] for each length, and the size of the tag set."""

    def __init__(self, groups: Sequence[Ints], size: int) -> None:
        self._size, self._padded = size, -(-size // TAGS) * TAGS
        shape = LONGEST_TRAINED + 1, LONGEST_TRAINED + 1, LANES
        distinct = [np.unique(group, axis=1, return_counts=True) for group in groups]
        work = sum(len(group) ** 3 * len(times) for group, times in distinct)
        # The shares do not follow the cores, so that sums add up in one order on every machine.
        shares = (
            [slice(0, None, 2), slice(1, None, 2)] if work > WORTH_TWO_THREADS else [slice(None)]
        )
        with _float64_on_cpu():
            self._calls = jax.device_put([list(_pack(distinct, share)) for share in shares])
            self._charts = [
                Charts(*(jax.device_put(np.ones(shape)) for _ in Charts._fields)) for _ in shares
            ]
        with _compilations_kept():
            self(ArcTable.zeros(size))

    def __call__(self, table: ArcTable) -> tuple[Counts, float]:
        """The expected counts and the log likelihood, if a tree's weight is exp(its score)."""
        size, tags = self._padded, slice(self._size)
        table = table.with_reach(REACH)
        padded = ArcTable.zeros(size, REACH)
        padded.root[tags], padded.arc[tags, tags] = np.exp(table.root), np.exp(table.arc)
        padded.first[:, tags], padded.skip[tags] = np.exp(table.first), np.exp(-table.skip)
        weights = Potentials(*(part.ravel() for part in padded.parts))

        def count(share: int) -> list[Floats]:
            sums = Sums(*map(np.zeros, (size, size * size * 2, 2 * size, LANES)))
            with _float64_on_cpu():
                for batches in self._calls[share]:
                    sums, self._charts[share] = add_counts(
                        weights, batches, sums, self._charts[share]
                    )
            return list(map(np.asarray, sums))

        shares = in_order(count, [0, 1]) if len(self._calls) > 1 else [count(0)]
        root, arc, first, likelihood = (
            np.sum(parts, axis=0) for parts in zip(*shares, strict=True)
        )
        arc, first = arc.reshape(size, size, 2), first.reshape(2, size)
        return Counts(root[tags], arc[tags, tags], first[:, tags]), float(likelihood.sum())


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


@contextmanager
def _float64_on_cpu() -> Iterator[None]:
    """The kernel is many small steps in sequence, which a GPU would only slow down."""
    with jax.enable_x64(), jax.default_device(_cpu()):
        yield


@cache
def _cpu() -> Any:
    """The CPU, even if JAX_PLATFORMS leaves it out. What that names stays the default, if there."""
    named = jax.config.values["jax_platforms"]
    for platforms in (
        [f"{named},cpu", "cpu"] if named and "cpu" not in named.split(",") else [named]
    ):
        with _configured({"jax_platforms": platforms}), suppress(RuntimeError):
            return jax.devices("cpu")[0]
    return jax.devices()[0]  # The caller has started JAX without a CPU, which is slower but works.


@contextmanager
def _compilations_kept() -> Iterator[None]:
    """Use our own folder as JAX's persistent cache, if it is safe to load code from it."""
    folder = private_folder("xla")
    ours = {
        "jax_compilation_cache_dir": folder and str(folder),
        "jax_persistent_cache_min_compile_time_secs": 0.0,
    }
    try:
        with _configured(ours):
            reset_cache()
            yield
    finally:
        reset_cache()


@contextmanager
def _configured(settings: dict[str, Any]) -> Iterator[None]:
    """Change JAX's settings, and then put the user's back."""

    def apply(values: dict[str, Any]) -> None:
        for name, value in values.items():
            jax.config.update(name, value)  # type: ignore[no-untyped-call]

    theirs = {name: jax.config.values[name] for name in settings}
    apply(settings)
    try:
        yield
    finally:
        apply(theirs)
