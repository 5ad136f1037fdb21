"""How the plugins' loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
from numpy.typing import NDArray

Unsigned: TypeAlias = NDArray[Any]  # of an unsigned type, with which indexing is faster
Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile at the first call, keep the machine code on disk, and release the GIL.

    Numba checks no bounds, so a kernel's caller must. Each new combination of argument types
    compiles again, and a read-only array is a type of its own.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """A small helper of kernels, compiled into its callers."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))
