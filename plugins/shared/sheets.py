"""Tables as spreadsheets save and open them: TSV, or CSV with commas or semicolons."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from relsift.core.errors import UserError
from relsift.core.io.outputs import output_stream
from relsift.core.io.sources import AnyPath, Source

_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_FENCE = re.compile(r"\A```\w*|```\s*\Z")  # around a table that was copied from Markdown
_BREAKS = re.compile(r"[\t\r\n]")


class Row(NamedTuple):
    line: int
    cells: list[str]  # trimmed, and without the empty ones at the end


def read_sheet(path: AnyPath, or_list: bool = False) -> list[Row]:
    """The rows that are not empty. With `or_list`, one column is enough, as in "Smith, John"."""
    source = Source(path)
    text = re.sub("\r\n?", "\n", source.text())
    if "\0" in text[:2]:
        remedy = "Save it as UTF-8, or name its encoding."
        raise UserError("it is binary, or unmarked UTF-16", remedy, source.name, topic="encoding")
    text = _FENCE.sub("", text.replace("\0", ""))
    separator = _separator(text)
    if separator == "," and or_list and source.suffix != ".csv" and not re.search(r",\S", text):
        separator = "\t"
        if source.suffix != ".tsv" and all(
            "," in line for line in text.split("\n") if line.strip()
        ):
            remedy = "End its name in .csv if they separate columns, and else in .tsv."
            raise UserError("the commas may be part of the names, or not", remedy, source.name)
    raw = (
        _tab_separated(text, source.name)
        if separator == "\t"
        else _csv(text, separator, source.name)
    )
    rows = (Row(number, _tidied(cells)) for number, cells in raw)
    return [row for row in rows if row.cells]


def write_sheet(
    path: AnyPath | None, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """Write CSV if the name ends in `.csv`, else TSV. No text cell can pass for a formula."""
    comma = str(path).lower().endswith(".csv")
    with output_stream(path) as stream:
        text = codecs.getwriter("utf-8")(stream)
        writer = csv.writer(text, delimiter="," if comma else "\t", lineterminator="\n")
        writer.writerow(header)
        writer.writerows(map(_formula_safe, row) for row in rows)


def _csv(text: str, separator: str, file: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=True)
    try:
        return [(reader.line_num, cells) for cells in reader]
    except csv.Error as error:
        remedy = 'Quote a cell that holds quotes, and double those: "a ""b"" c".'
        raise UserError(f"bad CSV: {error}", remedy, file, reader.line_num) from None


def _tab_separated(text: str, file: str) -> list[tuple[int, list[str]]]:
    """People type stray quotes, so quotes hold tabs and breaks only if that evens out the rows."""
    lines = enumerate(text.split("\n"), 1)
    typed = [(number, list(map(_unquoted, line.split("\t")))) for number, line in lines]
    if '"' in text and not _even(typed):
        with suppress(UserError):
            saved = _csv(text, "\t", file)
            if _even(saved):
                return saved
    return typed


def _even(rows: list[tuple[int, list[str]]]) -> bool:
    return len({len(cells) for _, cells in rows if any(cells)}) == 1


def _separator(text: str) -> str:
    """The one that splits most of the first lines into the same number of cells."""
    lines = [line for line in _QUOTED.sub("", text[: 1 << 16]).split("\n") if line.strip()]

    def agreement(separator: str) -> int:
        widths = Counter(line.count(separator) for line in lines if separator in line)
        return max(widths.values(), default=0)

    tabbed = sum("\t" in line for line in lines)
    best = max(";,", key=agreement)
    return best if agreement(best) > max(2 * tabbed, len(lines) // 3) else "\t"


def _unquoted(cell: str) -> str:
    quoted = cell.startswith('"') and _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _tidied(cells: list[str]) -> list[str]:
    cells = [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells]
    cells = [cell.strip() if cell[-2:] != "\\ " else cell.lstrip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _formula_safe(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    cell = _BREAKS.sub(" ", cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell
