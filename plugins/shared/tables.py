"""The user's tables of facts and of names, with or without a header."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from relsift.core import UserError
from relsift.core.data.tables import UNTYPED
from relsift.plugins.shared.fact_columns import TRUTH, find_fact_columns
from relsift.plugins.shared.header import Column, Sheet, are_identifiers, cell_at, find_columns
from relsift.plugins.shared.relation_names import NEGATIVES, commonest_spellings, relation_key
from relsift.plugins.shared.sheets import Row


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


_NAME_COLUMNS = {
    "name": Column(
        ["(canonical|preferred|pref)(name|label|term)?", "(entity)?names?"],
        ["entity|term|text|mention", "(item|entity)?label"],
        fit=lambda values: not are_identifiers(values),
    ),
    "type": Column(["(entity|ner)?types?(label|name)?", "class|category|kind"], ["label|tag|ner"]),
    "aliases": Column(
        [r"(alias(es)?|synonyms?|aka|variants?|(other|(item)?alt(ernat(iv)?e)?)(name|label)s?)\d*"],
        repeats=True,
    ),
}
_NO_RELATION = set(map(relation_key, NEGATIVES))
_NO_VALUE = re.compile(r"[-–—?]*|#?N/A|n/a|NA|NaN|nan|NULL|null|[Nn]one|[Uu]nknown")


def read_facts(path: Path, relations: Sequence[str] = ()) -> list[Fact]:
    """A row for each fact or, in a wide table, a row for each head and a column for each relation.

    With no header, the columns are head, relation, tail, and perhaps their two types.
    Any of the given `relations` is spelled as it is there.
    """
    sheet = find_fact_columns(path)
    verdicts, left_out = _verdicts(sheet), Counter[str]()
    facts, lines = list[Fact](), list[int]()
    for row, holds in zip(sheet.rows, verdicts, strict=True):
        head = sheet.cell(row, "head")
        types = sheet.cell(row, "head_type") or UNTYPED, sheet.cell(row, "tail_type") or UNTYPED
        for relation, tail in _statements(sheet, row, head):
            none = relation_key(relation) in _NO_RELATION
            if holds is None:
                left_out["rows that are marked neither true nor false"] += 1
            elif none and not holds:
                left_out["rows that deny that there is no relation"] += 1
            else:
                facts.append(Fact(head, "" if none else relation, tail, *types, holds and not none))
                lines.append(row.line)
    for reason, count in left_out.items():
        logging.getLogger("relsift").warning("%s: left out %s: %s", path, reason, f"{count:,}")
    if not any(fact.holds for fact in facts):
        raise UserError("the table holds no true facts", "Add some.", path)
    spelling = commonest_spellings(fact.relation for fact in facts)
    given = {relation_key(name): name for name in relations}
    spelling = {name: given.get(relation_key(name), best) for name, best in spelling.items()}
    if any(name != best for name, best in spelling.items()):
        facts = [fact._replace(relation=spelling[fact.relation]) for fact in facts]
    _refuse_contradictions(facts, lines, path)
    return facts


def read_names(path: Path) -> list[Name]:
    """With no header, the columns are the name, its type, and any number of aliases."""
    sheet = find_columns(path, _NAME_COLUMNS, or_list=True)
    remedy = "Give a name in each row, then perhaps its type and its aliases."
    if not sheet.rows:
        raise UserError("the table holds no names", remedy, path)
    _place_names(sheet)
    names, aliases = list[Name](), list[Name]()
    for row in sheet.rows:
        name, kind = sheet.cell(row, "name"), sheet.cell(row, "type") or UNTYPED
        if not name:
            raise UserError("this row has no name", remedy, path, row.line)
        names.append(Name(name, name, kind))
        for place in sheet.places.get("aliases", ()):
            if place >= len(row.cells):
                break
            aliases += (Name(alias, name, kind) for alias in _listed(cell_at(row, place)))
    return names + aliases


def _statements(sheet: Sheet, row: Row, head: str) -> list[tuple[str, str]]:
    """The relation and the tail of each fact of a row."""
    if head and "relations" in sheet.places:
        cells = ((sheet.title(at), cell_at(row, at)) for at in sheet.places["relations"])
        filled = ((title, cell) for title, cell in cells if not _NO_VALUE.fullmatch(cell))
        return [(title, tail) for title, cell in filled for tail in _listed(cell)]
    relation, tail = sheet.cell(row, "relation"), sheet.cell(row, "tail")
    if not (head and relation and tail):
        remedy = "Give head, relation and tail in each row, or a header that names those columns."
        raise UserError("this row lacks a head, a relation or a tail", remedy, sheet.path, row.line)
    return [(relation, tail)]


def _verdicts(sheet: Sheet) -> list[bool | None]:
    """Whether each row is true. A blank is true where only the false rows are marked."""
    cells = [sheet.cell(row, "holds").lower() for row in sheet.rows]
    for row, cell in zip(sheet.rows, cells, strict=True):
        if cell and cell not in TRUTH:
            problem = f"'{cell}' under {sheet.label(sheet.places['holds'][0])} is not a verdict"
            raise UserError(problem, "Write true or false.", sheet.path, row.line)
    blank = None if any(map(TRUTH.get, cells)) else True
    return [TRUTH.get(cell, blank) for cell in cells]


def _refuse_contradictions(facts: list[Fact], lines: list[int], path: Path) -> None:
    denied = {fact[:3]: line for fact, line in zip(facts, lines, strict=True) if not fact.holds}
    for fact, line in zip(facts, lines, strict=True) if denied else ():
        if fact.holds and fact[:3] in denied:
            problem = f"this fact is marked as false in line {denied[fact[:3]]}"
            raise UserError(problem, "Delete one of the two rows.", path, line)


def _place_names(sheet: Sheet) -> None:
    remedy = "Give a header with the titles name and, if there are such columns, type and aliases."
    if not sheet.header:
        first, second = (set(sheet.values(place)) for place in (0, 1))
        ids = are_identifiers(list(first)) and 1 < len(second) == len(sheet.rows)
        if ids or len(second) >= 2 * len(first):
            raise sheet.unclear("the names seem not to come first", remedy)
        sheet.places = {"name": [0], "type": [1], "aliases": list(range(2, sheet.width))}
        if sheet.width > 1:  # The second column may have been meant for aliases.
            sheet.explain(logging.INFO)
        return
    if "name" not in sheet.places:
        strange = sheet.strange()
        named = [at for at in strange if not are_identifiers(sheet.values(at))] or strange
        if len(named) != 1:
            raise sheet.unclear("no column has the title 'name'", remedy)
        sheet.assume(name=named[0])
    if sheet.unplaced() or (sheet.loose and sheet.width > 1):
        sheet.explain()


def _listed(cell: str) -> Iterator[str]:
    return filter(None, map(str.strip, re.split("[|;]", cell)))
