"""Corpora, trees and other dataclasses of arrays as MessagePack, which holds no code."""

import hashlib
from collections import Counter
from typing import Any, get_origin

import msgspec
import numpy as np

from relsift.core.data.columns import strings


def pack(value: object) -> bytes:
    """The bytes of a value, from which `unpack` makes it again."""

    def encode(array: Any) -> Any:
        if array.dtype == object:
            return array.tolist()
        return {"type": array.dtype.str, "shape": array.shape, "data": np.ravel(array).data}

    return msgspec.msgpack.encode(value, enc_hook=encode)


def unpack(data: bytes, kind: Any) -> Any:
    """A value of this type. Raises `ValueError` or `TypeError` if the bytes are none."""

    def decode(wanted: Any, stored: Any) -> Any:
        if get_origin(wanted) is Counter:
            return Counter(stored)
        if isinstance(stored, list):
            return strings(stored)
        return np.frombuffer(stored["data"], stored["type"]).reshape(stored["shape"]).copy()

    return msgspec.msgpack.decode(data, type=kind, dec_hook=decode)


def digest_of(value: object) -> str:
    """A hash of a value, for which its arrays are not copied."""
    digest = hashlib.sha256()

    def absorb(array: Any) -> Any:
        if array.dtype == object:
            return array.tolist()
        digest.update(np.ascontiguousarray(array).data)
        return array.dtype.str, array.shape

    digest.update(msgspec.msgpack.encode(value, enc_hook=absorb))
    return digest.hexdigest()
