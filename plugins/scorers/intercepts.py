"""The intercepts of relations that compete, in a form that survives the removal of some.

They are stored as log base rates: b[r] = log p(r | no rule fires). Whatever the relations that
are left do not take of that probability then goes to having no relation.
"""

import math
from collections.abc import Iterable, Mapping

import numpy as np


def base_rates(log_odds: Mapping[str, float]) -> dict[str, float]:
    """From each relation's log odds against having none."""
    total = float(np.logaddexp.reduce([0.0, *log_odds.values()]))
    return {name: value - total for name, value in log_odds.items()}


def log_of_rest(rates: Iterable[float]) -> float:
    """The log base rate of having none of these relations. An edit may have left it nothing."""
    return math.log(max(1 - sum(math.exp(min(rate, 0)) for rate in rates), 1e-9))
