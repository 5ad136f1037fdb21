"""The user's table of relations: each one's name, types and phrases."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from relsift.core import UserError
from relsift.plugins.shared.fact_columns import TRUTH
from relsift.plugins.shared.header import Column, Sheet, cell_at, find_columns
from relsift.plugins.shared.relation_names import relation_key
from relsift.plugins.shared.sheets import Row

_COLUMNS = {
    "relation": Column(["(relation(ship)?|predicate|property)s?(name|type)?"], ["name|label"]),
    "head_type": Column(["(head|subj(ect)?|arg1|source|from)types?", "domain"], ["head|subject"]),
    "tail_type": Column(["(tail|obj(ect)?|arg2|target|to)types?", "range"], ["tail|object"]),
    "phrases": Column([r"(phrase|pattern|template)s?\d*"], ["description|example"], repeats=True),
    "symmetric": Column(["(is)?symmetric(al)?"]),
}
_REMEDY = "Give a row such as: acquired<TAB>organization<TAB>organization<TAB>$1 bought $2"


@dataclass(frozen=True)
class Description:
    """A relation as a user describes it. With no types for a side, any fit."""

    relation: str
    head_types: tuple[str, ...] = ()
    tail_types: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    symmetric: bool = False

    def merged(self, other: "Description") -> "Description":
        """All that two descriptions of one relation say."""
        return replace(
            self,
            head_types=_distinct(self.head_types + other.head_types),
            tail_types=_distinct(self.tail_types + other.tail_types),
            phrases=_distinct(self.phrases + other.phrases),
            symmetric=self.symmetric or other.symmetric,
        )


def read_descriptions(path: Path) -> list[Description]:
    """With no header, the columns are relation, head type, tail type, phrases and symmetric."""
    sheet = find_columns(path, _COLUMNS, or_list=True)
    if not sheet.rows:
        raise UserError("the table holds no relations", _REMEDY, path)
    _place(sheet)
    return merge_descriptions(_description(sheet, row) for row in sheet.rows)


def merge_descriptions(descriptions: Iterable[Description]) -> list[Description]:
    """One description of each relation, under the name that it has first."""
    merged: dict[str, Description] = {}
    for each in descriptions:
        key = relation_key(each.relation)
        merged[key] = merged.get(key, each).merged(each)
    return list(merged.values())


def phrases_in(cell: str) -> tuple[str, ...]:
    """The phrases that `|` separates. Raises `UserError` for one that lacks an argument.

    >>> phrases_in("$1 bought $2 | $2's buyer $1")
    ('$1 bought $2', "$2's buyer $1")
    """
    phrases = _distinct(map(str.strip, re.split(r"[|;\n]", cell)))
    for phrase in phrases:
        if sorted(re.findall(r"\$\d+", phrase)) != ["$1", "$2"]:
            raise UserError(
                f"the phrase '{phrase}' does not have $1 and $2 once each",
                "Write $1 for the head and $2 for the tail, as in: $1 bought $2|$1 took over $2",
            )
    return phrases


def types_listed(cell: str) -> tuple[str, ...]:
    """The types that a cell names; none, if any will do."""
    types = _distinct(map(str.strip, re.split("[|;,]", cell)))
    return () if {name.lower() for name in types} & {"any", "*", "-", "entity"} else types


def _description(sheet: Sheet, row: Row) -> Description:
    relation, symmetric = sheet.cell(row, "relation"), sheet.cell(row, "symmetric").lower()
    if not relation:
        raise UserError("this row names no relation", _REMEDY, sheet.path, row.line)
    if symmetric and symmetric not in TRUTH:
        problem = f"'{symmetric}' does not say whether the relation is symmetric"
        raise UserError(problem, "Write true or false.", sheet.path, row.line)
    try:
        phrases = phrases_in("|".join(cell_at(row, at) for at in sheet.places.get("phrases", ())))
    except UserError as error:
        raise UserError(error.problem, error.remedy, sheet.path, row.line) from None
    head, tail = (types_listed(sheet.cell(row, side)) for side in ("head_type", "tail_type"))
    return Description(relation, head, tail, phrases, TRUTH.get(symmetric, False))


def _place(sheet: Sheet) -> None:
    remedy = f"Give a header with the titles that you need of: {', '.join(_COLUMNS)}."
    worded = [at for at in sheet.unplaced() if any("$" in cell for cell in sheet.values(at))]
    if not sheet.header:
        if worded[:1] not in ([], [1], [3]) or (sheet.width == 2 and not worded):
            raise sheet.unclear("the columns are unclear", remedy)
        names = [name for name in _COLUMNS if worded[:1] != [1] or not name.endswith("_type")]
        sheet.places = {name: [at] for at, name in enumerate(names)}
        worded = [at for at in worded if at not in sheet.places["phrases"]]
        if sheet.places["symmetric"][0] in worded:
            del sheet.places["symmetric"]
    elif "relation" not in sheet.places:
        raise sheet.unclear("no column has the title 'relation'", remedy)
    elif "phrases" in sheet.loose:  # A description in free words is only a remark.
        places = sheet.places["phrases"]
        sheet.places["phrases"] = [at for at in places if any("$" in x for x in sheet.values(at))]
    sheet.places.setdefault("phrases", []).extend(worded)
    if sheet.unplaced() or sheet.loose:
        sheet.explain()


def _distinct(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, values)))
