"""Finding a table's columns: whether it has a header, and what each title there means."""

import logging
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from relsift.core import UserError
from relsift.core.io.sources import AnyPath
from relsift.plugins.shared.sheets import Row, name_unread_sheets, read_sheets

_TITLE_ROWS = 10  # that may stand above a header
_SAMPLE = 2000  # rows by which a column is judged

# Titles are compared in lower case, without spaces and punctuation.
_COMMON_TITLE = re.compile(
    r"(name|entity|item|person|people|employee|author|artist|actor|player|scientist|founder"
    r"|compan(y|ie)|organi[sz]ation|org|firm|employer|product|work|book|film|title|genre|team"
    r"|drug|chemical|compound|gene|protein|disease|symptom|(side|adverse)?effect|indication"
    r"|place|location|cit(y|ie)|countr(y|ie)|capital|headquarter|birthplace|placeofbirth"
    r"|occupation|profession|nationality|spouse|parent|owner|industry|date|year)s?(name)?"
)
_REMARK = re.compile(
    r"(\w*_)?id|q?ids?|index|row|no|nr|unnamed\d*|(note|comment|remark|reference|source)s?|url|link"
    r"|evidence|sentence|confidence|score|count|mentions|known|description"
)
_IDENTIFIER = re.compile(r"[A-Z]?\d+|[\w.]+:\S+|/\w+/\S+")


class Column(NamedTuple):
    """The titles of a column, as regular expressions, the best first.

    A `loose` title is a word with other meanings too, and counts only if the values `fit`.
    """

    titles: Sequence[str]
    loose: Sequence[str] = ()
    fit: Callable[[list[str]], bool] = lambda values: True
    repeats: bool = False  # Several columns may have this meaning.


