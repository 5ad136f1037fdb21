"""JSON Lines of documents, such as `{"id": "d1", "text": "..."}`; and any records as a corpus."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from relsift.core import Corpus, Reader, Source, Symbols, UserError
from relsift.plugins.readers import layout
from relsift.plugins.readers.columns import SAMPLE, Columns, ColumnSettings, choose_columns
from relsift.plugins.readers.records import batched, has_keys, is_one_value, records
from relsift.plugins.readers.text import MAX_DOCUMENT, passages
from relsift.plugins.shared.workbooks import cell_text

EMPTY = "records without text"
MAX_RECORD = 1_000_000  # characters, past which a record is cut into several documents
_LINE_END = re.compile(r"\n(?<!\n\n)(?!\n)")  # that is no blank line
_CUTS = [  # the best first
    re.compile(r"\n[ \t\r]*\n"),
    re.compile(r"""[^\W\d_A-Z]{4}[.!?]["”’)]?\s+(?=["“‘(]?[A-ZÀ-Þ])|[。！？।؟]"""),
    re.compile(r"[.!?]\s"),
    re.compile(r"\s"),
]


class Record(NamedTuple):
    """A document that is one of many in its file."""

    row: int
    id: str  # may be empty
    text: str
    start: int = 0  # of the text in its record, if that was cut


class DocumentReader(Reader):
    priority = -10
    of_documents = True

    def __init__(self, settings: ColumnSettings) -> None:
        self.settings = settings

    def recognises(self, source: Source) -> bool:
        if source.suffix in (".jsonl", ".ndjson") or has_keys(source, "text"):
            return True
        several = re.match(rb"\s*\[|\s*\{.*\}[^\S\n]*\n\s*\{", source.head)
        return has_keys(source) and bool(several or self.settings.text_column)

    def read(self, source: Source) -> Iterator[Corpus]:
        lines = records(source, dict[str, Any], "JSON Lines of documents")
        first = list(islice(lines, SAMPLE))
        columns = columns_of([record for _, record in first], self.settings, source.name)
        listed = is_one_value(source)

        def documents() -> Iterator[Record]:
            for number, (line, record) in enumerate(chain(first, lines), 1):
                id, text = document_of(record, columns, source.name, line)
                row = number if listed else line
                yield Record(row, id or f"{source.name}:{row}", text)

        return corpora_of(documents(), source.name)


def columns_of(sample: Sequence[Mapping[str, Any]], settings: ColumnSettings, name: str) -> Columns:
    """The columns of records that are given as documents, whose values may be of any type."""
    titles = dict.fromkeys(title for record in sample for title in record if type(title) is str)
    cells = {t: [x for record in sample if isinstance(x := record.get(t), str)] for t in titles}
    return choose_columns(cells, settings, name, trusted=True)


def document_of(
    record: Mapping[str, Any], columns: Columns, name: str, line: int
) -> tuple[str, str]:
    """A record's id, which may be empty, and its text."""
    values = {title: record[title] for title in columns.text if title in record}
    values = {title: None if value != value else value for title, value in values.items()}  # NaN
    if not values or any(not isinstance(value, str | None) for value in values.values()):
        problem = f"this record has no string under `{'` or `'.join(columns.text)}`"
        raise UserError(problem, "Give each record its text.", name, line)
    if columns.id:
        values[columns.id] = cell_text(record.get(columns.id))
    return columns.document(values)


def corpora_of(documents: Iterable[Record], file: str) -> Iterator[Corpus]:
    """Batches of documents. The source of each is its id or, if it has none, the file."""
    base = file and Path(file).name
    for batch in batched(chain.from_iterable(map(_cut, documents)), lambda part: len(part.text)):
        skipped = +Counter({EMPTY: sum(not record.text.strip() for record in batch)})
        numbers, starts, texts = zip(*_passages([record.text for record in batch]), strict=True)
        owners = [batch[number] for number in numbers]
        rows = np.array([record.row for record in owners])
        corpus = passages(
            texts,
            [_id_of(record, base) for record in owners],
            Symbols.of(record.id or file for record in owners),
            rows,
            np.array(starts) + [record.start for record in owners],
            np.array(numbers),
        )
        files = Symbols.of(file if record.id else "" for record in owners)
        yield Corpus(replace(corpus.sentences, file=files, row=rows), skipped=skipped)


def _cut(record: Record) -> Iterator[Record]:
    """A very long record in parts, since all later steps hold a whole document at once."""
    text, start = record.text, 0
    if len(text) <= MAX_RECORD:
        yield record
        return
    while start < len(text):
        least, most = start + MAX_DOCUMENT, start + 2 * MAX_DOCUMENT
        end = next((found.end() for cut in _CUTS if (found := cut.search(text, least, most))), most)
        yield record._replace(text=text[start:end], start=start)
        start = end


def _id_of(record: Record, file: str) -> str:
    """Each part of a record counts its sentences from 1, and so needs an id of its own."""
    id = record.id or f"{file}:{record.row}"
    return f"{id}:{record.start}" if record.start else id


def _passages(texts: list[str]) -> Iterator[tuple[int, int, str]]:
    """Each passage's text by number, its offset there, and itself. A heading stands alone."""
    lines = [text.split("\n") if _LINE_END.search(text) and text.strip() else [] for text in texts]
    broken = [line for own in lines if own for line in (*own, "")]
    goes_on = iter(layout.runs_on(broken).tolist() if broken else [])
    for number, (text, own) in enumerate(zip(texts, lines, strict=True)):
        if not own:
            yield number, 0, text
            continue
        start = end = 0
        for line in (*own, ""):
            end += len(line) + 1
            if not next(goes_on):
                if text[start:end].strip():
                    yield number, start, text[start:end]
                start = end
