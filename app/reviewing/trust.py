"""A relation's precision, from a person's verdicts on a random sample of its reported facts.

Every possible fact has a fixed place in a random order, and the sample is the start of that order
among the facts that are reported now. So it stays random when the model or a threshold changes,
and the verdicts that still apply are used again.
"""

import hashlib
from bisect import bisect
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from relsift.core.data.columns import Ints, among
from relsift.plugins.shared.answers import Answer
from relsift.plugins.shared.hashing import scramble
from relsift.reviewing.facts import FoundFacts

CONFIDENCE = 0.95


class Precision(NamedTuple):
    relation: str
    facts: int  # that the model reports
    checked: int
    right: int
    low: float  # the interval
    high: float

    @property
    def estimate(self) -> float | None:
        """The share of the checked facts that are right."""
        return self.right / self.checked if self.checked else None


def measure(
    found: FoundFacts, threshold: float, answers: Sequence[Answer], seed: int
) -> tuple[Precision, int | None]:
    """The precision so far, and the fact to check next."""
    rejected = found.among(x.names for x in answers if x.kind == "fact" and x.holds is False)
    rows = np.flatnonzero((found.score >= threshold) & ~rejected)
    rows = rows[np.argsort(_places(found, rows, seed), kind="stable")]
    yes, no, skipped = (
        among(
            found.keys[rows],
            found.keys_of(x.names for x in answers if x.kind == "sample" and x.holds is holds),
        )
        for holds in (True, False, None)
    )
    done = int(np.append(yes | no | skipped, False).argmin())
    right, checked = int(yes[:done].sum()), int((yes | no)[:done].sum())
    # A skipped fact may be right or wrong, and the interval allows for both.
    low, high = (
        interval(right, done, len(rows))[0],
        interval(right + done - checked, done, len(rows))[1],
    )
    precision = Precision(found.subject.name, len(rows), checked, right, low, high)
    return precision, int(rows[done]) if done < len(rows) else None


def interval(right: int, checked: int, facts: int) -> tuple[float, float]:
    """Clopper and Pearson's exact interval, for a sample that is drawn without replacement.

    >>> interval(8, 10, 10), interval(0, 0, 50)
    ((0.8, 0.8), (0.0, 1.0))
    """
    from scipy.stats import hypergeom

    if not checked:
        return 0.0, 1.0
    counts, tail = range(right, facts - (checked - right) + 1), (1 - CONFIDENCE) / 2
    low = bisect(
        counts, False, key=lambda n: bool(hypergeom.sf(right - 1, facts, n, checked) > tail)
    )
    high = bisect(
        counts, False, key=lambda n: bool(hypergeom.cdf(right, facts, n, checked) <= tail)
    )
    return counts[low] / facts, counts[high - 1] / facts


def _places(found: FoundFacts, rows: Ints, seed: int) -> Ints:
    """By the names themselves, since a fact's key changes with the text."""
    names, pairs = found.names, found.names.text.candidates[found.best[rows]]
    keys = names.keys[np.r_[pairs.head, pairs.tail]].compact()
    digests = b"".join(
        hashlib.blake2b(f"{seed} {x}".encode(), digest_size=8).digest() for x in keys.names
    )
    head, tail = np.split(np.frombuffer(digests, np.int64)[keys.ids], 2)
    return scramble(head + (tail if found.subject.description.symmetric else scramble(tail)))
