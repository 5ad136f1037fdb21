"""A few rules that cover a relation's examples, and a few vetoes: a local search for the best F1.

With f at the F1 so far, reporting a candidate raises F1 just if it has a positive value

    weight × (label - f / 2)

(Dinkelbach 1967). A rule gains the values of the candidates that no other rule covers. Each rule in
turn is taken out, and the one that then gains most is put in its place.
"""

from __future__ import annotations

import numpy as np
from scipy.sparse import csc_array, csr_array

from relsift.core import Proposals
from relsift.core.data.columns import Bools, Floats
from relsift.plugins.scorers.twins import Rule, Shortlist

# All chosen on dev.
SWEEPS = 3
FIRST_F1 = 0.75  # at most. The search does better from precise rules than from broad ones.
# Costs are as stated for so many examples, and grow as this power of their number.
EXAMPLES, GROWTH = 300, 0.3
# By itself, a pattern must be this many times as precise as chance, or else amply precise.
LIFT, AMPLE = 1.5, 0.7
VETO_STRICTNESS = 2.0
VETO_PRECISION = 0.25  # the most that a veto may have, as a share of what a rule needs


class Matches:
    """[candidates, patterns], laid out both ways."""

    def __init__(self, matches: csr_array) -> None:
        self.by_candidate = matches
        self.by_pattern: csc_array = matches.tocsc().astype(np.float32)

    def sums(self, value: Floats) -> Floats:
        """[patterns]: of the values, mostly zero, of the candidates that each matches."""
        rows = np.flatnonzero(value)
        sums: Floats = value[rows] @ self.by_candidate[rows]
        return sums


def cover(
    proposals: Proposals,
    matches: Matches,
    label: Bools,
    weight: Floats,
    eligible: Bools,
    most: tuple[int, int],
) -> tuple[list[Rule], list[Rule]]:
    """At `most` so many rules, of the `eligible` patterns, and so many vetoes.

    The rules that add most come first. An example of full weight has weight 1.
    """
    weight, examples = weight.astype(np.float32), float(weight[label].sum())
    hits, seen = matches.sums(weight * label), weight @ matches.by_pattern
    strictness = (examples / EXAMPLES) ** GROWTH
    f1 = min(FIRST_F1, 2 * (2 * hits / (seen + examples) * eligible).max(initial=0))
    least = max(f1 / 2, min(LIFT * examples / weight.sum(), AMPLE))
    shortlist = Shortlist(proposals, matches.by_pattern, (hits - least * seen) * eligible)
    rules: list[Rule] = []
    vetoes: list[Rule] = []
    for _ in range(SWEEPS):
        value = weight * (label - f1 / 2).astype(np.float32)
        unvetoed = value * ~covered(vetoes, len(label))
        rules = _improved(rules, most[0], shortlist, unvetoed, strictness, least=1)
        if most[1]:
            stopped, strict = -value * covered(rules, len(label)), VETO_STRICTNESS * strictness
            promise = (matches.sums(stopped) - 2 * strict) * (
                hits <= VETO_PRECISION * f1 / 2 * seen
            )
            against = Shortlist(proposals, matches.by_pattern, promise)
            vetoes = _improved(vetoes, most[1], against, stopped, strict)
        found = weight * (covered(rules, len(label)) & ~covered(vetoes, len(label)))
        f1 = 2 * found[label].sum() / (found.sum() + examples) or f1
    return sorted(rules, key=lambda rule: -rule.gain), vetoes


def covered(rules: list[Rule], candidates: int) -> Bools:
    """[candidates]: whether any of the rules matches."""
    found = np.zeros(candidates, bool)
    for rule in rules:
        found[rule.rows] = True
    return found


def _improved(
    rules: list[Rule],
    most: int,
    shortlist: Shortlist,
    value: Floats,
    strictness: float,
    least: int = 0,
) -> list[Rule]:
    """One sweep. The first `least` rules need only gain something, and not their costs."""
    waiting, done = list(rules), list[Rule]()
    while len(done) < most:
        is_new, waiting = not waiting, waiting[1:]
        rule = shortlist.best(value * ~covered(done + waiting, len(value)), strictness)
        if rule.gain > 0 or (len(rule.twins) and len(done + waiting) < least):
            done.append(rule)
        elif is_new:
            break
    return done
