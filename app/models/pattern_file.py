"""`patterns.tsv`: a model's rules and all else that decides what fires, as a table to edit."""

import difflib
import math
import re
import statistics
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from relsift.core import Rules, Symbols, UserError, Weights
from relsift.core.data.columns import strings
from relsift.core.data.text import fold
from relsift.core.io.sources import AnyPath
from relsift.core.model.classes import CLASS_NAME, names_in
from relsift.core.model.rules import read_types
from relsift.plugins.shared.sheets import Row, read_sheet, write_sheet

COLUMNS = ("relation", "pattern", "types", "weight", "support", "precision", "example")
OF_RELATION = ("intercept", "threshold", "exclusive")
"""Each row repeats these for its relation, so that rows can be renamed, sorted and deleted."""
CLASSES = "classes"
"""The words of each class, once, as in `{like:city,town}=city|town|village`."""

_TRUTH = dict.fromkeys(["true", "yes", "1", "wahr", "vrai", "verdadero", "verdadeiro"], 1.0)
_TRUTH |= dict.fromkeys(["false", "no", "0", "falsch", "faux", "falso"], 0.0)


class PatternFile(NamedTuple):
    weights: Weights
    lines: list[int]  # of each rule
    missing: set[str]  # those of `OF_RELATION` that no row has


def write_patterns(path: AnyPath, weights: Weights) -> None:
    """Write a pattern file."""
    rules, exclusive = weights.rules, "true" if weights.exclusive else "false"
    columns = [rules.columns()[name].tolist() for name in COLUMNS]
    columns.append([weights.intercepts.get(name, "") for name in columns[0]])
    columns += weights.thresholds_of(rules.relation).tolist(), [exclusive] * len(rules)
    if weights.classes:
        columns.append(_class_cells(weights))
    rows = ([cell if cell == cell else "" for cell in row] for row in zip(*columns, strict=True))
    write_sheet(path, (*COLUMNS, *OF_RELATION, CLASSES)[: len(columns)], rows)


def read_patterns(path: AnyPath) -> PatternFile:
    """Read a pattern file. With no header, the columns are relation and pattern."""
    header, rows = _header_and_rows(path)
    records = [dict(zip(header, row.cells, strict=False)) for row in rows]
    numbers = np.empty((len(rows), 3))
    given: dict[str, dict[str, float]] = {column: {} for column in OF_RELATION}
    classes: dict[str, list[str]] = {}
    for index, (row, record) in enumerate(zip(rows, records, strict=True)):
        try:
            if len(row.cells) > len(header):
                raise ValueError(f"{len(row.cells)} cells under the columns {', '.join(header)}")
            if not (record.get("relation") and record.get("pattern")):
                raise ValueError("a row needs both a relation and a pattern")
            read_types(record.get("types", ""))
            if "{like:" in record.get(CLASSES, ""):
                _read_classes(record[CLASSES], classes)
            numbers[index] = [_number(record.get(name, ""), name) for name in COLUMNS[3:6]]
            cells = [
                (name, _number(record[name], name)) for name in OF_RELATION if record.get(name)
            ]
        except ValueError as error:
            remedy = f"Mend the cell. The columns are {', '.join(header)}, with tabs between."
            raise UserError(str(error), remedy, path, row.line) from None
        for column, value in cells:
            owner = "all relations" if column == "exclusive" else record["relation"]
            if given[column].setdefault(owner, value) != value:
                problem = f"the rows of {owner} differ in the column '{column}'"
                raise UserError(
                    problem, "Give all the same, or leave the others empty.", path, row.line
                )
    rules = Rules(
        relation=Symbols.of(record["relation"] for record in records),
        pattern=strings(record["pattern"] for record in records),
        types=strings(record.get("types", "") for record in records),
        weight=numbers[:, 0].copy(),
        support=np.nan_to_num(numbers[:, 1]).astype(np.int64),
        precision=numbers[:, 2].copy(),
        example=strings(record.get("example", "") for record in records),
    )
    usual = statistics.mode(given["threshold"].values() or [0.0])
    own = {name: value for name, value in given["threshold"].items() if value != usual}
    weights = Weights(
        rules,
        usual,
        any(given["exclusive"].values()),
        given["intercept"],
        thresholds=own,
        classes=classes,
    )
    return PatternFile(weights, [row.line for row in rows], {c for c in given if not given[c]})


