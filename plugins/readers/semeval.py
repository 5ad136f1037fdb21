"""SemEval-2010 Task 8 and KBP37: a numbered sentence with two marks, and a label under it."""

import re
from collections import Counter
from collections.abc import Iterator

from relsift.core import Corpus, Source, UserError
from relsift.plugins.readers.pairs import BOTH_WAYS, BROKEN_MARKS, relations_of, unmark
from relsift.plugins.readers.standoff import MarkedText, StandoffReader

_SENTENCE = re.compile(r'(\S+)\t"([^\r]*)"\s*')
_REMEDY = 'A record is: 1<TAB>"A <e1>fire</e1> makes <e2>smoke</e2>." and a line with its label.'


class SemEvalReader(StandoffReader):
    def recognises(self, source: Source) -> bool:
        return bool(re.match(rb'\s*\d+\t"', source.head)) and b"<e1>" in source.head

    def read(self, source: Source) -> Iterator[Corpus]:
        skipped = Counter[str]()
        return self.corpora_of(_documents(source, skipped), source, skipped)


def _documents(source: Source, skipped: Counter[str]) -> Iterator[MarkedText]:
    for line, number, marked, label in _records(source):
        if found := unmark(marked):
            relations = None if label is None else relations_of(label)
            yield MarkedText(number, line, *found, relations, BOTH_WAYS)
        else:
            skipped[BROKEN_MARKS] += 1


def _records(source: Source) -> Iterator[tuple[int, str, str, str | None]]:
    """The line, number, sentence and label of each. The task's own test file has no labels."""
    waiting = None
    for line, text in source.lines():
        if found := _SENTENCE.fullmatch(text):
            if waiting:
                yield *waiting, None
            waiting = line, found[1], found[2]
        elif text.strip() and not text.startswith("Comment"):
            if not waiting or "\t" in text.strip():
                problem = "this is neither a sentence nor its label"
                raise UserError(problem, _REMEDY, source.name, line)
            yield *waiting, text.strip()
            waiting = None
    if waiting:
        yield *waiting, None
