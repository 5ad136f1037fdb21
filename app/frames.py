"""Tables of results that display in a notebook, and convert to data frames."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from relsift.core.data.columns import Table

SHOWN = 30


class Frame(list[dict[str, Any]]):
    """A list of rows, each a dictionary."""

    def __init__(self, rows: Iterable[dict[str, Any]] = (), columns: Iterable[str] = ()) -> None:
        """`columns` are those that the table has even with no rows."""
        super().__init__(rows)
        self._columns = list(columns)

    @classmethod
    def of(cls, table: Table) -> Frame:
        """The rows of a table of columns."""
        columns = {name: column.tolist() for name, column in table.columns().items()}
        rows = zip(*columns.values(), strict=True)
        return cls((dict(zip(columns, row, strict=True)) for row in rows), columns)

    @property
    def columns(self) -> list[str]:
        return list({name: None for row in self for name in row}) or self._columns

    def to_pandas(self) -> Any:
        """Needs pandas, which the `pandas` extra installs."""
        import pandas as pd

        return pd.DataFrame(self, columns=self.columns)

    def _repr_html_(self) -> str:
        return html_table(self[:SHOWN], len(self))


def html_table(first: Iterable[Mapping[str, Any]], total: int) -> str:
    """The first rows of a table, for a notebook."""
    rows = Frame(map(dict, first))

    def cell(value: Any) -> str:
        if isinstance(value, float):
            return f"<td>{value:.3f}</td>"
        if isinstance(value, int):
            return f"<td>{value}</td>"
        text = escape(" | ".join(map(str, value)) if isinstance(value, list) else str(value or ""))
        return f'<td style="text-align:left">{text}</td>'

    head = "".join(f"<th>{escape(name)}</th>" for name in rows.columns)
    body = "".join(f"<tr>{''.join(cell(row.get(c)) for c in rows.columns)}</tr>" for row in rows)
    more = f"<p>… and {total - len(rows):,} more</p>" if total > len(rows) else ""
    # The classes keep notebooks from reading `$1 founded $2` as mathematics.
    table = '<table class="tex2jax_ignore mathjax_ignore">'
    return f"{table}<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{more}"
