"""Excel's workbooks, by openpyxl."""

import re
import warnings
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from typing import Any

from relsift.core import Source, Unreadable, UserError
from relsift.core.io.outputs import output_stream
from relsift.core.io.sources import AnyPath
from relsift.plugins.shared.office import has_part, office_file

MAX_ROWS, MAX_CELL = 1 << 20, 32_767  # Excel's own limits
MAX_CELLS = 50_000_000
_WIDEST = 80  # characters of a column
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")  # Excel takes _x000D_ for a character.


def is_workbook(source: Source) -> bool:
    """By its ending or, under any other, by its first bytes."""
    return source.suffix in (".xlsx", ".xlsm") or has_part(source, b"xl/")


def read_workbook(source: Source) -> dict[str, list[list[str]]]:
    """The rows of each visible sheet, as text. A formula gives the value that was saved with it."""
    import openpyxl

    sheets, cells = {}, 0
    with office_file(source, ".xlsx") as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
            sheet.reset_dimensions()  # Some programs state them wrongly.
            rows = sheets[sheet.title] = list[list[str]]()
            for values in sheet.values:
                rows.append([cell_text(value).replace("_x000D_", "") for value in values])
                if (cells := cells + 1 + len(values)) > MAX_CELLS or len(rows) > MAX_ROWS:
                    problem = (
                        f"it has over {MAX_CELLS:,} cells, or too many rows, empty ones included"
                    )
                    raise Unreadable(problem, "Save the table as CSV.", source.name)
    return sheets


def cell_text(value: object) -> str:
    """A value as one would type it.

    >>> [cell_text(x) for x in (None, 1815.0, True, datetime(1815, 12, 10))]
    ['', '1815', 'true', '1815-12-10']
    """
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return "" if value != value else str(value).removesuffix(".0")
        case datetime() if value.time() == time():
            return value.date().isoformat()
    return str(value)


def write_workbook(path: AnyPath, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """One sheet, whose header stays in view and filters the rows. Text stays text."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    table = [header, *rows]
    if len(table) > MAX_ROWS:
        remedy = "End the name in .csv or .tsv."
        raise UserError(f"a workbook cannot hold {len(table):,} rows", remedy, path)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("relsift")
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{len(table)}"
    for number, column in enumerate(zip(*table[:100], strict=True), 1):
        width = min(max(len(cell_text(value)) for value in column) + 4, _WIDEST)
        sheet.column_dimensions[get_column_letter(number)].width = width

    def cell(value: object, bold: bool) -> Any:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, _ESCAPE.sub("_x005F_", _NOT_IN_XML.sub(" ", value))[:MAX_CELL])
        text.data_type, text.number_format = "s", "@"
        if bold:
            text.font = Font(bold=True)
        return text

    for row in table:
        sheet.append([cell(value, row is header) for value in row])
    with output_stream(path) as stream:
        book.save(stream)
