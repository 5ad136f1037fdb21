"""Filled slots as a table, as JSON Lines, and as a TAC KBP response."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from relsift.core.io.outputs import output_stream
from relsift.core.io.sources import AnyPath
from relsift.frames import Frame
from relsift.plugins.shared.sheets import write_sheet
from relsift.slots.filling import Fill
from relsift.slots.queries import Query

FORMATS = ("table", "jsonl", "tac")
COLUMNS = ("query", "slot", "filler", "score", "mentions", "document", "sentence")
RUN_ID = "relsift"


@dataclass(repr=False)
class Answers(Sequence[Fill]):
    queries: Sequence[Query]
    slots: Sequence[str]  # all that the model can fill
    fills: Sequence[Fill]

    def __len__(self) -> int:
        return len(self.fills)

    def __getitem__(self, index: Any) -> Any:
        return self.fills[index]

    @property
    def table(self) -> Frame:
        return Frame((dict(zip(COLUMNS, _cells(f), strict=True)) for f in self.fills), COLUMNS)

    def to_pandas(self) -> Any:
        """A data frame with a row for each fill."""
        return self.table.to_pandas()

    def write(self, path: AnyPath, format: str) -> None:
        """A table is TSV, or CSV by the file's name."""
        if format == "table":
            return write_sheet(path, COLUMNS, map(_cells, self.fills))
        with output_stream(path) as stream:
            if format == "jsonl":
                stream.write(msgspec.json.Encoder().encode_lines(map(_record, self.fills)))
            else:
                for row in self._response():
                    cells = (re.sub(r"\s", " ", str(cell)) for cell in row)
                    stream.write("\t".join(cells).encode() + b"\n")
        return None

    def __repr__(self) -> str:
        return f"<Answers: {len(self)} fills for {len(self.queries)} queries>"

    def _repr_html_(self) -> str:
        return self.table._repr_html_()

    def _response(self) -> Iterator[tuple[object, ...]]:
        """The format of 2012, whose end offsets are those of the last character."""
        filled = defaultdict(list)
        for fill in self.fills:
            filled[fill.query, fill.slot].append(fill)
        for query in self.queries:
            for slot in filter(query.asks, self.slots):
                if not filled[query, slot]:
                    yield query.id, slot, RUN_ID, "NIL"
                for fill in filled[query, slot]:
                    found = fill.evidence
                    sentence, filler = found.start_char or 0, _filler_start(fill)
                    yield (
                        *(query.id, slot, RUN_ID, fill.document, found.tail.text),
                        *(filler, filler + len(found.tail.text) - 1),
                        *(sentence, sentence + len(found.text) - 1, found.score),
                    )


def _filler_start(fill: Fill) -> int:
    """Input that came as tokens has a document per sentence: its tokens, with spaces between."""
    tail, text = fill.evidence.tail, fill.evidence.text
    if tail.start_char is not None:
        return tail.start_char
    at_least = sum(len(token) + 1 for token in text.split(" ")[: tail.start])
    return found if (found := text.find(tail.text, at_least)) >= 0 else text.find(tail.text)


def _cells(fill: Fill) -> tuple[object, ...]:
    found, sentence = fill.evidence, " ".join(fill.evidence.text.split())
    return (
        fill.query.name,
        fill.slot,
        fill.filler,
        found.score,
        fill.mentions,
        fill.document,
        sentence,
    )


def _record(fill: Fill) -> dict[str, object]:
    row = dict(zip(COLUMNS[:-1], _cells(fill), strict=False))
    return {"query_id": fill.query.id, **row, "evidence": fill.evidence}
