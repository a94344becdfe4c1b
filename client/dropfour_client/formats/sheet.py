"""A user's table, and the same file again with some cells changed and every other byte kept."""

import codecs
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from dropfour_client.formats.delimited import DELIMITERS, Row, Table, TableError, find_table
from dropfour_protocol.files import FileError, encoding_of, read_text

_LIMIT_MB = 20
_WORKBOOKS = (".xlsx", ".ods", ".numbers")
_LINE_END = re.compile(r"\r\n?|\n")
_FIRST_CELL = re.compile(rf'\s*"?([^"\n{DELIMITERS}]*)')


@dataclass(frozen=True)
class Sheet:
    """`text` is as it was saved, with its line ends and any byte-order mark."""

    path: Path
    text: str
    encoding: str
    table: Table

    def with_cells(self, column: int, values: Mapping[int, str]) -> bytes:
        """`values` are by the line that each row starts on. A short row is made longer."""
        text, delimiter = self.text, self.table.delimiter
        starts = [0, *(match.end() for match in _LINE_END.finditer(text))]
        cell = re.compile(rf'\ufeff?(?: *"(?:[^"]|"")*+")?[^{re.escape(delimiter)}\r\n]*')
        pieces, done = [], 0
        for line, value in sorted(values.items()):
            start = end = starts[line - 1]
            passed = -1
            while passed < column and (passed < 0 or text.startswith(delimiter, end)):
                start = end + (passed >= 0)
                match = cell.match(text, start)
                assert match
                end, passed = match.end(), passed + 1
            is_quoted = text[start:end].lstrip(" \ufeff").startswith('"') and passed == column
            if is_quoted or delimiter in value or '"' in value:
                value = '"' + value.replace('"', '""') + '"'
            kept = text[done : start if passed == column else end]
            pieces += [kept, delimiter * (column - passed), value]
            done = end
        return "".join([*pieces, text[done:]]).encode(self.encoding, errors="surrogateescape")


def read_sheet(path: Path, headings: Sequence[str]) -> Sheet:
    """The heading row has one of `headings`, or else is the first. A bare list has none."""
    if path.suffix.lower() in _WORKBOOKS:
        raise FileError(f"{path} is a workbook; save it as CSV first")
    lines = re.sub(r'\A"?sep=."?\n', "\n", read_text(path, limit_mb=_LIMIT_MB), flags=re.IGNORECASE)
    try:
        table = find_table(lines, headings) or _under_first_row(lines)
    except TableError as error:
        raise FileError(f"{path}, {error}") from None
    if table is None:
        raise FileError(f"{path} has no row of headings; add one, with a column headed ID or Name")
    for row in table.rows:
        if any(row.cells[len(table.names) :]):
            raise FileError(
                f"{path}, line {row.line}: there are more cells than headings; "
                f"put quotes around a cell that holds {table.delimiter!r}"
            )
    data = path.read_bytes()
    encoding = encoding_of(data)
    if encoding == "utf_16":
        encoding += "_be" if data.startswith(codecs.BOM_UTF16_BE) else "_le"
    return Sheet(path, data.decode(encoding, errors="surrogateescape"), encoding, table)


def cell_of(row: Row, column: int | None) -> str:
    return row.cells[column] if column is not None and column < len(row.cells) else ""


def _under_first_row(text: str) -> Table | None:
    if any(delimiter in text for delimiter in DELIMITERS):
        first = _FIRST_CELL.match(text)
        return find_table(text, [first[1]]) if first and first[1] else None
    lines = (Row(number, [line.strip(' "')]) for number, line in enumerate(text.split("\n"), 1))
    rows = [row for row in lines if row.cells[0]]
    return Table(",", [], Row(0, [""]), [""], 0, rows) if rows else None
