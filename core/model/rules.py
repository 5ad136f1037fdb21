"""What is learned: rules that tie a pattern to a relation, and what they predict."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from relsift.core.data.columns import Bools, Floats, Ints, Strings, Symbols, Table, optional
from relsift.core.data.corpus import Corpus
from relsift.core.data.tables import Status
from relsift.core.model.classes import Classes

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Wording:
    """What a scorer may know of how patterns read. By default, nothing."""

    def frames(self, pattern: str) -> Sequence[tuple[Hashable, str]]:
        """Each word that could have alternatives, after a key for the rest. Twins share a key."""
        return ()

    def merge(self, twins: Sequence[str]) -> str:
        """A pattern that matches just those training candidates that any of these twins does."""
        return twins[0]

    def oddness(self, pattern: str) -> float:
        """How unlike a person's it is: 0 for plain words, and about 10 for what nobody writes."""
        return 0.0

    def size(self, word: str) -> int:
        """How many words a reader sees in one of a frame's."""
        return 1

    def vectors(self, words: Sequence[str]) -> Floats:
        """[words, dimensions]: for the words of frames, of unit length, or zero if unknown."""
        return np.zeros((len(words), 1))


@dataclass(frozen=True, eq=False)
class Proposals:
    """The distinct patterns that had enough support in a training corpus."""

    patterns: list[str]
    support: csr_array  # [patterns, relations.type.names]: entity pairs; 0 where too few
    proposed: int  # distinct patterns before the bound on support
    matches: csr_array | None = None  # of the training candidates, if proposing found them anyway
    memorising: Bools | None = None  # [patterns]: those that test the arguments' own words
    classes: Classes = field(default_factory=dict)  # the word classes that the patterns name
    wording: Wording = field(default_factory=Wording)


@dataclass(frozen=True, eq=False)
class Evidence:
    corpus: Corpus
    matches: csr_array  # [candidates, proposed patterns], boolean


@dataclass(frozen=True, eq=False)
class Rules(Table):
    """The rows of `patterns.tsv`."""

    relation: Symbols
    pattern: Strings
    types: Strings  # the argument types that fit, from `write_types`; empty for any
    weight: Floats  # NaN: the rule always fires
    support: Ints
    precision: Floats
    example: Strings

    @cached_property
    def strongest_first(self) -> Ints:
        """The rows by the size of their weights, with those that always fire first."""
        return np.argsort(-np.nan_to_num(np.abs(self.weight), nan=np.inf), kind="stable")

    @cached_property
    def rank(self) -> Ints:
        """Each row's place among `strongest_first`."""
        return np.argsort(self.strongest_first)


@dataclass(frozen=True, eq=False)
class Weights:
    """Rules, and how their scores become decisions."""

    rules: Rules
    threshold: float = 0.0  # the least score that makes a fact
    exclusive: bool = False  # a candidate keeps only its best relation
    intercepts: dict[str, float] = field(default_factory=dict)
    kept: Bools | None = None  # the rules to store; the others serve curves at lower thresholds
    thresholds: dict[str, float] = field(default_factory=dict)  # of the relations with their own
    classes: Classes = field(default_factory=dict)  # the word classes that the rules name

    def thresholds_of(self, relations: Symbols) -> Floats:
        """The threshold of each row's relation."""
        own = [self.thresholds.get(name, self.threshold) for name in relations.names]
        return np.array(own, float)[relations.ids]


@dataclass(frozen=True, eq=False)
class Predictions(Table):
    """Scored relations of candidates, in the candidates' order."""

    candidate: Ints
    relation: Symbols
    score: Floats
    status: Ints | None = optional(Status.STATED)


class Fitting(NamedTuple):
    """Which groups of rules fit the types of each candidate's arguments."""

    pair: Ints  # [candidates]: a row of `fits`
    fits: Bools  # [pairs of types, groups]


def write_types(pairs: Iterable[tuple[str, str]]) -> str:
    """Pairs of head and tail types as one cell.

    >>> write_types([("PER", "ORG"), ("PER", "LOC")])
    'PER>LOC | PER>ORG'
    """
    escaped = ([re.sub(r"[\\>|]", r"\\\g<0>", name) for name in pair] for pair in sorted(pairs))
    return " | ".join(f"{head}>{tail}" for head, tail in escaped)


@lru_cache(maxsize=1024)
def read_types(cell: str) -> list[tuple[str, str]]:
    """The inverse of `write_types`. Raises `ValueError`."""
    name = r"((?:\\.|[^\\>|])+)"
    if cell and not re.fullmatch(rf"{name}>{name}(\|{name}>{name})*", cell):
        raise ValueError(f"the types '{cell}' are not of the form 'PER>ORG | PER>LOC'")
    names = [re.sub(r"\\(.)", r"\1", found.strip()) for found in re.findall(name, cell)]
    return list(zip(names[::2], names[1::2], strict=True))
