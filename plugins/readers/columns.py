"""Which columns of a table of documents hold the text and the id."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from relsift.core import UserError

SAMPLE = 500  # rows by which the columns are judged

# Titles are compared in lower case, without spaces and punctuation. The best come first.
_BODY = ["text", "abstract(text|note)?|ab", "(full|article|document|body|raw)text|body|contents?"]
_TITLE = "(article|document|paper)?title|ti|headline"
_ID = ["id", "(doc|document|article|paper|record)(id|no)|pmid|pubmedid|uu?id|identifier|doi"]
_NO_TEXT = "authors?.*|affiliations?|citation|references|(.*)keywords?|mesh.*|address|copyright"
_OF_FACTS = [
    {"head", "relation", "tail"},
    {"subject", "predicate", "object"},
    {"relation", "pattern"},
    {"query", "slot"},
]
_FINISHED = re.compile(r"""[.!?…।؟۔]["'”’»)]*$""")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]")
_DOMINANT = 4  # times as much text as in any other column


@dataclass(frozen=True)
class ColumnSettings:
    """A document a row. These are set as `data.text_column` and `data.id_column`.

    Attributes:
        text_column: Its title, or several joined by `+`. By default, titles and cells decide.
        id_column: Its title. By default `id`, `doc_id`, `pmid` or the like, if there is one.
    """

    text_column: str | None = None
    id_column: str | None = None


class Columns(NamedTuple):
    text: list[str]  # in reading order
    id: str | None

    def document(self, record: Mapping[str, str]) -> tuple[str, str]:
        """A record's id, which may be empty, and its text."""
        parts = (record.get(title, "") for title in self.text)
        return record.get(self.id, "") if self.id else "", "\n\n".join(filter(None, parts))


def choose_columns(
    cells: Mapping[str, Sequence[str]], settings: ColumnSettings, name: str, trusted: bool = False
) -> Columns:
    """Choose by a sample of the cells under each title.

    If the table is `trusted` to be one of documents, a title such as `text` is enough.
    """
    if settings.id_column:
        id: str | None = _named(settings.id_column, cells, name)
    else:
        id = next((title for pattern in _ID for title in _titled(pattern, cells)), None)
    if given := settings.text_column:
        titles = [given] if given in cells else given.split("+")
        return Columns([_named(title, cells, name) for title in titles], id)
    if trusted and "text" in cells:
        return Columns(["text"], id)
    if any(titles <= set(map(_plain, cells)) for titles in _OF_FACTS):
        raise UserError("it is a table of facts or patterns", "", name, topic="prose")
    return Columns(_text_columns(cells, name, trusted), id)


def is_prose(cell: str) -> bool:
    """Whether a cell reads like a sentence, and not like a name, a list or a code."""
    start = cell[:400]
    words = [word for word in start.split() if word.rstrip(".,;:")[-1:].isalpha()]
    plain = sum(not word[0].isupper() for word in words)
    if cell.lstrip().startswith(("{", '["', "['", "[{")):
        return False
    if len(words) >= 3 and plain and _FINISHED.search(cell.rstrip()[-8:]):
        return True
    caseless = sum(not char.isascii() and not char.isupper() for char in start)
    many = len(words) >= 7 and plain >= 3
    return (
        many or len(_UNSPACED.findall(start)) >= 12 or (len(start.split()) >= 7 and caseless > 20)
    )


def has_text_title(titles: Sequence[str]) -> bool:
    """Whether one of some cells is a usual title of a document's text or id."""
    return any(_titled(pattern, titles) for pattern in [*_BODY, *_ID, _TITLE])


def _text_columns(cells: Mapping[str, Sequence[str]], name: str, trusted: bool) -> list[str]:
    filled = {title: [cell for cell in column if cell.strip()] for title, column in cells.items()}
    heading = _titled(_TITLE, cells)[:1]
    for title in (title for pattern in _BODY for title in _titled(pattern, cells)):
        wordy = any(is_prose(cell) or len(cell.split()) > 7 for cell in filled[title])
        if wordy or (trusted and filled[title]):
            return [title] if _plain(title) == "text" else [*heading, title]
    size = {
        title: sum(map(len, column))
        for title, column in filled.items()
        if 2 * sum(map(is_prose, column)) >= max(len(column), 1) and not _titled(_NO_TEXT, [title])
    }
    if not size:
        remedy = f"Its columns are {_listed(list(cells))}."
        raise UserError("it has no column of prose", remedy, name, topic="prose")
    best, *others = sorted(size.keys() - heading or size, key=lambda title: (-size[title], title))
    if others and size[best] < _DOMINANT * size[others[0]]:
        problem = f"the text may be in any of the columns {_listed([best, *others])}"
        raise UserError(problem, "Name the text column.", name, topic="column")
    if others:
        note = f"read the column '{best}'; not read: {_listed(others)}"
        logging.getLogger("relsift").warning("%s: %s", name, note)
    return list(dict.fromkeys([*heading, best]))


def _named(title: str, cells: Mapping[str, object], name: str) -> str:
    found = [title] if title in cells else _titled(re.escape(_plain(title)), cells)
    if not found:
        remedy = f"Its columns are {_listed(list(cells))}."
        raise UserError(f"it has no column '{title}'", remedy, name, topic="prose")
    return found[0]


def _titled(pattern: str, titles: Mapping[str, object] | Sequence[str]) -> list[str]:
    return [title for title in titles if re.fullmatch(pattern, _plain(title))]


def _plain(title: str) -> str:
    return re.sub(r"[\W_]", "", title.lower())


def _listed(titles: Sequence[str]) -> str:
    return ", ".join(f"'{title[:40]}'" for title in titles[:30])
