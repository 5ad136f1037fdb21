"""Tables as spreadsheets save and open them: TSV, CSV with commas or semicolons, or .xlsx."""

import codecs
import csv
import io
import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from relsift.core.errors import UserError
from relsift.core.io.outputs import output_stream
from relsift.core.io.sources import MAX_WHOLE_BYTES, AnyPath, Source
from relsift.plugins.shared.workbooks import is_workbook, read_workbook, write_workbook

_QUOTED = re.compile(r'"([^"]*(?:""[^"]*)*)"')
_OPEN_QUOTE = re.compile(r'(?m)(?:^|(?<=[,;\t]))"[^"]*\Z')  # a cell that a sample cuts short
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_FENCE = re.compile(r"\A```\w*|```\s*\Z")  # around a table that was copied from Markdown
_BREAKS = re.compile(r"[\t\r\n]")


class Row(NamedTuple):
    line: int
    cells: list[str]  # trimmed, and without the empty ones at the end


def read_sheet(path: AnyPath, or_list: bool = False) -> list[Row]:
    """The rows that are not empty. With `or_list`, one column is enough, as in "Smith, John".

    Of a workbook, they are those of the first sheet that has any.
    """
    sheets = read_sheets(path, or_list)
    name_unread_sheets(path, first := next(iter(sheets)), sheets)
    return sheets[first]


def read_sheets(path: AnyPath, or_list: bool = False) -> dict[str, list[Row]]:
    """As `read_sheet`, for each sheet by its name. A table of text is one sheet."""
    with closing(Source(path)) as source:
        sheets = {
            name: [Row(line, kept) for line, cells in rows if (kept := _tidied(cells))]
            for name, rows in read_cells(source, or_list).items()
        }
    return {name: rows for name, rows in sheets.items() if rows} or {"": []}


def name_unread_sheets(path: AnyPath, chosen: str, sheets: Iterable[str]) -> None:
    """Say which of several sheets is read."""
    if others := ", ".join(f"'{name}'" for name in sheets if name != chosen):
        note = f"read the sheet '{chosen}'; not read: {others}"
        logging.getLogger("relsift").warning("%s: %s", path, note)


def read_cells(source: Source, or_list: bool = False) -> dict[str, list[tuple[int, list[str]]]]:
    """Every row of each sheet, empty or not, with its line and its cells as they stand."""
    if is_workbook(source):
        return {name: list(enumerate(rows, 1)) for name, rows in read_workbook(source).items()}
    text = source.text().replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text[:2]:
        remedy = "Save it as UTF-8, or name its encoding."
        raise UserError("it is binary, or unmarked UTF-16", remedy, source.name, topic="encoding")
    text = text.replace("\0", "")
    text = _FENCE.sub("", text) if "```" in text else text
    separator = _separator(text)
    if separator == "," and or_list and source.suffix != ".csv" and not re.search(r",\S", text):
        separator = "\t"
        if source.suffix != ".tsv" and all(
            "," in line for line in text.split("\n") if line.strip()
        ):
            remedy = "End its name in .csv if they separate columns, and else in .tsv."
            raise UserError("the commas may be part of the names, or not", remedy, source.name)
    if separator == "\t":
        one_column = "\t" not in text and (not or_list or source.suffix == ".csv")
        return {"": _tab_separated(text, source.name, one_column)}
    return {"": _csv(text, separator, source.name)}


def write_sheet(
    path: AnyPath | None, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """Write `.csv` or `.xlsx` if the name ends so, else TSV. No text can pass for a formula."""
    if path and str(path).lower().endswith(".xlsx"):
        return write_workbook(path, header, rows)
    comma = str(path).lower().endswith(".csv")
    with output_stream(path) as stream:
        text = codecs.getwriter("utf-8")(stream)
        writer = csv.writer(text, delimiter="," if comma else "\t", lineterminator="\n")
        writer.writerow(header)
        writer.writerows(map(_formula_safe, row) for row in rows)
    return None


def _csv(text: str, separator: str, file: str) -> list[tuple[int, list[str]]]:
    csv.field_size_limit(MAX_WHOLE_BYTES - 1)  # A cell may hold a whole document.
    reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=True)
    try:
        return [(reader.line_num, cells) for cells in reader]
    except csv.Error as error:
        remedy = 'Quote a cell that holds quotes, and double those: "a ""b"" c".'
        raise UserError(f"bad CSV: {error}", remedy, file, reader.line_num) from None


def _tab_separated(text: str, file: str, one_column: bool) -> list[tuple[int, list[str]]]:
    """People type stray quotes, so quotes hold tabs and breaks only if that evens out the rows."""
    lines = enumerate(text.split("\n"), 1)
    typed = [(number, _unquoted(line.split("\t"), line)) for number, line in lines]
    if '"' in text and (one_column or not _even(typed)):
        with suppress(UserError):
            saved = _csv(text, "\t", file)
            if _even(saved):
                return saved
    return typed


def _even(rows: list[tuple[int, list[str]]]) -> bool:
    return len({len(cells) for _, cells in rows if any(cells)}) == 1


def _separator(text: str) -> str:
    """The one that splits most of the first lines into the same number of cells."""
    size = 1 << 16
    sample = text[:size]
    if len(text) > size:
        sample = _OPEN_QUOTE.sub("", sample.replace('""', ""))
    lines = [line for line in _QUOTED.sub("", sample).split("\n") if line.strip()]

    def agreement(separator: str) -> int:
        widths = Counter(line.count(separator) for line in lines if separator in line)
        return max(widths.values(), default=0)

    tabbed = sum("\t" in line for line in lines)
    best = max(";,", key=agreement)
    return best if agreement(best) > max(2 * tabbed, len(lines) // 3) else "\t"


def _unquoted(cells: list[str], line: str) -> list[str]:
    if line[:1] == '"' or '\t"' in line:
        for column, cell in enumerate(cells):
            if cell[:1] == '"' and (quoted := _QUOTED.fullmatch(cell)):
                cells[column] = quoted[1].replace('""', '"')
    return cells


def _tidied(cells: list[str]) -> list[str]:
    if "\t'" in (joined := "\t".join(["", *cells])):
        cells = [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells]
    if "\\ " in joined:
        cells = [cell.strip() if cell[-2:] != "\\ " else cell.lstrip() for cell in cells]
    else:
        cells = list(map(str.strip, cells))
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _formula_safe(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    cell = _BREAKS.sub(" ", cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell
