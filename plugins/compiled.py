"""How the plugins' loops are compiled, and spread over the cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar, cast

import numba
import numpy as np

from relsift.core.threads import CORES

Function = TypeVar("Function", bound=Callable[..., object])
Result = TypeVar("Result")


def kernel(function: Function) -> Function:
    """Compile at the first call, keep the machine code on disk, and release the GIL.

    Numba checks no bounds, so a kernel's caller must. Each new combination of argument types
    compiles again, and a read-only array is a type of its own.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """A small helper of kernels in the same file, compiled into its callers."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))


def in_threads(work: Callable[[int, int], Result], count: int, least: int = 1024) -> list[Result]:
    """`work(start, stop)` for consecutive shares of `range(count)`, of `least` items or more."""
    shares = max(1, min(count // least, 4 * CORES))
    bounds = list(pairwise(np.linspace(0, count, shares + 1).astype(int).tolist()))
    if shares == 1:
        return [work(*bounds[0])]
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(lambda share: work(*share), bounds))
