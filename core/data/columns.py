"""Columns and tables of them: what a corpus is made of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import accumulate, chain, compress, count, repeat
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from relsift.core.data.text import fold

Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Strings: TypeAlias = NDArray[np.object_]
Rows: TypeAlias = Ints | Bools | slice
Scalar = TypeVar("Scalar", bound=np.generic)

_MANY = 200  # names, from which on it pays to work on all at once, and not on each


def strings(values: Iterable[str]) -> Strings:
    """A column of Python strings."""
    return np.fromiter(values, dtype=object)


def offsets_of(lengths: Ints) -> Ints:
    """Where each of some consecutive runs starts, and then where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=offsets[1:], dtype=np.int64)
    return offsets


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The concatenation of `arange(start, start + length)` for each start and length."""
    offsets = offsets_of(lengths)
    rows: Ints = (starts - offsets[:-1]).repeat(lengths)
    rows += np.arange(offsets[-1])
    return rows


def equal_rows(keys: Ints, others: Ints) -> tuple[Ints, Ints]:
    """Every pair of equal rows of `keys` and `others`, in the order of the first."""
    order = np.argsort(others, kind="stable")
    first, last = (np.searchsorted(others[order], keys, side) for side in ("left", "right"))
    return np.repeat(np.arange(len(keys)), last - first), order[ranges(first, last - first)]


def changes(values: Ints | Strings) -> Bools:
    """Whether each value is the first, or differs from the one before."""
    changed = np.empty(len(values), bool)
    changed[:1] = True
    changed[1:] = values[1:] != values[:-1]
    return changed


def rolled(values: NDArray[Scalar], by: int) -> NDArray[Scalar]:
    """As `np.roll`, which takes ten times as long for the tokens of a sentence."""
    cut = -by % max(len(values), 1)
    return np.concatenate((values[cut:], values[:cut]))


def among(keys: Ints, others: Ints) -> Bools:
    """As `np.isin`, which is several times slower on keys that are spread widely."""
    others = np.sort(others)
    if not len(others):
        return np.zeros(len(keys), bool)
    found: Bools = others.take(np.searchsorted(others, keys), mode="clip") == keys
    return found


@dataclass(frozen=True, eq=False)
class Symbols:
    """A column of strings that repeat, as int32 ids into a list of distinct names.

    >>> words = Symbols.of(["to", "be", "To"]).map(str.lower)
    >>> words.ids.tolist(), words.names
    ([0, 1, 0], ['to', 'be'])
    """

    ids: Ints
    names: list[str]

    @classmethod
    def of(cls, values: Iterable[str]) -> Symbols:
        """Intern some strings."""
        first: dict[str, int] = {}  # the row at which each name first stands
        rows = np.fromiter(map(first.setdefault, values, count()), np.int32)
        if len(first) < len(rows):
            rows = (np.cumsum(rows == np.arange(len(rows)), dtype=np.int32) - 1).take(rows)
        return cls(rows, list(first))

    @classmethod
    def repeat(cls, name: str, rows: int) -> Symbols:
        """One name in every row."""
        return cls(np.zeros(rows, np.int32), [name])

    @classmethod
    def from_arrow(cls, values: Any) -> Symbols:
        """Intern a PyArrow array of strings that has no nulls."""
        encoded = values.dictionary_encode()
        return cls(
            np.array(np.from_dlpack(encoded.indices), np.int32), encoded.dictionary.to_pylist()
        )

    @classmethod
    def concat(cls, parts: Sequence[Symbols]) -> Symbols:
        """One column after another, with their names merged."""
        merged = cls.of(chain.from_iterable(part.names for part in parts))
        starts = accumulate((len(part.names) for part in parts), initial=0)
        ids = [merged.ids[start:][part.ids] for start, part in zip(starts, parts, strict=False)]
        return cls(np.concatenate(ids), merged.names)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: Rows) -> Symbols:
        return self._with(self.ids[rows])

    def __reduce__(self) -> tuple[Any, ...]:
        return Symbols, (self.ids, self.names)

    def distinct(self) -> Symbols:
        """A row for each name."""
        return self._with(np.arange(len(self.names), dtype=np.int32))

    @property
    def vocabulary(self) -> Vocabulary:
        """What is worked out about the names, which selections of rows share."""
        return self._vocabulary

    def at(self, row: int | np.integer[Any]) -> str:
        """The name in a row."""
        return self.names[int(self.ids[row])]

    def tolist(self) -> list[str]:
        """The name in each row."""
        return list(map(self.names.__getitem__, self.ids.tolist()))

    def map(self, rename: Callable[[str], str]) -> Symbols:
        """Rename every symbol, merging those that become equal."""
        renamed = Symbols.of(map(rename, self.names))
        if len(renamed.names) == len(self.names):
            return Symbols(self.ids.astype(np.int32, copy=False), renamed.names)
        return Symbols(renamed.ids.take(self.ids), renamed.names)

    def folded(self) -> Symbols:
        """As `map(fold)`, which is worked out once."""
        return self.vocabulary.folded[self.ids]

    def test(self, predicate: Callable[[str], object]) -> Bools:
        """Whether each row passes a test, which is made once for each name."""
        return np.fromiter(map(predicate, self.names), bool, len(self.names)).take(self.ids)

    def test_shape(self, predicate: Callable[[str], object]) -> Bools:
        """As `test`, for one that tells no two ASCII letters of one case, or digits, apart."""
        if len(self.names) < _MANY:
            return self.test(predicate)
        return self.vocabulary.shapes.test(predicate).take(self.ids)

    def among(self, names: Collection[str]) -> Bools:
        """Whether each row has one of these names."""
        if len(self.names) < max(len(names), _MANY):
            return self.test(names.__contains__)
        listed = np.zeros(len(self.names) + 1, bool)
        listed[self.vocabulary.ids_of(names)] = True
        return listed.take(self.ids)

    def compact(self) -> Symbols:
        """The same column without the names that no row has."""
        used = self.counts() > 0
        renumbered = used.cumsum(dtype=np.int32) - 1
        return Symbols(renumbered.take(self.ids), list(compress(self.names, used.tolist())))

    def counter(self) -> Counter[str]:
        """How many rows have each name that any has."""
        counts = self.counts().tolist()
        return Counter(dict(compress(zip(self.names, counts, strict=True), counts)))

    def encode(self, vocabulary: Mapping[str, int] | Sequence[str], missing: int = -1) -> Ints:
        """Each row's int32 id in another vocabulary."""
        if not isinstance(vocabulary, Mapping):
            vocabulary = {name: symbol for symbol, name in enumerate(vocabulary)}
        if len(self.names) < max(len(vocabulary), _MANY):
            ids = np.fromiter(map(vocabulary.get, self.names, repeat(missing)), np.int32)
        else:
            ids = np.full(len(self.names) + 1, missing, np.int32)
            ids[self.vocabulary.ids_of(vocabulary)] = list(vocabulary.values())
        return ids.take(self.ids)

    def counts(self) -> Ints:
        """How many rows have each name. After a selection of rows, some have none."""
        return np.bincount(self.ids, minlength=len(self.names))

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.names)

    def _with(self, ids: Ints) -> Symbols:
        other = object.__new__(Symbols)  # A frozen dataclass is slow to construct.
        vars(other).update(ids=ids, names=self.names, _vocabulary=self._vocabulary)
        return other


