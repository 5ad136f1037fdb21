"""Which columns of a table of facts are the head, the relation and the tail."""

import logging
import re
from collections import Counter
from pathlib import Path

from relsift.core import UserError
from relsift.plugins.shared.header import (
    Column,
    Sheet,
    are_identifiers,
    find_columns,
    is_common_title,
)
from relsift.plugins.shared.relation_names import likeness

_YES = "true t yes y 1 1.0 correct wahr vrai verdadero ✓ ✔"
_NO = "false f no n 0 0.0 -1 incorrect wrong falsch faux falso ✗ ✘"
TRUTH = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)

_HEAD, _TAIL = r"(head|subj(ect)?|(e|entity|arg)1)", r"(tail|obj(ect)?|(e|entity|arg)2)"
_RELATION = r"(rel(ation(ship)?)?|pred(icate)?)"
_NAMED = "(name|label|text)"
_REMEDY = "Give a header with the titles head, relation and tail."


def _are_verdicts(values: list[str]) -> bool:
    return bool(values) and all(value.lower() in TRUTH for value in values)


_COLUMNS = {
    "head": Column(
        [_HEAD + _NAMED, f"{_HEAD}(entity)?"],
        [f"(source|item|entity){_NAMED}", "name|entity|item", "source(entity|node)?|from|h|s"],
    ),
    "relation": Column(
        [_RELATION + _NAMED, _RELATION, f"{_RELATION}type"],
        [f"property{_NAMED}", "property(type)?|attribute|slot|verb|r|p", "label", "(edge)?type"],
        fit=lambda values: not _are_verdicts(values),
    ),
    "tail": Column(
        [_TAIL + _NAMED, f"{_TAIL}(entity)?"],
        [f"(target|value){_NAMED}", "target(entity|node)?|to|t|o", "value|filler"],
    ),
    "head_type": Column([f"({_HEAD}|source)type"]),
    "tail_type": Column([f"({_TAIL}|target)type"]),
    "holds": Column(
        ["(is)?(correct|true)|holds|verdict"],
        ["label|gold|truth|answer|judge?ment|(is)?(valid|positive)|ok|accept(ed)?"],
        fit=_are_verdicts,
    ),
}
_NUMBER = re.compile(r"[-\d.,%]+")


def find_fact_columns(path: Path) -> Sheet:
    """A table with `head`, and either `relation` and `tail` or, if it is wide, `relations`."""
    sheet = find_columns(path, _COLUMNS, any_titles=True)
    if not sheet.rows:
        raise UserError("the table holds no facts", "Give head, relation and tail in a row.", path)
    if sheet.header and not sheet.places and _header_is_a_fact(sheet):
        sheet = Sheet(path, None, [sheet.header, *sheet.rows])
    (_place_titled if sheet.header else _place_untitled)(sheet)
    if sheet.loose or sheet.unplaced():
        sheet.explain()
    elif not sheet.header:  # Nothing but their order tells the head from the tail.
        sheet.explain(logging.INFO)
    return sheet


def _header_is_a_fact(sheet: Sheet) -> bool:
    """As with `heparin binds_to thrombin`, above facts that have capitals."""
    if any(is_common_title(sheet.title(at)) for at in range(sheet.width)):
        return False
    return sheet.width > 2 and likeness([sheet.title(1)]) > 0 and likeness(sheet.values(1)) == 2


def _place_untitled(sheet: Sheet) -> None:
    """The order is head, relation, tail, unless the values show another."""
    ((width, _),) = Counter(len(row.cells) for row in sheet.rows).most_common(1)
    for row in sheet.rows:
        if len(row.cells) != width:
            problem = f"this row has {len(row.cells)} cells, and most have {width}"
            remedy = f"Remove a title or a note, and quote a name that holds a comma. {_REMEDY}"
            raise UserError(problem, remedy, sheet.path, row.line)
    if width < 3:
        remedy = "Add a column for the relation, or a header such as head<TAB>born_in."
        raise sheet.unclear("there is no relation", remedy)
    numbered = width > 3 and all(map(str.isdigit, sheet.values(0)))
    places = list(range(numbered, width))
    if len(places) > 3 and _are_verdicts(sheet.values(places[-1])):
        sheet.assume(holds=places.pop())
    relation = _relation_among(sheet, places[:3])
    further = any(
        likeness(sheet.values(at)) > likeness(sheet.values(places[1])) + 1 for at in places
    )
    if relation is None or (len(places) > 3 and (relation != places[1] or further)):
        raise sheet.unclear("it is not clear which is the relation", _REMEDY)
    head, tail = (at for at in places[:3] if at != relation)
    sheet.places |= {"head": [head], "relation": [relation], "tail": [tail]}
    if len(places) == 5:
        sheet.places |= {"head_type": [places[3]], "tail_type": [places[4]]}
    if relation != 1 or not likeness(sheet.values(relation)):
        sheet.loose.add("relation")