def _class_cells(weights: Weights) -> list[str]:
    """Each class stands in the last row that names it, so that the best rows stay short."""
    cells, unwritten = [""] * len(weights.rules), dict(weights.classes)
    for row, pattern in reversed(list(enumerate(weights.rules.pattern))):
        if "{like:" in pattern:
            names = [name for name in names_in([pattern]) if name in unwritten]
            cells[row] = " ".join(f"{name}={'|'.join(unwritten.pop(name))}" for name in names)
    return cells


def _read_classes(cell: str, classes: dict[str, list[str]]) -> None:
    """Add those that a cell lists. Raises `ValueError`."""
    before, *parts = re.split(rf"({CLASS_NAME.pattern})\s*=", cell)
    for name, listed in zip(parts[::2], parts[1::2], strict=True):
        words = re.split(r"[|,\s]+", fold(listed).strip("|, "))
        if odd := re.search(r"[{}\[\]\\~]|^\s*$", listed):
            raise ValueError(f"{name} must list plain words, and has '{odd[0].strip()}'")
        if set(classes.setdefault(name, words)) != set(words):
            raise ValueError(f"{name} is listed twice, with different words")
    if before.strip():
        raise ValueError("a class is not of the form '{like:city}=city|town|village'")


def _header_and_rows(path: AnyPath) -> tuple[list[str], list[Row]]:
    rows = read_sheet(path)
    header = ["relation", "pattern"]
    for index, row in enumerate(rows):
        if any("$1" in cell for cell in row.cells) and not _is_comment(row, header):
            break  # Only a title may stand above a header.
        names = [cell.lower() for cell in row.cells]
        if {"relation", "pattern"} <= {name.removesuffix("s") for name in names}:
            header, rows = names, rows[index + 1 :]
            _check_titles(header, rows, path, row.line)
            break
    rows = [row for row in rows if not _is_comment(row, header)]
    rows = [row for row in rows if [cell.lower() for cell in row.cells] != header]
    if not rows:
        remedy = "Add rows such as: founder_of<TAB>$1 founded $2"
        raise UserError("the file holds no patterns", remedy, path)
    return header, rows


def _check_titles(header: list[str], rows: list[Row], path: AnyPath, line: int) -> None:
    """A column of the user's own is passed over, unless it may be a known one under a new title."""
    absent = [name for name in COLUMNS[:4] + OF_RELATION if name not in header]
    for place, title in enumerate(header):
        if title in COLUMNS + OF_RELATION:
            if header.count(title) > 1:
                raise UserError(f"two columns have the title '{title}'", "Keep one.", path, line)
            continue
        cells = [row.cells[place] for row in rows[:100] if any(row.cells[place : place + 1])]
        meant = difflib.get_close_matches(title, absent, 1, cutoff=0.7)
        if cells and all(math.isfinite(_number(cell, "")) for cell in cells):
            meant = meant or [name for name in absent if name == "weight"]
        elif cells and all(re.fullmatch(r"\w+>\w+( \| .*)?", cell) for cell in cells):
            meant = meant or [name for name in absent if name == "types"]
        if meant:
            remedy = f"If it is '{meant[0]}', give it that title; else delete it."
            raise UserError(f"the column '{title}' is not understood", remedy, path, line)


def _is_comment(row: Row, header: list[str]) -> bool:
    """`#` starts a comment, but may also be the first token of a pattern."""
    return row.cells[0].startswith("#") and (header[0] != "pattern" or len(row.cells) == 1)


@lru_cache(maxsize=1 << 16)
def _number(cell: str, column: str) -> float:
    """NaN for an empty cell. The columns that only inform may be in any state."""
    try:
        value = float(cell.replace(",", ".").replace("−", "-").removesuffix("%"))
    except ValueError:
        value = _TRUTH.get(cell.lower(), math.nan) if column == "exclusive" else math.nan
    if math.isfinite(value):
        return value / 100 if cell.endswith("%") else value
    if cell and column in ("weight", *OF_RELATION):
        kind = "true or false" if column == "exclusive" else "a number"
        raise ValueError(f"the {column} '{cell}' is not {kind}")
    return math.nan