class Vocabulary:
    """The names of some `Symbols`. Each column here has a row for each name."""

    def __init__(self, names: list[str]) -> None:
        self.names = names

    def ids_of(self, names: Iterable[str]) -> list[int]:
        """-1 for a name that it lacks."""
        return list(map(self._ids.get, names, repeat(-1)))

    @cached_property
    def folded(self) -> Symbols:
        return Symbols.of(map(fold, self.names))

    @cached_property
    def arrow(self) -> Any:
        from relsift.core.data.arrow import from_strings

        return from_strings(self.names)

    @cached_property
    def shapes(self) -> Symbols:
        """With each ASCII letter as x or X, and each digit as 0."""
        from relsift.core.data.arrow import shapes_of

        return Symbols.from_arrow(shapes_of(self.arrow))

    @cached_property
    def _ids(self) -> dict[str, int]:
        return dict(zip(self.names, count()))


def optional(default: float | bool | str) -> Any:
    """A column that may be None, which stands for this value in every row."""
    return field(default=None, metadata={"default": default})


@dataclass(frozen=True, eq=False)
class Table:
    """Base of dataclasses whose fields are equally long columns, or None where optional."""

    def __len__(self) -> int:
        return len(getattr(self, next(iter(self.__dataclass_fields__))))

    def __getitem__(self, rows: Rows) -> Self:
        taken = object.__new__(type(self))  # A frozen dataclass is slow to construct.
        for name in self.__dataclass_fields__:
            column = getattr(self, name)
            vars(taken)[name] = None if column is None else column[rows]
        return taken

    def columns(self) -> dict[str, Any]:
        """The columns that are there, by name."""
        columns = ((name, getattr(self, name)) for name in self.__dataclass_fields__)
        return {name: column for name, column in columns if column is not None}

    def filled(self, name: str) -> Any:
        """An `optional` column, spelled out if it is None."""
        if (column := getattr(self, name)) is not None:
            return column
        value = self.__dataclass_fields__[name].metadata["default"]
        return Symbols.repeat(value, len(self)) if type(value) is str else np.full(len(self), value)

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        """Stack tables. A column without a default is kept only if every table with rows has it."""
        parts = [part for part in parts if len(part)] or parts
        if len(parts) == 1:
            return parts[0]
        stacked: dict[str, Any] = {}
        for each in fields(cls):
            columns = [getattr(part, each.name) for part in parts]
            if each.metadata and any(column is not None for column in columns):
                columns = [part.filled(each.name) for part in parts]
            if all(column is not None for column in columns):
                stack: Any = Symbols.concat if isinstance(columns[0], Symbols) else np.concatenate
                stacked[each.name] = stack(columns)
        return cls(**stacked)
