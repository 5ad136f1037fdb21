"""Relation extraction as entailment (Sainz et al. 2021): does a sentence entail a filled phrase?"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from relsift.core import Question, Teacher, UserError
from relsift.plugins.shared.pretrained import Pretrained, require_extra
from relsift.plugins.teachers import NliSettings

SUREST = 1e-4


class NliTeacher(Teacher):
    def __init__(self, settings: NliSettings) -> None:
        require_extra("teacher=nli", "torch", "transformers")
        self.settings = settings

    def judge(self, questions: Sequence[Question]) -> list[float]:
        """A question is answered by the phrase that is entailed best."""
        asked = [
            (row, each.resolved, f"{said}.")
            for row, each in enumerate(questions)
            for said in each.statements
        ]
        entailed = np.full(len(questions), SUREST)
        for batch in self._model.batches([len(premise) for _, premise, _ in asked]):
            rows, premises, hypotheses = zip(*(asked[at] for at in batch), strict=True)
            chances, _ = self._model.classify(list(premises), list(hypotheses))
            np.maximum.at(entailed, list(rows), chances[:, self._entailment])
        odds = logit(entailed.clip(max=1 - SUREST)) - logit(self.settings.even_odds)
        return list(map(float, expit(odds)))

    @cached_property
    def _model(self) -> Pretrained:
        return Pretrained(self.settings.model, "Sequence")

    @cached_property
    def _entailment(self) -> int:
        labels = self._model.labels
        for column, label in enumerate(labels):
            if label.lower().startswith("entail"):
                return column
        problem = (
            f"'{self.settings.model}' is no entailment model: it tells {', '.join(labels[:5])}"
        )
        raise UserError(problem, "Name one with the label 'entailment' in teacher.model.")
