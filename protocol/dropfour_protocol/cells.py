"""A board from the cells that a program holds it in, for `Board.from_grid`."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from dropfour_protocol.board import Board, Seat
from dropfour_protocol.move_order import board_with, refuse_floating
from dropfour_protocol.notation import NotationError
from dropfour_protocol.rules import Rules

# Each way to write cells: what is empty, the first player's disc, and the second's.
_SEATS = ((None,), 0, 1)
_MARKS = ((0,), 1, 2)
_LETTERS = ((None, "", " ", ".", "-", "_"), "x", "o")
# These are often relative to a player, so either disc may be the first player's.
_SIGNS = ((0,), 1, -1)
_PLANES = (((0, 0),), (1, 0), (0, 1))

_Style = tuple[tuple[Any, ...], Any, Any]


def board_from_cells(grid: Iterable[Any], rules: Rules) -> Board:
    cells = _cells(_plain(grid), rules)
    style = _style(cells)
    blanks, first, second = style
    columns = [cells[n :: rules.columns][::-1] for n in range(rules.columns)]
    refuse_floating([[cell not in blanks for cell in column] for column in columns])

    def begun_by(mark: Any) -> Board:
        stacks = [[Seat(c != mark) for c in column if c not in blanks] for column in columns]
        return board_with(stacks, rules)

    if style in (_SIGNS, _PLANES):
        with suppress(NotationError):
            return begun_by(first)
        with suppress(NotationError):
            return begun_by(second)
    return begun_by(first)


def _plain(value: Any) -> Any:
    """Arrays and lists, at any depth, as tuples."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str):
        return value.lower()
    return tuple(map(_plain, value)) if isinstance(value, Sequence) else value


def _cells(grid: Any, rules: Rules) -> list[Any]:
    if not isinstance(grid, tuple | str):
        raise NotationError(f"a grid is rows of cells, and not a {type(grid).__name__}")
    if len(grid) == rules.cells:
        return list(grid)
    widths = {len(row) if isinstance(row, tuple | str) else 1 for row in grid}
    if len(grid) != rules.rows or widths != {rules.columns}:
        size = " or ".join(map(str, sorted(widths or {0})))
        raise NotationError(
            f"a grid has {rules.rows} rows of {rules.columns} cells, and this has {len(grid)} of "
            f"{size}; for another board, give its rules"
        )
    return [cell for row in grid for cell in row]


def _style(cells: list[Any]) -> _Style:
    # A full board has no None to show that its 0 is a seat, but it has as many of them as of 1.
    is_full = cells.count(0) - cells.count(1) in (0, 1)
    seats = [_SEATS] if None in cells or is_full else []
    styles: list[_Style] = [*seats, _MARKS, _SIGNS, _LETTERS, _PLANES]
    for blanks, first, second in styles:
        if all(cell in (*blanks, first, second) for cell in cells):
            return blanks, first, second
    found = ", ".join(list(dict.fromkeys(map(repr, cells)))[:5])
    raise NotationError(
        f"this grid has the cells {found[:80]}; for empty, first and second, "
        "write None, 0, 1 or 0, 1, 2 or 0, 1, -1 or '.', 'X', 'O'"
    )