@dataclass
class Sheet:
    """A table's rows, and the places of the columns that are understood so far."""

    path: AnyPath
    header: Row | None
    rows: list[Row]
    places: dict[str, list[int]] = field(default_factory=dict)
    loose: set[str] = field(default_factory=set)  # the columns that no sure title names

    @property
    def width(self) -> int:
        """The number of columns."""
        return max(len(row.cells) for row in ([self.header] if self.header else self.rows))

    def cell(self, row: Row, column: str) -> str:
        """A row's cell in a column. It is empty if the table lacks either."""
        return cell_at(row, self.places[column][0]) if column in self.places else ""

    def values(self, place: int) -> list[str]:
        """A sample of the filled cells at a place, spread over the whole table."""
        rows = self.rows[:: 1 + len(self.rows) // _SAMPLE]
        return [cell for row in rows if (cell := cell_at(row, place))]

    def title(self, place: int) -> str:
        """The title at a place, as it is written."""
        return cell_at(self.header, place) if self.header else ""

    def label(self, place: int) -> str:
        """What a message calls the column at a place."""
        if title := self.title(place):
            return f"'{title}'"
        return f"column {place + 1}" + "".join(f" ('{cell}')" for cell in self.values(place)[:1])

    def unplaced(self) -> list[int]:
        """The places that hold something, and have no meaning yet."""
        taken = {place for places in self.places.values() for place in places}
        return [at for at in range(self.width) if at not in taken and self.values(at)]

    def strange(self) -> list[int]:
        """The `unplaced`, without ids and remarks."""
        titles = {at: self.title(at) for at in self.unplaced()}
        return [at for at, title in titles.items() if title and not _is_remark(title)]

    def assume(self, **places: int) -> None:
        """Give a meaning to columns that have no title for it."""
        self.places |= {column: [place] for column, place in places.items()}
        self.loose |= places.keys()

    def explain(self, level: int = logging.WARNING) -> None:
        """Say how the columns were understood, and which are not read."""
        meanings = sorted((at, name) for name, places in self.places.items() for at in places)
        width = self.width
        said = ", ".join(f"{self.label(at)} as {name}" for at, name in meanings if at < width)
        unread = ", ".join(map(self.label, self.unplaced()))
        note = f"read {said}" + (f"; not read: {unread}" if unread else "")
        logging.getLogger("relsift").log(level, "%s: %s", self.path, note)

    def unclear(self, problem: str, remedy: str) -> UserError:
        """An error that names the columns."""
        columns = ", ".join(map(self.label, range(self.width)))
        line = (self.header or self.rows[0]).line
        return UserError(f"{problem}, among {columns}", remedy, self.path, line)


def find_columns(
    path: AnyPath, columns: Mapping[str, Column], or_list: bool = False, any_titles: bool = False
) -> Sheet:
    """Read a table, and place the `columns` that its header names, if it has a header.

    Args:
        columns: By name. The first is what each row is about.
        or_list: One column is enough, so a comma may be part of a name.
        any_titles: A header may consist of the user's own words, and then shows by its case.
    """
    rows = _likeliest_sheet(path, read_sheets(path, or_list), columns)
    rows = [row for row in rows if row.cells[1:] or not row.cells[0].startswith("# ")]
    top = rows[:_TITLE_ROWS]
    widest_above = accumulate((len(row.cells) for row in top), max, initial=0)
    headers = [
        index
        for index, (row, above) in enumerate(zip(top, widest_above, strict=False))
        if above < len(row.cells) and _is_header(row, rows[index + 1 :], columns, any_titles)
    ]
    if not headers:
        return Sheet(path, None, rows)
    index = max(headers, key=lambda at: sum(_known(cell, columns) for cell in rows[at].cells))
    header = rows[index]
    sheet = Sheet(path, header, [row for row in rows[index + 1 :] if row.cells != header.cells])
    for row in sheet.rows:
        if len(row.cells) > len(header.cells):
            problem = f"this row has {len(row.cells)} cells, under {len(header.cells)} titles"
            raise UserError(problem, "Quote a name that holds a comma.", path, row.line)
    _place(sheet, columns)
    return sheet


def cell_at(row: Row, place: int) -> str:
    """A cell with single spaces, or "" past the row's end."""
    return " ".join(row.cells[place].split()) if place < len(row.cells) else ""


def are_identifiers(values: list[str]) -> bool:
    """Whether these are ids such as `17`, `Q42` or `MESH:D006493`, which no text would have."""
    return all(map(_IDENTIFIER.fullmatch, values))


def is_common_title(title: str) -> bool:
    """Whether people often give this title to a column of names."""
    return bool(_COMMON_TITLE.fullmatch(_plain(title)))


def _likeliest_sheet(
    path: AnyPath, sheets: Mapping[str, list[Row]], columns: Mapping[str, Column]
) -> list[Row]:
    """The sheet whose titles fit best, so that one workbook can hold both facts and names."""

    def fit(row: Row) -> tuple[bool, float]:
        first = next(iter(columns.values()))
        about = any(_titles(cell, [first.titles]) for cell in row.cells)
        known = sum(_known(cell, columns) for cell in row.cells)
        return about, known * known / len(row.cells)

    def rank(name: str) -> tuple[object, ...]:
        top = sheets[name][:_TITLE_ROWS]
        return max(map(fit, top), default=()), any(row.cells[1:] for row in top)

    best = max(sheets, key=rank)
    # A table may go on over several sheets, each under the same header.
    alike = [n for n in sheets if n == best or sheets[n][0].cells == sheets[best][0].cells]
    name_unread_sheets(path, best, (name for name in sheets if name not in alike))
    return [row for name in alike for row in sheets[name]]


def _place(sheet: Sheet, columns: Mapping[str, Column]) -> None:
    """Sure titles go first, so that `type` is the relation only where there is no `predicate`."""
    free = {at: _plain(sheet.title(at)) for at in range(sheet.width)}
    claims = [(name, title, False) for name, each in columns.items() for title in each.titles]
    claims += [(name, title, True) for name, each in columns.items() for title in each.loose]
    for name, pattern, loose in claims:
        found = [at for at, title in free.items() if re.fullmatch(pattern, title)]
        if loose:
            found = [at for at in found if _fits(sheet, at, name, columns)]
        if not found or (name in sheet.places and not columns[name].repeats):
            continue
        if len(found) > 1 and not columns[name].repeats:
            raise sheet.unclear(f"two columns may be the {name}", "Retitle one of them.")
        sheet.places.setdefault(name, []).extend(found)
        free = {at: title for at, title in free.items() if at not in found}
        if loose:
            sheet.loose.add(name)


def _fits(sheet: Sheet, place: int, name: str, columns: Mapping[str, Column]) -> bool:
    """Whether a loose title counts. In "drug, effect, source", the rows are about the drug."""
    if name == next(iter(columns)) and not is_common_title(sheet.title(place)):
        earlier = (at for at in sheet.strange() if at < place)
        unknown = (at for at in earlier if not _known(sheet.title(at), columns))
        if not all(are_identifiers(sheet.values(at)) for at in unknown):
            return False
    return columns[name].fit(sheet.values(place))


def _is_header(row: Row, below: list[Row], columns: Mapping[str, Column], any_titles: bool) -> bool:
    """One word does not make a header: `Target based_in Minneapolis` is a fact."""
    below = [other for other in below[:_SAMPLE] if other.cells != row.cells]
    cells = [cell for cell in row.cells if cell]
    sure = sum(_titles(cell, [column.titles for column in columns.values()]) for cell in cells)
    known = sum(_known(cell, columns) for cell in cells)
    if sure >= 2:
        return True
    if any(a and a == b for other in below for a, b in zip(row.cells, other.cells, strict=False)):
        return known == len(cells)  # A value recurs in its column, and a title seldom does.

    common = sum(map(is_common_title, cells))
    familiar = sum(_known(c, columns) or is_common_title(c) or _is_remark(c) for c in cells)
    starts_well = is_common_title(next((cell for cell in cells if not _is_remark(cell)), ""))
    if (case := _case(row)) is None:
        return (bool(sure) or starts_well) and familiar >= 2
    if sure or starts_well or known >= min(2, len(cells)):
        return True
    if _is_remark(cells[0]) and familiar == len(cells) >= 2:
        return True
    unlike_the_rest = bool(below) and all(_case(other) != case for other in below)
    own_words = unlike_the_rest or common >= 2 or familiar == len(cells)
    return any_titles and len(cells) >= 2 and own_words


def _case(row: Row) -> bool | None:
    """Whether all cells start with a capital or none does; None if they differ."""
    words = [cell.lstrip("#? ")[:1] for cell in row.cells if cell not in ("", "#", "ID")]
    if all(map(str.isupper, words)):
        return True
    return False if all(map(str.islower, words)) else None


def _known(title: str, columns: Mapping[str, Column]) -> bool:
    return _titles(title, [(*column.titles, *column.loose) for column in columns.values()])


def _titles(title: str, patterns: list[Sequence[str]]) -> bool:
    plain = _plain(title)
    return any(re.fullmatch(pattern, plain) for each in patterns for pattern in each)


def _is_remark(title: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=I[Dd]$)|(?<![\W_])[\W_]+(?=(?i:id)$)", "_", title).lower()
    return title == "#" or bool(_REMARK.fullmatch(spaced) or _REMARK.fullmatch(_plain(title)))


def _plain(title: str) -> str:
    """Without a note in brackets, too: `Head (person)`."""
    if title.endswith(")"):
        title = title[0] + title[1:].partition("(")[0]
    return re.sub(r"[\W_]", "", title.lower())
