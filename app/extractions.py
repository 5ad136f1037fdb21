"""What `extract` and a loaded model give back."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from relsift.core import UserError
from relsift.core.model.extractions import Argument, Extraction
from relsift.fact_table import FactTable, name_of
from relsift.frames import SHOWN, Frame, html_table

_EXCERPT = 100  # characters
_COLUMNS = {
    field if part in ("", "text") else f"{field}_{part}": (field, part)
    for field in Extraction.__struct_fields__
    for part in (Argument.__struct_fields__ if field in ("head", "tail") else [""])
}
"""For each column of a data frame, the extraction's field and, in an argument, the part of it."""


class Extractions(list[Extraction]):
    """A list of extractions, in the order of the input."""

    total = 0  # counts them, even where they went to a file and are not held here
    unreadable: Sequence[UserError] = ()  # the documents that could not be read, each with why

    def to_pandas(self) -> Any:
        """A data frame with a row for each extraction."""
        return Frame(map(_flat, self), _COLUMNS).to_pandas()

    def to_networkx(self) -> Any:
        """A `MultiDiGraph` with a node for each entity, and an edge for each fact."""
        from relsift.graphs import to_networkx

        table = FactTable()
        table.add(self)
        return to_networkx(table.facts)

    def overview(self, sentences: bool = True) -> Frame:
        """The few columns that a person reads first."""
        doubted = any(found.status != "stated" for found in self)
        return Frame(
            {"head": name_of(found.head), "relation": found.relation, "tail": name_of(found.tail)}
            | {"score": found.score, **({"status": found.status} if doubted else {})}
            | {"where": _place(found)}
            | ({"sentence": _excerpt(found)} if sentences else {})
            for found in self
        )

    def _repr_html_(self) -> str:
        shown = ("head", "relation", "tail", "score", "text")
        rows = ({key: row[key] for key in shown} for row in map(_flat, self[:SHOWN]))
        return html_table(rows, len(self))


def _place(found: Extraction) -> str:
    file = Path(found.file or found.source or found.sentence_id).name
    return file + f", page {found.page}" * bool(found.page) + f", row {found.row}" * bool(found.row)


def _excerpt(found: Extraction) -> str:
    """A long sentence from its first argument on, cut short."""
    text = " ".join(found.text.split())
    start = max(min(text.find(each.text) for each in (found.head, found.tail)), 0)
    start *= len(text) > _EXCERPT
    return "… " * (start > 0) + text[start:][:_EXCERPT] + " …" * (len(text) - start > _EXCERPT)


def _flat(extraction: Extraction) -> dict[str, Any]:
    return {
        column: getattr(getattr(extraction, field), part) if part else getattr(extraction, field)
        for column, (field, part) in _COLUMNS.items()
    }
