"""Label Studio's full JSON export of texts with labelled regions and relations."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any

import msgspec

from relsift.core import UNTYPED, Corpus, Mention, Source, UserError
from relsift.plugins.readers.marks import marked_text
from relsift.plugins.readers.records import has_keys, records
from relsift.plugins.readers.standoff import MarkedText, StandoffReader

UNANNOTATED = "tasks that were skipped, or have no annotation"
OTHERS = "further annotations of a task (the ground truth or else the latest is read)"
UNNAMED = "related_to"  # for a relation that was drawn without a label


class _Value(msgspec.Struct):
    start: Any = None  # a path in HTML, and seconds in sound
    end: Any = None
    text: Any = None
    labels: list[str] | None = None


class _Result(msgspec.Struct):
    type: str = ""
    id: str | int | None = None
    to_name: str = ""
    value: _Value | None = None
    from_id: str | int | None = None
    to_id: str | int | None = None
    direction: str = "right"
    labels: list[str] | None = None


class _Annotation(msgspec.Struct):
    result: list[_Result] = []
    was_cancelled: bool = False
    ground_truth: bool = False
    updated_at: str | None = None


class _Task(msgspec.Struct):
    data: dict[str, Any]
    id: int | str | None = None
    annotations: list[_Annotation] = []
    completions: list[_Annotation] = []  # their name before version 1


class LabelStudioReader(StandoffReader):
    """Predictions and drafts are not read."""

    priority = 5

    def recognises(self, source: Source) -> bool:
        annotated = has_keys(source, "annotations") or has_keys(source, "completions")
        unannotated = has_keys(source, "data", "predictions", "project")
        return annotated and (has_keys(source, "result", "from_name") or unannotated)

    def read(self, source: Source) -> Iterator[Corpus]:
        skipped = Counter[str]()
        return self.corpora_of(_documents(source, skipped), source, skipped)


def _documents(source: Source, skipped: Counter[str]) -> Iterator[MarkedText]:
    tasks = records(source, _Task, "Label Studio's JSON")
    for number, (line, task) in enumerate(tasks, 1):
        done = [each for each in task.annotations or task.completions if not each.was_cancelled]
        if not done:
            skipped[UNANNOTATED] += 1
            continue
        skipped[OTHERS] += len(done) - 1
        results = max(reversed(done), key=lambda a: (a.ground_truth, a.updated_at or "")).result
        spans = dict[Hashable, Mention]()
        for at, result in enumerate(results):
            value, key = result.value, at if result.id is None else result.id
            if result.type == "labels" and value and type(value.start) is type(value.end) is int:
                quoted = value.text.replace("\\n", "\n") if isinstance(value.text, str) else None
                label = (value.labels or [UNTYPED])[0]
                spans.setdefault(key, Mention(value.start, value.end, label, quoted))
        id, place = str(number if task.id is None else task.id), (source.name, line)
        text = _text(task, list(spans.values()), place)
        yield marked_text(id, text, spans, list(_links(results)), place, skipped)


def _links(results: list[_Result]) -> Iterator[tuple[Hashable, Hashable, str]]:
    for link in (result for result in results if result.type == "relation"):
        for kind in link.labels or [UNNAMED]:
            if link.direction != "left":
                yield link.from_id, link.to_id, kind
            if link.direction != "right":
                yield link.to_id, link.from_id, kind


def _text(task: _Task, spans: list[Mention], place: tuple[str, int]) -> str:
    """The export does not say which field was shown: it is the one that has the regions' words."""
    texts = {key: value for key, value in task.data.items() if isinstance(value, str)}
    if not texts or all(text.startswith(("/data/", "s3://", "gs://")) for text in texts.values()):
        remedy = "Export a project whose tasks hold their text, and no link to it."
        raise UserError("this task has no text under `data`", remedy, *place)

    def fit(key: str) -> tuple[int, bool, int]:
        text = texts[key]
        return sum(text[s.start : s.end] == s.name for s in spans), key == "text", len(text)

    return texts[max(texts, key=fit)]
