"""A user's table, as a spreadsheet or a course platform saved it."""

import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from dropfour_client.formats.delimited import Row, Table, TableError, find_table, first_table
from dropfour_client.formats.spreadsheet import write_rows
from dropfour_protocol.files import FileError, read_with_encoding

_LIMIT_MB = 20
_WORKBOOKS = (".xlsx", ".ods", ".numbers")


@dataclass(frozen=True)
class Sheet:
    path: Path
    encoding: str
    table: Table

    def saved_alike(self, rows: Iterable[Iterable[str]]) -> bytes:
        """Other rows, with this file's separator and encoding.

        A name therefore goes back as the bytes that were read, even if its encoding was misjudged.
        """
        text = io.StringIO()
        write_rows(text, rows, self.table.delimiter)
        return text.getvalue().encode(self.encoding, errors="replace")


def read_sheet(path: Path, headings: Sequence[str]) -> Sheet:
    """The heading row has one of `headings`, or else is the first. A bare list has none."""
    if path.suffix.lower() in _WORKBOOKS:
        raise FileError(f"{path} is a workbook; save it as CSV first")
    text, encoding = read_with_encoding(path, limit_mb=_LIMIT_MB)
    text = re.sub(r'\A"?sep=."?\n', "\n", text, flags=re.IGNORECASE)
    try:
        table = find_table(text, headings) or first_table(text)
    except TableError as error:
        raise FileError(f"{path}, {error}") from None
    for row in table.rows:
        if any(row.cells[len(table.names) :]):
            raise FileError(
                f"{path}, line {row.line}: there are more cells than headings; "
                f"put quotes around a cell that holds {table.delimiter!r}"
            )
    return Sheet(path, encoding, table)


def cell_of(row: Row, column: int | None) -> str:
    return row.cells[column] if column is not None and column < len(row.cells) else ""
