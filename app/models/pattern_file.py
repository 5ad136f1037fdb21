"""`patterns.tsv`: the rules of a model, as a table that people edit."""

import math

import numpy as np

from relsift.core.data.columns import Symbols, strings
from relsift.core.errors import UserError
from relsift.core.io.sources import AnyPath
from relsift.core.model.rules import Rules, read_types
from relsift.plugins.shared.sheets import Row, read_sheet, write_sheet

COLUMNS = ("relation", "pattern", "types", "weight", "support", "precision", "example")


def write_rules(path: AnyPath, rules: Rules) -> None:
    """Write a pattern file."""
    columns = [getattr(rules, name).tolist() for name in COLUMNS]
    rows = ([cell if cell == cell else "" for cell in row] for row in zip(*columns, strict=True))
    write_sheet(path, COLUMNS, rows)


def read_rules(path: AnyPath) -> tuple[Rules, list[int]]:
    """The rules, and the line of each. With no header, the columns are relation and pattern."""
    header, rows = _header_and_rows(path)
    records = [dict(zip(header, row.cells, strict=False)) for row in rows]
    numbers = np.empty((len(rows), 3))
    for index, (row, record) in enumerate(zip(rows, records, strict=True)):
        try:
            if len(row.cells) > len(header):
                raise ValueError(f"{len(row.cells)} cells under the columns {', '.join(header)}")
            if not (record.get("relation") and record.get("pattern")):
                raise ValueError("a row needs both a relation and a pattern")
            read_types(record.get("types", ""))
            numbers[index] = [_number(record, name) for name in ("weight", "support", "precision")]
        except ValueError as error:
            remedy = "Give a cell for each column, with tabs between them."
            raise UserError(str(error), remedy, path, row.line) from None
    rules = Rules(
        relation=Symbols.of(record["relation"] for record in records),
        pattern=strings(record["pattern"] for record in records),
        types=strings(record.get("types", "") for record in records),
        weight=numbers[:, 0].copy(),
        support=np.nan_to_num(numbers[:, 1]).astype(np.int64),
        precision=numbers[:, 2].copy(),
        example=strings(record.get("example", "") for record in records),
    )
    return rules, [row.line for row in rows]


def _header_and_rows(path: AnyPath) -> tuple[list[str], list[Row]]:
    rows = read_sheet(path)
    header = ["relation", "pattern"]
    for index, row in enumerate(rows):
        names = [cell.lower() for cell in row.cells]
        if {"relation", "pattern"} <= set(names):
            header, rows = names, rows[index + 1 :]
            break
        if any("$1" in cell for cell in row.cells) and not _is_comment(row, header):
            break  # Only a title may stand above a header.
    rows = [row for row in rows if not _is_comment(row, header)]
    if not rows:
        remedy = "Add rows such as: founder_of<TAB>$1 founded $2"
        raise UserError("the file holds no patterns", remedy, path)
    return header, rows


def _is_comment(row: Row, header: list[str]) -> bool:
    """`#` starts a comment, but may also be the first token of a pattern."""
    return row.cells[0].startswith("#") and (header[0] != "pattern" or len(row.cells) == 1)


def _number(record: dict[str, str], column: str) -> float:
    cell = record.get(column, "")
    if not cell:
        return math.nan
    try:
        value = float(cell.replace(",", ".").replace("−", "-").removesuffix("%"))
    except ValueError:
        value = math.nan
    if math.isfinite(value):
        return value / 100 if cell.endswith("%") else value
    if column == "weight":  # The other numbers only inform, so they may be in any state.
        raise ValueError(f"the weight '{cell}' is not a number")
    return math.nan
