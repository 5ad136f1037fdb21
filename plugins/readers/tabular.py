"""Tables with a document a row: CSV, TSV, `.xlsx` and Parquet."""

import logging
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from relsift.core import Corpus, Reader, Source, Unreadable, UserError
from relsift.core.io.sources import MAX_WHOLE_BYTES
from relsift.plugins.readers.columns import (
    SAMPLE,
    ColumnSettings,
    choose_columns,
    has_text_title,
    is_prose,
)
from relsift.plugins.readers.documents import Record, corpora_of
from relsift.plugins.shared.sheets import read_cells
from relsift.plugins.shared.workbooks import cell_text, is_workbook

_TITLE_ROWS = 10  # that may stand above a header


class TableReader(Reader):
    """Reads each sheet that has prose. Rows are numbered as a spreadsheet shows them."""

    priority = -10
    of_documents = True

    def __init__(self, settings: ColumnSettings) -> None:
        self.settings = settings

    def recognises(self, source: Source) -> bool:
        return source.suffix in (".csv", ".tsv", ".tab") or is_workbook(source)

    def read(self, source: Source) -> Iterator[Corpus]:
        sheets = {}
        for name, lines in read_cells(source).items():
            numbered = enumerate((cells for _, cells in lines), 1)
            if rows := [row for row in numbered if any(map(str.strip, row[1]))]:
                sheets[name] = rows
        refusals, documents = list[UserError](), dict[str, Iterator[Record]]()
        for name, rows in sheets.items():
            file = f"{source.name}#{name}" if len(sheets) > 1 else source.name
            try:
                documents[file] = self._documents(rows, file, is_workbook(source))
            except UserError as error:
                if error.topic != "prose":
                    raise
                refusals.append(error)
        if not documents:
            reason = refusals[0] if refusals else UserError("it is empty")
            raise UserError(reason.problem, reason.remedy, source.name, topic="prose")
        for each in refusals:
            logging.getLogger("relsift").warning("%s: not read, as %s", each.file, each.problem)
        for file, records in documents.items():
            yield from corpora_of(records, file)

    def _documents(
        self, rows: list[tuple[int, list[str]]], file: str, in_workbook: bool
    ) -> Iterator[Record]:
        header = _header([cells for _, cells in rows[:SAMPLE]], self.settings)
        written = [] if header is None else rows[header][1]
        body = [row for row in rows[0 if header is None else header + 1 :] if row[1] != written]
        width = max(len(cells) for _, cells in rows[:SAMPLE])
        titles = [title.strip() for title in written] + [""] * (width - len(written))
        first = {title: at for at, title in reversed(list(enumerate(titles)))}
        titles = [
            title if title and first[title] == at else f"column {at + 1}"
            for at, title in enumerate(titles)
        ]
        sample = [cells for _, cells in body[:: 1 + len(body) // SAMPLE]]
        cells = {t: [row[at] for row in sample if at < len(row)] for at, t in enumerate(titles)}
        columns = choose_columns(cells, self.settings, file)
        for number, row in body if written and not in_workbook else ():
            if any(map(str.strip, row[len(written) :])):
                problem = f"row {number} has {len(row)} cells, under {len(written)} titles"
                raise Unreadable(problem, "Quote a text that holds a comma or a tab.", file)
        return (
            Record(number, *columns.document(dict(zip(titles, row, strict=False))))
            for number, row in body
        )


class ParquetReader(TableReader):
    """Only the chosen columns are read, a part at a time."""

    priority = 10

    def recognises(self, source: Source) -> bool:
        return source.suffix == ".parquet" or source.head.startswith(b"PAR1\x15")

    def read(self, source: Source) -> Iterator[Corpus]:
        import pyarrow as pa
        import pyarrow.parquet

        try:
            table = pyarrow.parquet.ParquetFile(source.binary())
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            if any(group.total_byte_size > MAX_WHOLE_BYTES for group in groups):
                problem = f"a row group unzips to over {MAX_WHOLE_BYTES >> 30} GB"
                raise Unreadable(problem, "Save it with smaller ones.", source.name)
            titles = [field.name for field in table.schema_arrow if not field.type.num_fields]
            # Dates are no prose, and Python cannot hold all of Arrow's.
            dates = {field.name for field in table.schema_arrow if pa.types.is_temporal(field.type)}
            sample = list(islice(_rows(table, [t for t in titles if t not in dates]), SAMPLE))
            cells = {title: [row.get(title, "") for row in sample] for title in titles}
            columns = choose_columns(cells, self.settings, source.name)
            rows = _rows(table, list({*columns.text, *filter(None, [columns.id])}))
            documents = (Record(n, *columns.document(row)) for n, row in enumerate(rows, 1))
            yield from corpora_of(documents, source.name)
        except (pa.ArrowException, OSError, OverflowError, UnicodeDecodeError) as error:
            raise Unreadable(f"damaged Parquet ({error})", "Save it again.", source.name) from None


def _rows(table: Any, titles: list[str]) -> Iterator[dict[str, str]]:
    parts = (part.to_pylist() for part in table.iter_batches(SAMPLE, columns=titles))
    for row in chain.from_iterable(parts):
        yield {title: "" if type(x) is bytes else cell_text(x) for title, x in row.items()}


def _header(rows: list[list[str]], settings: ColumnSettings) -> int | None:
    """The first row that is as full as most and has no prose, if only a caption stands above."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    usual = sorted(map(len, filled))[len(rows) // 2]
    for index, cells in enumerate(filled[:_TITLE_ROWS]):
        if settings.text_column in cells or has_text_title(cells):
            return index
        if len(cells) >= usual:
            return None if any(map(is_prose, cells)) else index
    return None
