"""Prodigy's `db-out` of a data set that was annotated in the `relations` interface."""

from collections import Counter
from collections.abc import Hashable, Iterator

import msgspec

from relsift.core import UNTYPED, Corpus, Mention, Source
from relsift.plugins.readers.marks import marked_text
from relsift.plugins.readers.records import Offset, has_keys, records
from relsift.plugins.readers.standoff import MarkedText, StandoffReader

UNACCEPTED = "tasks that were rejected or ignored"


class _Span(msgspec.Struct):
    start: Offset
    end: Offset
    label: str | None = None


class _Relation(msgspec.Struct):
    head_span: _Span
    child_span: _Span
    label: str


class _Task(msgspec.Struct):
    text: str
    spans: list[_Span] | None = None
    relations: list[_Relation] | None = None
    answer: str = "accept"


class ProdigyReader(StandoffReader):
    """A relation runs from its head to its child. Either may be a token that is no span."""

    priority = 5

    def recognises(self, source: Source) -> bool:
        layers = "spans", "relations", "tokens"
        marks = any(has_keys(source, "_input_hash", layer) for layer in layers)
        return has_keys(source, "text") and (marks or has_keys(source, "head_span"))

    def read(self, source: Source) -> Iterator[Corpus]:
        skipped = Counter[str]()
        return self.corpora_of(_documents(source, skipped), source, skipped)


def _documents(source: Source, skipped: Counter[str]) -> Iterator[MarkedText]:
    for line, task in records(source, _Task, "Prodigy's JSONL"):
        if task.answer != "accept":
            skipped[UNACCEPTED] += 1
            continue
        arguments = [span for r in task.relations or () for span in (r.head_span, r.child_span)]
        spans = dict[Hashable, Mention]()
        for span in [*(task.spans or ()), *arguments]:
            spans.setdefault(_edges(span), Mention(span.start, span.end, span.label or UNTYPED))
        links = [(_edges(r.head_span), _edges(r.child_span), r.label) for r in task.relations or ()]
        judged = None if task.relations is None else links
        yield marked_text(str(line), task.text, spans, judged, (source.name, line), skipped)


def _edges(span: _Span) -> tuple[int, int]:
    return span.start, span.end
