"""The UCI Connect-4 table: on each line the cells, by column from the bottom, and a result."""

import re

from dropfour_client.formats.grids import read_grid
from dropfour_protocol import Board, NotationError
from dropfour_protocol.rules import STANDARD

_RESULTS = ("win", "loss", "draw")
_NAMES = [f"{letter}{row + 1}" for letter in STANDARD.letters for row in range(STANDARD.rows)]


def is_heading(line: str) -> bool:
    """The cells' names, which would otherwise be read as moves."""
    return _fields(line)[: STANDARD.cells] == _NAMES


def read_row(line: str) -> Board | None:
    """The position in a row, or None if the line is no such row. The result is not read."""
    fields = _fields(line)
    cells, rest = fields[: STANDARD.cells], fields[STANDARD.cells :]
    if len(rest) == 1 and {*cells} <= {*"012"}:
        raise NotationError(
            "these 43 fields look like a row of the UCI table with digits for cells, which do not "
            "say who moved first; write x for the first player, o for the second and b for blank"
        )
    has_result = fields[-1] in _RESULTS
    marks = fields[:-1] if has_result else fields
    if len(marks) < 2 * STANDARD.columns or not {*marks} <= {*"xob"}:
        return None
    if not has_result and "b" not in marks:
        return None  # A full grid, with its top row first.
    if len(marks) != STANDARD.cells:
        raise NotationError(f"a row of the UCI table has 42 cells, and this has {len(marks)}")
    marks = [mark.replace("b", ".") for mark in marks]
    return read_grid([marks[row :: STANDARD.rows] for row in range(STANDARD.rows)][::-1], STANDARD)


def _fields(line: str) -> list[str]:
    return re.findall(r"""[^\s,;"']+""", line.lower()) or [""]
