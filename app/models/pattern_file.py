"""`patterns.tsv`: a model's rules and all else that decides what fires, as a table to edit."""

import difflib
import math
import re
import statistics
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from relsift.core import Rules, Symbols, UserError, Weights
from relsift.core.data.columns import Floats, strings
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

_KNOWN = (*COLUMNS, *OF_RELATION, CLASSES)
_LIKE_A_COMMENT = re.compile(r"\\*#")  # A relation that starts so is written with a backslash.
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
    columns[0] = rules.relation.map(_escaped).tolist()
    columns += weights.thresholds_of(rules.relation).tolist(), [exclusive] * len(rules)
    if weights.classes:
        columns.append(_class_cells(weights))
    rows = ([cell if cell == cell else "" for cell in row] for row in zip(*columns, strict=True))
    write_sheet(path, _KNOWN[: len(columns)], rows)


def read_patterns(path: AnyPath) -> PatternFile:
    """Read a pattern file. With no header, the columns are relation and pattern."""
    header, rows = _header_and_rows(path)
    places = {name: header.index(name) for name in _KNOWN if name in header}
    columns = dict.fromkeys(_KNOWN, [""] * len(rows)) | {
        name: [row.cells[place] if place < len(row.cells) else "" for row in rows]
        for name, place in places.items()
    }

    def refuse(row: int, problem: str) -> UserError:
        remedy = f"Mend the cell. The columns are {', '.join(header)}, with tabs between."
        return UserError(problem, remedy, path, rows[row].line)

    def each(name: str, read: Callable[[str], Any]) -> dict[str, Any]:
        """What each distinct cell of a column means."""
        meant = {}
        for cell in dict.fromkeys(columns[name]):
            try:
                meant[cell] = read(cell)
            except ValueError as error:
                raise refuse(columns[name].index(cell), str(error)) from None
        return meant

    def numbers(name: str) -> Floats:
        return np.fromiter(map(each(name, partial(_number, column=name)).get, columns[name]), float)

    for index, row in enumerate(rows):
        if len(row.cells) > len(header):
            raise refuse(index, f"{len(row.cells)} cells under the columns {', '.join(header)}")
        if not (columns["relation"][index] and columns["pattern"][index]):
            raise refuse(index, "a row needs both a relation and a pattern")
    columns["relation"] = list(map(each("relation", _unescaped).__getitem__, columns["relation"]))
    classes: dict[str, list[str]] = {}
    each("types", read_types)
    each(CLASSES, partial(_read_classes, classes=classes))
    rules = Rules(
        relation=Symbols.of(columns["relation"]),
        pattern=strings(columns["pattern"]),
        types=strings(columns["types"]),
        weight=numbers("weight"),
        support=np.nan_to_num(numbers("support")).clip(0, 2**53).astype(np.int64),
        precision=numbers("precision"),
        example=strings(columns["example"]),
    )
    given: dict[str, dict[str, float]] = {column: {} for column in OF_RELATION}
    for column in OF_RELATION:
        owners = ["all relations"] * len(rows) if column == "exclusive" else columns["relation"]
        pairs = list(zip(owners, columns[column], strict=True))
        values = each(column, partial(_number, column=column))
        for owner, cell in dict.fromkeys(pairs):
            if cell and given[column].setdefault(owner, values[cell]) != values[cell]:
                problem = f"the rows of {owner} differ in the column '{column}'"
                remedy = "Give all the same, or leave the others empty."
                raise UserError(problem, remedy, path, rows[pairs.index((owner, cell))].line)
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


def _escaped(relation: str) -> str:
    return f"\\{relation}" if _LIKE_A_COMMENT.match(relation) else relation


def _unescaped(cell: str) -> str:
    return cell.removeprefix("\\") if _LIKE_A_COMMENT.match(cell) else cell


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
    if "{like:" not in cell:  # A column of the user's own may have this title.
        return
    before, *parts = re.split(rf"({CLASS_NAME.pattern})\s*=", cell)
    for name, listed in zip(parts[::2], parts[1::2], strict=True):
        words = re.split(r"[|,\s]+", fold(listed).strip("|, "))
        if odd := re.search(r"[{}\[\]\\~]|^[\s|,]*$", listed):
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
    rows = [row for row in rows if not (_is_comment(row, header) or _repeats(row, header))]
    if not rows:
        remedy = "Add rows such as: founder_of<TAB>$1 founded $2"
        raise UserError("the file holds no patterns", remedy, path)
    return header, rows


def _check_titles(header: list[str], rows: list[Row], path: AnyPath, line: int) -> None:
    """A column of the user's own is passed over, unless it may be a known one under a new title."""
    absent = [name for name in COLUMNS[:4] + OF_RELATION if name not in header]
    for place, title in enumerate(header):
        if title in _KNOWN:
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


def _repeats(row: Row, header: list[str]) -> bool:
    return row.cells[0].lower() == header[0] and [cell.lower() for cell in row.cells] == header


def _is_comment(row: Row, header: list[str]) -> bool:
    """`#` starts a comment, but may also be the first token of a pattern."""
    return row.cells[0].startswith("#") and (header[0] != "pattern" or len(row.cells) == 1)


def _number(cell: str, column: str) -> float:
    """NaN for an empty cell. The columns that only inform may be in any state."""
    try:
        value = float(cell.replace(",", ".").replace("−", "-").removesuffix("%"))
    except ValueError:
        value = _TRUTH.get(cell.lower(), math.nan) if column == "exclusive" else math.nan
    if math.isfinite(value):
        value /= 100 if cell.endswith("%") else 1
        if column == "threshold" and not 0 <= value <= 1:
            raise ValueError(f"the threshold '{cell}' is not from 0 to 1, as scores are")
        return value
    if cell and column in ("weight", *OF_RELATION):
        kind = "true or false" if column == "exclusive" else "a number"
        raise ValueError(f"the {column} '{cell}' is not {kind}")
    return math.nan
