"""The default: no teacher."""

from collections.abc import Sequence

from relsift.core import Question, Teacher


class Nobody(Teacher):
    def judge(self, questions: Sequence[Question]) -> list[None]:
        return [None] * len(questions)
