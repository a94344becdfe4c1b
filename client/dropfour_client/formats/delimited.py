"""Tables as spreadsheets save them: the delimiter, the heading, and numbered rows."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from dropfour_protocol import DropfourError

DELIMITERS = ",;\t|"
_HEADING_ROWS = 20
# Follows the last line, and lands in a cell only if that cell's quote is still open.
_END = "\0"


class TableError(DropfourError):
    """The text cannot be cut into cells."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")
        self.cause = cause


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """`column` is the one that was looked for, and `names` are the headings made `plain`."""

    delimiter: str
    above: list[Row]
    heading: Row
    names: list[str]
    column: int
    rows: list[Row]

    @property
    def is_bare(self) -> bool:
        """Whether it is one column with no heading."""
        return not self.heading.line

    def named(self, row: Row) -> dict[str, str]:
        """A short row lacks its last names."""
        return dict(zip(self.names, row.cells, strict=False))


def find_table(text: str, headings: Sequence[str], *, delimiters: str = DELIMITERS) -> Table | None:
    """The table that has one of `headings`, the earliest in that list, near its top.

    Blank rows and repeats of the heading are left out.
    """
    top = [
        (row, _names(row), delimiter)
        for delimiter in delimiters
        for row in _top_rows(text, delimiter)
    ]
    for wanted in map(plain, headings):
        if not (found := [match for match in top if wanted in match[1]]):
            continue
        # The right delimiter is the one that splits the heading the most.
        heading, names, delimiter = max(found, key=lambda match: (len(match[1]), -match[0].line))
        if names.count(wanted) > 1:
            raise TableError(heading.line, f"two columns are headed {wanted!r}; rename one")
        rows = list(read_rows(io.StringIO(text), delimiter))
        above = [row for row in rows if row.line < heading.line]
        below = [row for row in rows if row.line > heading.line and _names(row) != names]
        return Table(delimiter, above, heading, names, names.index(wanted), below)
    return None


def first_table(text: str) -> Table:
    """The table whose heading is the first row, or a bare list if only one column is filled."""

    def width(delimiter: str) -> int:
        return max((len(row.cells) for row in _top_rows(text, delimiter)), default=0)

    delimiter = max(DELIMITERS, key=width)
    rows = list(read_rows(io.StringIO(text), delimiter))
    if not any(any(row.cells[1:]) for row in rows):
        return Table(delimiter, [], Row(0, [""]), [""], 0, rows)
    return Table(delimiter, [], rows[0], _names(rows[0]), 0, rows[1:])


def read_rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """The rows that are not blank, each with the line that it starts on."""
    reader = csv.reader(chain(lines, [_END]), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END) and reader.line_num > line:
                raise TableError(line, "a quote opens here and is never closed; remove it")
            if cells != [_END] and any(map(str.strip, cells)):
                yield Row(line, [cell.strip() for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        raise TableError(line, f"this is not CSV that can be read ({error})") from None


def plain(heading: str) -> str:
    """Headings are compared without case, spaces or punctuation."""
    return re.sub(r"[\s_\-.:*\ufeff]", "", heading).casefold()


def _names(row: Row) -> list[str]:
    return [plain(cell) for cell in row.cells]


def _top_rows(text: str, delimiter: str) -> Iterator[Row]:
    # A wrong delimiter may well fail. The right one fails again when all of the rows are read.
    with suppress(TableError):
        yield from islice(read_rows(io.StringIO(text), delimiter), _HEADING_ROWS)
