"""Hashes of integers. Stored weights depend on `mix`, `bucket` and `multilinear` as they are."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from relsift.core.data.columns import Ints, offsets_of
from relsift.plugins.shared.compiled import inlined

Hashes: TypeAlias = NDArray[np.uint64]

GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio: odd, and well spread
_HALF = np.uint64(32)
_FACTORS = np.array(
    [0xA0761D6478BD642F, 0xE7037ED1A0B428DB, 0x8EBC6AF09C88C6E3, 0x589965CC75374CC3], np.uint64
)


def code_points(texts: Sequence[str]) -> tuple[Ints, Ints]:
    """The characters of some texts end to end, for a kernel to hash; and the texts' offsets."""
    points = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), "<i4")
    return points, offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)))


def combine(columns: Iterable[Ints], seed: int = 0) -> Ints:
    """A 64-bit key for each row of some columns, as a polynomial. No columns give one key."""
    return reduce(lambda key, column: key * 0x1F3D5B79A1 + column, columns, np.array([seed]))


def scramble(keys: Ints) -> Ints:
    """Keys whose bits all depend on all of the given ones: the finaliser of SplitMix64."""
    mixed = keys.astype(np.uint64) + GOLDEN
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return mixed.view(np.int64)


def high_bits(keys: Ints, free: int) -> Ints:
    """Keys hashed into their high bits, with so many low ones left zero for another use."""
    return keys * 0x2545F4914F6CDD1D >> free << free


@inlined
def mix(key: np.uint64 | int, value: np.uint64 | int) -> np.uint64:
    """The hash of a key that is followed by a value."""
    mixed = (np.uint64(key) * GOLDEN + np.uint64(value) + GOLDEN) * GOLDEN
    return mixed ^ (mixed >> _HALF)


@inlined
def multilinear(seed: int, values: Hashes, chosen: Ints, row: int) -> np.uint64:
    """The hash of the four values that a row of `chosen` picks, whose products are parallel."""
    key = np.uint64(seed) * np.uint64(0x1D8E4E27C47D124F)
    for k in range(4):
        key += values[chosen[row, k]] * _FACTORS[k]
    return key ^ (key >> np.uint64(29))


@inlined
def bucket(key: np.uint64, count: int) -> np.uint64:
    """One of up to 2^32 buckets for a key, by Fibonacci hashing."""
    return ((key * GOLDEN) >> _HALF) * np.uint64(count) >> _HALF


@inlined
def pair_hash(first: int, second: int) -> np.uint64:
    """32 bits for two small numbers, in one multiplication if the first stays the same."""
    return np.uint64(np.uint64(first) * _FACTORS[0] + np.uint64(second) * GOLDEN) >> _HALF
