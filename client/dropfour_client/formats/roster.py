"""Reads the names from a class roster, as Excel or Sheets saves it."""

import io
import re
from contextlib import suppress
from pathlib import Path

from dropfour_client.formats.class_list import MOST_NAMES, RosterError, read_class_list
from dropfour_client.formats.delimited import DELIMITERS, Table, TableError, find_table, read_rows
from dropfour_protocol import DropfourError
from dropfour_protocol.files import read_text
from dropfour_protocol.names import BadName, check_name, name_key

_LIMIT_MB = 5
_PROBLEMS_SHOWN = 5
# Most specific first.
_NAME_HEADINGS = (
    *("botname", "playername", "name", "username", "login", "bot", "player"),
    *("studentname", "fullname", "student", "team", "teamname", "names"),
)


def read_roster(path: Path, heading: str | None = None) -> list[str]:
    """Return the names under `heading`, or under a usual one, or in a file's only column."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise RosterError(f"{path} is a workbook; save it as CSV first")
    text = re.sub(r'\A"?sep=."?\n', "\n", read_text(path, limit_mb=_LIMIT_MB), flags=re.IGNORECASE)
    try:
        table = find_table(text, [heading] if heading else _NAME_HEADINGS)
        if table is None and heading:
            raise RosterError(f"{path} has no column headed {heading!r}; check --column")
        cells = _of_students(path, _name_cells(table)) if table else _only_column(path, text)
    except TableError as error:
        raise RosterError(f"{path}, {error}") from None
    if not 0 < len(cells) <= MOST_NAMES:
        raise RosterError(f"{path} has {len(cells):,} names, and must have 1 to {MOST_NAMES:,}")
    has_choice = table and len(table.names) > 1
    return _checked_names(path, cells, ", or choose another --column" if has_choice else "")


def _of_students(path: Path, cells: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Canvas's gradebook also has rows for the points and for its test student."""
    with suppress(DropfourError):
        if (listing := read_class_list(path)).layout == "canvas":
            lines = {student.row.line for student in listing.students}
            return [(line, cell) for line, cell in cells if line in lines]
    return cells


def _name_cells(table: Table) -> list[tuple[int, str]]:
    if len(table.names) == 1:
        # An unquoted "Last, First" must be refused, and not cut to its first half.
        return [(line, ",".join(filter(None, cells))) for line, cells in table.rows]
    return [(row.line, table.named(row).get(table.names[table.column], "")) for row in table.rows]


def _only_column(path: Path, text: str) -> list[tuple[int, str]]:
    rows = read_rows(io.StringIO(text), "\t")
    cells = [(line, "\t".join(row).rstrip(DELIMITERS)) for line, row in rows]
    if any(delimiter in cell for _, cell in cells for delimiter in DELIMITERS):
        raise RosterError(f"no column of {path} is headed 'name'; say which to use with --column")
    return [(line, cell) for line, cell in cells if cell]


def _checked_names(path: Path, cells: list[tuple[int, str]], other_cure: str) -> list[str]:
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
        raise RosterError(f"no tokens were issued; mend these lines of {path}{other_cure}:{shown}")
    return [name for _, name in names.values()]
