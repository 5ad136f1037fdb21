"""Between NumPy and PyArrow. PyArrow's own converters import pandas, which takes longer than
most commands do."""

from collections.abc import Sequence
from string import ascii_letters, digits
from typing import Any, cast

import numpy as np
import pyarrow as pa

from relsift.core.data.columns import Ints, offsets_of

_SHAPES = bytes.maketrans((ascii_letters + digits).encode(), b"x" * 26 + b"X" * 26 + b"0" * 10)


def from_ints(values: Ints) -> Any:
    """A PyArrow view of some integers."""
    buffers = [None, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def from_strings(values: Sequence[str]) -> Any:
    """A PyArrow array of some strings."""
    encoded = list(map(str.encode, values))
    offsets = offsets_of(np.fromiter(map(len, encoded), np.int64, len(encoded)))
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(values), buffers)


def to_ints(values: Any) -> Ints:
    """A writable copy of an array of integers that has no nulls."""
    return cast(Ints, np.from_dlpack(values).copy())


def shapes_of(values: Any) -> Any:
    """An array from `from_strings`, with each ASCII letter as x or X, and each digit as 0."""
    _, offsets, data = values.buffers()
    shapes = pa.py_buffer(data.to_pybytes().translate(_SHAPES))
    return pa.Array.from_buffers(values.type, len(values), [None, offsets, shapes])