def _relation_among(sheet: Sheet, places: list[int]) -> int | None:
    """Relations are few, and are written otherwise than names. In doubt, the middle one is."""
    middle, values = places[1], {at: sheet.values(at) for at in places}
    like = {at: likeness(values[at]) for at in places}
    kinds = {at: len(set(values[at])) for at in places}
    best = max(places, key=lambda at: (like[at], at == middle, -kinds[at]))
    if best != middle and kinds[best] <= kinds[middle]:
        return None if like[middle] and kinds[best] == kinds[middle] else best
    if like[middle] == 2:
        return middle
    first, last = places[0], places[2]
    rival = like[last] >= like[middle] and 2 * kinds[last] <= kinds[middle]
    rival |= like[first] > 0 and 4 * kinds[first] <= kinds[middle]
    varied = len(values[middle]) > 3 and 4 * kinds[middle] > 3 * len(values[middle])
    names = varied and not like[middle]
    return None if rival or names or like[best] - like[middle] == 2 else middle


def _place_titled(sheet: Sheet) -> None:
    """Columns with strange titles take the missing roles in order, or else each is a relation."""
    typical = [at for at in sheet.strange() if likeness(sheet.values(at)) == 2]
    as_many = len(sheet.strange()) == len(_missing(sheet))
    if "relation" not in sheet.places and as_many and len(typical) == 1:
        sheet.assume(relation=typical[0])
    missing, strange = _missing(sheet), sheet.strange()
    if missing and _is_wide(sheet):
        _place_wide(sheet)
    elif missing:
        if len(strange) != len(missing):
            raise sheet.unclear(f"no column has the title '{missing[0]}'", _REMEDY)
        sheet.assume(**dict(zip(missing, strange, strict=True)))
        relations = sheet.values(sheet.places["relation"][0])
        if "relation" in missing and all(map(_NUMBER.fullmatch, relations)):
            raise sheet.unclear("no column has the title 'relation'", _REMEDY)


def _missing(sheet: Sheet) -> list[str]:
    return [role for role in ("head", "relation", "tail") if role not in sheet.places]


def _is_wide(sheet: Sheet) -> bool:
    if "tail" in sheet.places and ("tail" not in sheet.loose or _is_edge_list(sheet)):
        return False
    if "relation" not in sheet.places:
        return True
    at = sheet.places["relation"][0]
    if "relation" not in sheet.loose or likeness(sheet.values(at)) == 2:
        return False
    # In "name, type, birthplace" the type is the head's, and in "name, label, genre" a relation.
    after_name = at > 0 and sheet.title(at - 1).lower() in ("name", "entity")
    return after_name or len(sheet.strange()) > len(_missing(sheet))


def _is_edge_list(sheet: Sheet) -> bool:
    """Beside `source`, a `target` is the tail. Beside `drug`, it is a relation."""
    head = sheet.title(sheet.places["head"][0]).lower() if "head" in sheet.places else ""
    return "relation" in sheet.places or head.startswith(("source", "from"))


def _place_wide(sheet: Sheet) -> None:
    sheet.places.pop("tail", None)
    if (kind := sheet.places.pop("relation", None)) and sheet.title(kind[0]).lower() == "type":
        sheet.places.setdefault("head_type", kind)
    strange = sheet.strange()
    if "head" not in sheet.places and strange:
        head = next((at for at in strange if not are_identifiers(sheet.values(at))), strange[0])
        sheet.assume(head=head)
        strange = [at for at in strange if at > head]
    if not strange:
        raise sheet.unclear("no column has the title 'relation'", _REMEDY)
    if len(strange) == 2 and not is_common_title(sheet.title(strange[0])):
        middle = sheet.values(strange[0])
        if likeness(middle) and likeness([sheet.title(strange[0])]) < 2:
            remedy = f"{_REMEDY} If each column is a relation, title them as in has_hobby."
            raise sheet.unclear(f"{sheet.label(strange[0])} may hold relations or tails", remedy)
    sheet.places["relations"] = strange
    sheet.loose.add("relations")
