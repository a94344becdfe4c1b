"""Reads the names from a class roster, as Excel or Sheets saves it."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

from dropfour_protocol import DropfourError
from dropfour_protocol.files import read_text
from dropfour_protocol.names import BadName, check_name, name_key

MOST_NAMES = 10_000
_LIMIT_MB = 5
_DELIMITERS = ",;\t|"
_HEADING_ROWS = 20
_PROBLEMS_SHOWN = 5
# Most specific first. Compared without case, spaces or punctuation.
_NAME_HEADINGS = (
    *("botname", "playername", "name", "username", "login", "bot", "player"),
    *("studentname", "fullname", "student", "team", "teamname", "names"),
)

Row = tuple[int, list[str]]


class RosterError(DropfourError):
    """The roster cannot be read without guessing."""


def read_roster(path: Path, heading: str | None = None) -> list[str]:
    """Return the names under `heading`, or under a usual one, or in a file's only column."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise RosterError(f"{path} is a workbook; save it as CSV first")
    text = re.sub(r'\A"?sep=."?\n', "\n", read_text(path, limit_mb=_LIMIT_MB), flags=re.IGNORECASE)
    try:
        cells = _name_cells(text, [_plain(heading)] if heading else _NAME_HEADINGS)
    except csv.Error as error:
        raise RosterError(f"{path} is not CSV that can be read ({error})") from error
    if cells is None and heading:
        raise RosterError(f"{path} has no column headed {heading!r}; check --column")
    if cells is None:
        cells = _only_column(path, text)
    if not 0 < len(cells) <= MOST_NAMES:
        raise RosterError(f"{path} has {len(cells):,} names, and must have 1 to {MOST_NAMES:,}")
    return _checked_names(path, cells)


def _name_cells(text: str, headings: Iterable[str]) -> list[tuple[int, str]] | None:
    """Find the heading. The right delimiter is the one that splits its row the most."""
    tables = [_rows(text, delimiter) for delimiter in _DELIMITERS]
    for heading in headings:
        found = [
            (len(row), -index, rows, [_plain(cell) for cell in row])
            for rows in tables
            for index, (_, row) in enumerate(rows[:_HEADING_ROWS])
            if heading in map(_plain, row)
        ]
        if found:
            _, minus_index, rows, plain = max(found, key=lambda match: match[:2])
            if plain.count(heading) > 1:
                raise RosterError(f"two columns are headed {heading!r}; rename one")
            column = plain.index(heading)
            return [
                (line, _cell(row, column, width=len(plain)))
                for line, row in rows[1 - minus_index :]
                if [_plain(cell) for cell in row] != plain
            ]
    return None


def _cell(row: list[str], column: int, width: int) -> str:
    if width == 1:
        # An unquoted "Last, First" must be refused, and not cut to its first half.
        return ",".join(filter(None, row))
    return row[column] if column < len(row) else ""


def _only_column(path: Path, text: str) -> list[tuple[int, str]]:
    cells = [(line, row[0]) for line, row in _rows(text, "\0")]
    if any(delimiter in cell.rstrip(_DELIMITERS) for _, cell in cells for delimiter in _DELIMITERS):
        raise RosterError(f"no column of {path} is headed 'name'; say which to use with --column")
    return [(line, name) for line, cell in cells if (name := cell.rstrip(_DELIMITERS))]


def _rows(text: str, delimiter: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
    return [(line, row) for line, row in rows if any(row)]


def _plain(heading: str) -> str:
    return re.sub(r"[\s_\-.:*\ufeff]", "", heading).casefold()


def _checked_names(path: Path, cells: list[tuple[int, str]]) -> list[str]:
    names: dict[str, tuple[int, str]] = {}
    problems = []
    for line, cell in cells:
        try:
            name = check_name(cell)
        except BadName as error:
            problems.append(f"line {line}, {cell[:40]!r}: {error}")
            continue
        first_line, _ = names.setdefault(name_key(name), (line, name))
        if first_line != line:
            problems.append(f"line {line}, {name!r}: the same name as on line {first_line}")
    if problems:
        shown = "".join(f"\n  {problem}" for problem in problems[:_PROBLEMS_SHOWN])
        more = len(problems) - _PROBLEMS_SHOWN
        shown += f"\n  and {more} more" if more > 0 else ""
        raise RosterError(f"no tokens were issued; mend these lines of {path}:{shown}")
    return [name for _, name in names.values()]
