"""What one model's patterns would add to another's (Table 1 of Illig, Roth and Klakow 2014)."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from relsift.core import Symbols
from relsift.core.data.columns import Bools, Ints, offsets_of
from relsift.core.run.curves import precision_recall_f1
from relsift.reporting.analysis import Analysis

SHOWN = 10


class Pool:
    """The claims of runs that were scored on the same candidates, under one numbering."""

    def __init__(self, analyses: Sequence[Analysis]) -> None:
        self.analyses, self.gold = analyses, sum(analyses[0].gold)
        claims = [analysis.claims for analysis in analyses]
        relation = Symbols.of(chain.from_iterable(each.relation for each in claims))
        candidate = np.fromiter(chain.from_iterable(each.candidate for each in claims), np.int64)
        keys, number = np.unique(
            candidate * len(relation.names) + relation.ids, return_inverse=True
        )
        self.correct = np.zeros(len(keys), bool)
        self.correct[number] = list(chain.from_iterable(each.correct for each in claims))
        numbers = np.split(number, np.cumsum([len(each.candidate) for each in claims])[:-1])
        self.predicted = [self._predicted(*pair) for pair in zip(analyses, numbers, strict=True)]
        self.standalone = [self._standalone(*pair) for pair in zip(analyses, numbers, strict=True)]

    def transfer(self, base: int, donor: int) -> dict[str, Any]:
        """The base's scores, the union's, and the donor's best rules with the change by each."""
        has = self.predicted[base]
        before = np.array(self._scores(has))
        standalone = self.standalone[donor]
        correct = (has & self.correct).sum() + standalone @ (~has & self.correct).astype(int)
        predicted = has.sum() + standalone @ (~has).astype(int)
        change = np.column_stack(precision_recall_f1(correct, predicted, self.gold)) - before
        best = [
            row for row in np.argsort(-change[:, 2], kind="stable")[:SHOWN] if change[row, 2] > 0
        ]
        rules = self.analyses[donor].standalone
        return {
            "base": before.tolist(),
            "union": self._scores(has | self.predicted[donor]),
            "rules": [[rules[r].relation, rules[r].pattern, *change[r].tolist()] for r in best],
        }

    def _scores(self, predicted: Bools) -> list[float]:
        hits = (predicted & self.correct).sum()
        return [float(x) for x in precision_recall_f1(hits, predicted.sum(), self.gold)]

    def _predicted(self, analysis: Analysis, number: Ints) -> Bools:
        predicted = np.zeros(len(self.correct), bool)
        predicted[number] = analysis.claims.predicted
        return predicted

    def _standalone(self, analysis: Analysis, number: Ints) -> csr_array:
        """[standalone, claims]"""
        claims = [rule.claims for rule in analysis.standalone]
        columns = number[np.fromiter(chain.from_iterable(claims), np.int64)]
        rows = offsets_of(np.array([len(each) for each in claims], np.int64))
        shape = len(claims), len(self.correct)
        return csr_array((np.ones(len(columns), int), columns, rows), shape=shape)
