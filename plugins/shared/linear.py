"""The linear learner behind the taggers, MALT, the weighted scorer and the corrector.

A feature is a 64-bit hash. It picks a place in one flat table of weights, and its weight for
class c lies c further on (Weinberger et al. 2009). So there is no dictionary of features, a
feature's weights share a cache line, and no feature can point outside the table.

Training is by AdaGrad (Duchi et al. 2011), on the multiclass hinge loss where the best class is
wanted, and on the log loss, in `regression`, where probabilities are. A `Classifier` keeps the
average of the weights over all steps, rounded to a byte each.
"""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self
from zipfile import BadZipFile

import numpy as np

from relsift.core import UserError
from relsift.core.data.columns import Bools, Floats, Ints
from relsift.plugins.shared.compiled import inlined
from relsift.plugins.shared.hashing import Hashes, bucket, mix

VERSION = 1  # of saved weights, which any change to the features or their hashes makes useless
MAX_CLASSES = 1024  # The table is this much longer than its last place.
MARGIN = 1.0
_UNREADABLE = OSError, EOFError, ValueError, KeyError, TypeError, BadZipFile, zlib.error


@dataclass(frozen=True, eq=False)
class Classifier:
    classes: list[str]
    weights: Ints
    scale: float = 1.0  # of a weight's unit, in margins

    @classmethod
    def averaged(cls, classes: list[str], learner: "Learner", steps: int) -> Self:
        """A learner's mean weights over all steps, scaled to bytes."""
        mean = learner.weights - learner.history[:, 1] / max(steps, 1)
        scale = max(float(np.abs(mean).max()), 1e-6) / 127
        return cls(classes, np.rint(mean / scale).astype(np.int8), scale)

    def save(self, file: Path) -> None:
        """Write the classes and the weights as one `.npz`."""
        np.savez_compressed(file, version=VERSION, **vars(self))

    @classmethod
    def load(cls, file: Path) -> Self:
        """Read a classifier, and make sure that the kernels can index it."""
        remedy = "Train the parser again."
        try:
            with np.load(file) as saved:
                version, classes, weights = saved["version"], saved["classes"], saved["weights"]
                scale = float(saved.get("scale", 1))
        except _UNREADABLE as error:
            raise UserError(f"cannot read these weights ({error})", remedy, file) from None
        if version.tolist() != VERSION:
            raise UserError(f"weights of format {version}, and this is {VERSION}", remedy, file)
        if not (
            (classes.dtype.kind, classes.ndim, weights.dtype, weights.ndim) == ("U", 1, np.int8, 1)
            and 0 < len(classes) <= MAX_CLASSES < len(weights) < 1 << 32
        ):
            raise UserError("the weights are damaged", remedy, file)
        return cls(classes.tolist(), weights, scale)


class Learner(NamedTuple):
    """A table of weights while it is trained."""

    weights: Floats
    history: Floats  # [weights, 2]: the number of changes, and the sum of each times its step

    @classmethod
    def of(cls, places: int) -> "Learner":
        """A table of zeros."""
        size = places + MAX_CLASSES
        return cls(np.zeros(size, np.float32), np.zeros((size, 2), np.float32))


def limited(classes: list[str], kind: str) -> list[str]:
    """The classes, unless the table cannot hold so many."""
    if len(classes) > MAX_CLASSES:
        problem = f"the treebank has {len(classes):,} different {kind}, over {MAX_CLASSES:,}"
        raise UserError(problem, f"Check its columns, or merge some {kind}.")
    return classes


@inlined
def place(key: np.uint64, table_size: int) -> np.uint64:
    """Where a feature's weights start. Unsigned, so that loops from there are vectorised."""
    return bucket(key, table_size - MAX_CLASSES)


@inlined
def score(weights: Ints | Floats, places: Hashes, scores: Ints | Floats) -> None:
    """Set each class's score to the sum of its features' weights."""
    for c in range(len(scores)):
        scores[c] = 0
    for feature in range(len(places)):
        start = places[feature]
        for c in range(len(scores)):
            scores[c] += weights[start + np.uint64(c)]


@inlined
def score_exactly(weights: Ints, places: Hashes, count: int, scores: Ints) -> None:
    """As `score` for the first `count` places, and twice as fast: integers add in any order."""
    for c in range(len(scores)):
        scores[c] = 0
    for first in range(0, count - 3, 4):
        p, q, r, s = places[first], places[first + 1], places[first + 2], places[first + 3]
        for c in range(np.uint64(len(scores))):
            scores[c] += weights[p + c] + weights[q + c] + weights[r + c] + weights[s + c]
    for feature in range(count - count % 4, count):
        p = places[feature]
        for c in range(np.uint64(len(scores))):
            scores[c] += weights[p + c]


@inlined
def best(scores: Floats, among: Bools) -> int:
    """The first of the best classes among some, or -1 if there are none."""
    choice, top = -1, -np.inf
    for c in range(len(among)):
        if among[c] and scores[c] > top:
            choice, top = c, scores[c]
    return choice


@inlined
def adagrad(squares: float, square: float, rate: float) -> tuple[float, float]:
    """A weight's sum of squared gradients with one more, and the size of its step from now on."""
    squares += square
    return squares, rate / np.sqrt(squares)


@inlined
def hinge_step(
    learner: Learner, places: Hashes, scores: Floats, right: int, wrong: int, step: int, rate: float
) -> None:
    """A step down the hinge loss, max(0, MARGIN + scores[wrong] - scores[right])."""
    if wrong >= 0 and scores[right] < scores[wrong] + MARGIN:
        update(learner, places, right, wrong, step, rate)


@inlined
def update(
    learner: Learner, places: Hashes, right: int, wrong: int, step: int, rate: float
) -> None:
    """Raise the features' weights for the right class, and lower those for the wrong one."""
    weights, history = learner
    for feature in range(len(places)):
        for side in range(2):
            at = places[feature] + np.uint64(wrong if side else right)
            history[at, 0], change = adagrad(history[at, 0], 1, -rate if side else rate)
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
