"""Documents and tables as Python has them: strings, dicts, data frames and spaCy's Docs."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, groupby, islice
from os import PathLike
from pathlib import Path
from typing import Any, TypeGuard

from relsift.core import Corpus, Mention, Sentence, Source, UserError, corpus_of
from relsift.core.io.inputs import Input
from relsift.core.io.sources import AnyPath
from relsift.core.run.preparer import Preparer
from relsift.plugins.readers.columns import SAMPLE, ColumnSettings, is_prose
from relsift.plugins.readers.documents import Record, columns_of, corpora_of, document_of
from relsift.plugins.readers.records import batched
from relsift.plugins.readers.standoff import MarkedText, StandoffReader
from relsift.plugins.shared.sheets import write_sheet
from relsift.plugins.shared.workbooks import cell_text

_NAME = "the documents"
_DOCUMENTS = "a string, strings, dicts with id and text, a DataFrame or spaCy Docs"
_SHORT_FORMS = {"names": ("name", "type"), "relations": ("relation", "phrases")}
"""For the tables that may be a list of strings or a dict, the columns that those stand for."""
_FRAMES = ("pandas", "DataFrame"), ("pyarrow", "Table")
_TABLE = "a path, a DataFrame, or a list of dicts or of tuples"


def is_path(given: object) -> TypeGuard[AnyPath]:
    """Whether something can only be a file's name, where a file is expected."""
    return isinstance(given, str | PathLike)


def names_files(given: object) -> bool:
    """Whether something is a list of paths, and not of texts."""
    if not (isinstance(given, list | tuple) and all(map(is_path, given))):
        return False
    exists = [isinstance(item, PathLike) or os.path.exists(item) for item in given]  # noqa: PTH110
    return 2 * sum(exists) >= len(given) > 0


def inputs_of(given: Any, columns: ColumnSettings, preparer: Preparer) -> list[Input]:
    """One input of `extract`: a path, a list of paths, or documents."""
    if isinstance(given, str) and is_prose(given) and not names_files([given]):
        raise UserError("an input looks like text, and is no file", "Give it as text=.")
    if is_path(given) or isinstance(given, Source | Corpus):
        return [given]
    items = list(given) if isinstance(given, Iterator) else given
    if names_files(items):
        return list(items)
    return list(corpora_in(items, columns, preparer))


def corpora_in(given: Any, columns: ColumnSettings, preparer: Preparer) -> Iterator[Corpus]:
    """Documents in batches. A Doc's entities are its mentions, if it was given any."""
    for marked, run in groupby(_documents(given, columns), lambda each: bool(each[1])):
        if marked:
            for batch in batched(run):
                yield preparer.annotate(corpus_of(_marked(batch, preparer)), "entities")
        else:
            yield from corpora_of((record for record, _ in run), "")


def records_in(given: Any) -> Iterator[tuple[str, Any]]:
    """Each document as a dict, a string or a Doc, with its label in a DataFrame or its position."""
    if isinstance(given, str | Mapping) or _is(given, "spacy.tokens", "Doc", "Span"):
        given = [given]
    if _is(given, "pandas", "DataFrame"):
        return zip(map(str, given.index), _rows_of_frame(given), strict=True)
    if _is(given, "pandas", "Series"):
        return zip(map(str, given.index), given.astype(object).fillna(""), strict=True)
    if _is(given, "pyarrow", "Table"):
        given = given.to_pylist()
    if isinstance(given, bytes) or not isinstance(given, Iterable):
        raise TypeError(f"documents are {_DOCUMENTS}, not {type(given).__name__}")
    return ((str(number), _checked(each, number)) for number, each in enumerate(given))


def entities_of(doc: Any) -> list[Mention]:
    """Those of a Doc or a Span, by the characters of its own text."""
    base = doc[0].idx if len(doc) else 0
    return [Mention(each.start_char - base, each.end_char - base, each.label_) for each in doc.ents]


