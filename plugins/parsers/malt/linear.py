"""The linear max-margin classifier behind the tagger, the transitions and the labels.

A feature is a 64-bit hash. It picks a place in one flat table of weights, and its weight for
class c lies c further on (Weinberger et al. 2009). So there is no dictionary of features, a
feature's weights share a cache line, and no feature can point outside the table.

Training minimises the multiclass hinge loss with AdaGrad (Duchi et al. 2011), and keeps the
average of the weights over all steps, rounded to a byte each.
"""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from relsift.core import UserError
from relsift.core.columns import Bools, Floats, Ints
from relsift.plugins.compiled import inlined

Hashes = NDArray[np.uint64]

VERSION = 1  # of saved weights, which any change to the features or their hashes makes useless
MAX_CLASSES = 1024  # The table is this much longer than its last place.
MARGIN = 1.0
_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


@dataclass(frozen=True, eq=False)
class Classifier:
    classes: list[str]
    weights: Ints

    def save(self, file: Path) -> None:
        np.savez_compressed(file, version=VERSION, classes=self.classes, weights=self.weights)

    @classmethod
    def load(cls, file: Path) -> Self:
        """Read a classifier, and make sure that the kernels can index it."""
        remedy = "Train the parser again."
        try:
            with np.load(file) as saved:
                version, classes, weights = saved["version"], saved["classes"], saved["weights"]
        except (
            OSError,
            EOFError,
            ValueError,
            KeyError,
            TypeError,
            BadZipFile,
            zlib.error,
        ) as error:
            raise UserError(f"cannot read these weights ({error})", remedy, file) from None
        if version.tolist() != VERSION:
            raise UserError(f"weights of format {version}, and this is {VERSION}", remedy, file)
        if not (
            (classes.dtype.kind, classes.ndim, weights.dtype, weights.ndim) == ("U", 1, np.int8, 1)
            and 0 < len(classes) <= MAX_CLASSES < len(weights) < 1 << 32
        ):
            raise UserError("the weights are damaged", remedy, file)
        return cls(classes.tolist(), weights)


class Learner(NamedTuple):
    """A table of weights while it is trained."""

    weights: Floats
    history: Floats  # [weights, 2]: the number of changes, and the sum of each times its step

    @classmethod
    def of(cls, places: int) -> "Learner":
        size = places + MAX_CLASSES
        return cls(np.zeros(size, np.float32), np.zeros((size, 2), np.float32))

    def averaged(self, steps: int) -> Ints:
        mean = self.weights - self.history[:, 1] / max(steps, 1)
        rounded: Ints = np.rint(mean * (127 / max(np.abs(mean).max(), 1e-6))).astype(np.int8)
        return rounded


def limited(classes: list[str], kind: str) -> list[str]:
    if len(classes) > MAX_CLASSES:
        problem = f"the treebank has {len(classes):,} different {kind}, over {MAX_CLASSES:,}"
        raise UserError(problem, f"Check its columns, or merge some {kind}.")
    return classes


@inlined
def mix(key: np.uint64 | int, value: np.uint64 | int) -> np.uint64:
    """The hash of a key that is followed by a value."""
    mixed = (np.uint64(key) * _ODD + np.uint64(value) + _ODD) * _ODD
    return mixed ^ (mixed >> _HALF)


@inlined
def place(key: np.uint64, table_size: int) -> np.uint64:
    """Where a feature's weights start. Unsigned, so that loops from there are vectorised."""
    return ((key * _ODD) >> _HALF) * np.uint64(table_size - MAX_CLASSES) >> _HALF


@inlined
def score(weights: Ints | Floats, places: Hashes, scores: Floats) -> None:
    for c in range(len(scores)):
        scores[c] = 0
    for feature in range(len(places)):
        start = places[feature]
        for c in range(len(scores)):
            scores[c] += weights[start + np.uint64(c)]


@inlined
def best(scores: Floats, among: Bools) -> int:
    """The first of the best classes among some, or -1 if there are none."""
    choice, top = -1, -np.inf
    for c in range(len(among)):
        if among[c] and scores[c] > top:
            choice, top = c, scores[c]
    return choice


@inlined
def learn(
    weights: Floats,
    history: Floats,
    places: Hashes,
    scores: Floats,
    right: int,
    wrong: int,
    step: int,
    rate: float,
) -> None:
    """A step down the hinge loss, max(0, MARGIN + scores[wrong] - scores[right])."""
    if wrong >= 0 and scores[right] < scores[wrong] + MARGIN:
        for feature in range(len(places)):
            for side in range(2):
                at = places[feature] + np.uint64(wrong if side else right)
                history[at, 0] += 1
                change = (-rate if side else rate) / np.sqrt(history[at, 0])
                weights[at] += change
                history[at, 1] += change * step


@inlined
def drop_out(places: Hashes, step: int, share: float) -> Hashes:
    """The features without a share of them, chosen anew at each step. Overwrites `places`."""
    kept, threshold = 0, np.uint64(1024 * share)
    for feature in range(len(places)):
        places[kept] = places[feature]
        kept += int(mix(step, feature) % np.uint64(1024) >= threshold)
    return places[:kept]
