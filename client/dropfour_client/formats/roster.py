"""The players' names in a class list, which `admin issue` registers."""

from pathlib import Path

from dropfour_client.formats.class_list import MOST_NAMES, RosterError, student_rows
from dropfour_client.formats.delimited import plain
from dropfour_client.formats.sheet import cell_of, read_sheet
from dropfour_protocol.names import BadName, check_name, name_key

_PROBLEMS_SHOWN = 5
# Most specific first.
_NAME_HEADINGS = (
    *("botname", "playername", "name", "username", "login", "bot", "player"),
    *("studentname", "fullname", "student", "team", "teamname", "names"),
)


def read_roster(path: Path, heading: str | None = None) -> list[str]:
    """Return the names under `heading`, or under a usual one, or in a file's only column."""
    wanted = [heading] if heading else _NAME_HEADINGS
    table = read_sheet(path, wanted).table
    if table.names[table.column] not in map(plain, wanted):
        if heading:
            raise RosterError(f"{path} has no column headed {heading!r}; check --column")
        if not table.is_bare:
            raise RosterError(
                f"no column of {path} is headed 'name'; say which to use with --column"
            )
    cells = [(row.line, cell_of(row, table.column)) for row in student_rows(table)]
    if not 0 < len(cells) <= MOST_NAMES:
        raise RosterError(f"{path} has {len(cells):,} names, and must have 1 to {MOST_NAMES:,}")
    return _checked_names(path, cells, ", or choose another --column" if table.names[1:] else "")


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