def write_table(given: Any, path: Path, what: str) -> None:
    """Write a table as CSV, for the readers of files."""
    if _is(given, "pandas", "DataFrame") and list(given.columns) == list(range(given.shape[1])):
        given = [list(row.values()) for row in _rows_of_frame(given)]
    elif any(_is(given, *kind) for kind in _FRAMES):
        given = [row for _, row in records_in(given)]
    elif isinstance(given, Mapping) and what in _SHORT_FORMS and _SHORT_FORMS[what][0] not in given:
        given = [dict(zip(_SHORT_FORMS[what], pair, strict=True)) for pair in given.items()]
    elif isinstance(given, Mapping) and all(isinstance(x, list) for x in given.values()):
        if len(set(map(len, given.values()))) > 1:
            raise UserError(f"the columns of {what} differ in length", "Give each row every cell.")
        given = [dict(zip(given, row, strict=True)) for row in zip(*given.values(), strict=True)]
    if isinstance(given, bytes | Mapping) or not isinstance(given, Iterable):
        raise TypeError(f"{what} are {_TABLE}, not {type(given).__name__}")
    if not (rows := sorted(given) if isinstance(given, set) else list(given)):
        raise UserError(f"the table of {what} is empty", "Give some, or None.")
    if what in _SHORT_FORMS and all(isinstance(row, str) for row in rows):
        rows = [{_SHORT_FORMS[what][0]: row} for row in rows]
    if all(isinstance(row, Mapping) for row in rows):
        titles = list(dict.fromkeys(chain.from_iterable(rows)))
        rows = [titles, *([row.get(title) for title in titles] for row in rows)]
    for row in rows:
        if not isinstance(row, list | tuple):
            raise TypeError(f"{what} are {_TABLE}, but a row is {type(row).__name__}")
    header, *cells = ([_cell(value) for value in row] for row in rows)
    write_sheet(path, header, cells)


def _documents(given: Any, settings: ColumnSettings) -> Iterator[tuple[Record, list[Mention]]]:
    records = records_in(given)
    first = list(islice(records, SAMPLE))
    sample = [each for _, each in first if isinstance(each, Mapping)]
    if len(titles := set(chain.from_iterable(sample))) == 1 and not settings.text_column:
        settings = replace(settings, text_column=str(titles.pop()))
    columns = columns_of(sample, settings, _NAME) if sample else None
    for row, (label, each) in enumerate(chain(first, records), 1):
        if isinstance(each, Mapping):
            columns = columns or columns_of([each], settings, _NAME)
            id, text = document_of(each, columns, _NAME, row)
            yield Record(row, id or label, encodable(text)), []
        elif isinstance(each, str):
            yield Record(row, label, encodable(each)), []
        else:
            text, spans = each.text, entities_of(each)  # spaCy joins the text anew each time.
            yield Record(row, label, text), [s for s in spans if text[s.start : s.end].strip()]


def _marked(documents: list[tuple[Record, list[Mention]]], preparer: Preparer) -> list[Sentence]:
    """The text is cut by the model's tokenizer, since the patterns were learned on its tokens."""
    reader = _Marks()
    reader.tokenizer = preparer.tokenize
    texts = [
        MarkedText(r.id, r.row, r.text, spans, None, is_sentence=False) for r, spans in documents
    ]
    ids = {record.row: record.id for record, _ in documents}
    found = reader.sentences_in(texts, Source(_NAME, b""), Counter())
    return [replace(each, source=ids[each.line], row=each.line) for each in found]


class _Marks(StandoffReader):
    """Reads no file: it only places marked characters among tokens."""

    def recognises(self, source: Source) -> bool:
        return False

    def read(self, source: Source) -> Iterator[Corpus]:
        return iter(())


def _checked(document: Any, number: int) -> Any:
    if isinstance(document, str | Mapping) or _is(document, "spacy.tokens", "Doc", "Span"):
        return document
    raise TypeError(f"documents are {_DOCUMENTS}, but item {number} is {type(document).__name__}")


def _rows_of_frame(frame: Any) -> Iterator[dict[str, Any]]:
    """With None for a missing value. An index that has a name is a column too."""
    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()
    titles, cells = list(map(str, frame.columns)), frame.astype(object).where(frame.notna(), None)
    return (dict(zip(titles, row, strict=True)) for row in cells.itertuples(False, None))


def _cell(value: object) -> str:
    return "|".join(map(cell_text, value)) if isinstance(value, list | tuple) else cell_text(value)


def _is(given: object, module: str, *names: str) -> bool:
    """Whether it is of a library's class. If the library is not imported, it cannot be."""
    loaded = sys.modules.get(module)
    return bool(loaded) and isinstance(given, tuple(getattr(loaded, name) for name in names))


def encodable(text: str) -> str:
    """With `?` for each lone surrogate, which UTF-8 cannot hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()
