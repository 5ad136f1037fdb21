"""The user's tables of facts and of names, with or without a header."""

import re
from collections.abc import Iterator, Mapping
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from relsift.core import UserError
from relsift.core.data.tables import UNTYPED
from relsift.plugins.shared.sheets import Row, read_sheet


class Fact(NamedTuple):
    head: str
    relation: str
    tail: str
    head_type: str = UNTYPED
    tail_type: str = UNTYPED
    holds: bool = True  # False for a known negative; of every relation, if `relation` is empty


class Name(NamedTuple):
    spelling: str
    entity: str  # the name that the spelling stands for: itself, unless it is an alias
    type: str = UNTYPED


_HEAD, _TAIL = (
    r"(head|subj(ect)?|source|(e|entity|arg)1)",
    r"(tail|obj(ect)?|target|(e|entity|arg)2)",
)
_FACT_COLUMNS = {
    "head": rf"{_HEAD}(entity|name|label)?",
    "relation": r"(rel(ation(ship)?)?|predicate|property)(type|name|label)?|label|type",
    "tail": rf"{_TAIL}(entity|name|label)?|value",
    "head_type": f"{_HEAD}type",
    "tail_type": f"{_TAIL}type",
}
_NAME_COLUMNS = {
    "name": r"names?|entity(name)?|canonical(name)?",
    "type": r"(entity)?(types?|class|category|kind|label)",
    "aliases": r"(alias(es)?|synonyms?|aka|othernames)\d*",
}
_TITLE_ROWS = 10


def read_facts(path: Path) -> list[Fact]:
    """With no header, the columns are head, relation, tail, and perhaps their two types."""
    columns, rows = _columns_and_rows(path, _FACT_COLUMNS, needed=3)
    remedy = "Give head, relation and tail in each row, or a header that names those columns."
    if not rows:
        raise UserError("the table holds no facts", remedy, path)
    places = [columns[name][0] if name in columns else None for name in _FACT_COLUMNS]
    if not columns:
        typed = all(len(row.cells) == 5 for row in rows)
        places = [0, 1, 2, *((3, 4) if typed else (None, None))]
    facts = []
    for row in rows:
        head, relation, tail, *types = (_cell(row, place) for place in places)
        if not (head and relation and tail):
            raise UserError("this row lacks a head, a relation or a tail", remedy, path, row.line)
        if not columns and len(row.cells) != len(rows[0].cells):
            problem = f"this row has {len(row.cells)} cells, and the first has {len(rows[0].cells)}"
            raise UserError(problem, f"Quote a name that holds a comma. {remedy}", path, row.line)
        facts.append(Fact(head, relation, tail, types[0] or UNTYPED, types[1] or UNTYPED))
    return facts


def read_names(path: Path) -> list[Name]:
    """With no header, the columns are the name, its type, and any number of aliases."""
    columns, rows = _columns_and_rows(path, _NAME_COLUMNS, needed=1)
    remedy = "Give a name in each row, then perhaps its type and its aliases."
    if not rows:
        raise UserError("the table holds no names", remedy, path)
    if not columns:
        widest = max(len(row.cells) for row in rows)
        columns = {"name": [0], "type": [1], "aliases": list(range(2, widest))}
    name_at, type_at = columns["name"][0], columns.get("type", [None])[0]
    names, aliases = list[Name](), list[Name]()
    for row in rows:
        name, kind = _cell(row, name_at), _cell(row, type_at) or UNTYPED
        if not name:
            raise UserError("this row has no name", remedy, path, row.line)
        names.append(Name(name, name, kind))
        for place in columns.get("aliases", ()):
            aliases += (Name(alias, name, kind) for alias in _listed(_cell(row, place)))
    return names + aliases


def _columns_and_rows(
    path: Path, known: Mapping[str, str], needed: int
) -> tuple[dict[str, list[int]], list[Row]]:
    """Where the header, if any, puts each `known` column, and the rows below it.

    The first few columns are `needed`. Those with strange titles are taken to be in order, as in
    "person, company, relation".
    """
    sheet = read_sheet(path, or_list=needed == 1)
    rows = [row for row in sheet if row.cells[1:] or not row.cells[0].startswith("# ")]
    top = rows[:_TITLE_ROWS]
    widest_above = accumulate((len(row.cells) for row in top), max, initial=0)
    headers = [
        (_titled(row, known), index)
        for index, (row, above) in enumerate(zip(top, widest_above, strict=False))
        if above < len(row.cells)
    ]
    columns, index = max(headers, key=lambda header: len(header[0]), default=({}, 0))
    if not columns:
        return {}, rows
    header = rows[index]
    body = [row for row in rows[index + 1 :] if row.cells != header.cells]
    taken = {place for places in columns.values() for place in places}
    if missing := [name for name in list(known)[:needed] if name not in columns]:
        if any(_cell(row, place) == header.cells[place] for place in taken for row in body):
            return {}, rows  # It is a value, such as a relation that is called "type".
        strange = [[at] for at, cell in enumerate(header.cells) if cell and at not in taken]
        if len(strange) != len(missing):
            problem = f"no column has the title '{missing[0]}'"
            raise UserError(problem, "Put that in the header.", path, header.line)
        columns |= zip(missing, strange, strict=True)
    return columns, _checked(body, len(header.cells), path)


def _titled(row: Row, known: Mapping[str, str]) -> dict[str, list[int]]:
    titles = [re.sub(r"[\s_#-]", "", cell.lower()) for cell in row.cells]
    return {
        name: places
        for name, pattern in known.items()
        if (places := [at for at, title in enumerate(titles) if re.fullmatch(pattern, title)])
    }


def _checked(rows: list[Row], width: int, path: Path) -> list[Row]:
    for row in rows:
        if len(row.cells) > width:
            problem = f"this row has {len(row.cells)} cells, under {width} titles"
            raise UserError(problem, "Quote a name that holds a comma.", path, row.line)
    return rows


def _cell(row: Row, place: int | None) -> str:
    return (
        " ".join(row.cells[place].strip("\0").split())
        if place is not None and place < len(row.cells)
        else ""
    )


def _listed(cell: str) -> Iterator[str]:
    return filter(None, map(str.strip, re.split("[|;]", cell)))
