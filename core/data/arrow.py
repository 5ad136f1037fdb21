"""Between NumPy and PyArrow. PyArrow's own converters import pandas, which takes longer than
most commands do."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import pyarrow as pa

from relsift.core.data.columns import Ints, offsets_of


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
