"""Sets of cells that the solver reasons with.

Rows count from the top, since that is what decides who gets them: a player who answers every disc
on top of it takes the top row, and every second row below it. These are the *upper* cells of the
pairs in a column, and the rest are the *lower* ones. With six rows, they are the even and odd rows.
"""

from dropfour_bots.engine.kernel import inlined
from dropfour_bots.engine.lanes import Lanes
from dropfour_bots.engine.wide import as_cells

from .. import RULES
from ..bitboard import (
    ALL_CELLS,
    BOTTOM_ROW,
    CELLS,
    CONNECT,
    LINES_CROSS,
    STRIDE,
    cells_in_rows,
    line_ends,
)

ROWS = RULES.rows
NO_CELLS: int = as_cells(0, RULES)
UPPER_CELLS: int = cells_in_rows(range(ROWS - 1, -1, -2))
LOWER_CELLS: int = cells_in_rows(range(ROWS - 2, -1, -2))
SPARE_ROW: int = cells_in_rows(range(ROWS, STRIDE))
# The steps between neighbours in a line.
UP, ACROSS, RISING, FALLING = 1, STRIDE, STRIDE + 1, STRIDE - 1


@inlined
def win_at(ply: int) -> int:
    """The score of making a line with the game's disc number `ply`."""
    return (CELLS + 2 - ply) >> 1


@inlined
def plies_to_horizon(ply: int, target: int) -> int:
    """How much further a search for `target` can go."""
    return CELLS + 2 - 2 * max(target, 1 - target) - ply


@inlined
def moves_last(ply: int) -> bool:
    """Whether the player to move after `ply` discs would also drop the last disc of a draw."""
    return (CELLS - ply) & 1 == 1


@inlined
def lines(cells: Lanes, step: int) -> Lanes:
    """The last cell of each line that lies within `cells`."""
    return line_ends(cells, step) if LINES_CROSS or step == UP else cells ^ cells


@inlined
def twos(discs: Lanes, room: int, step: int) -> Lanes:
    """The last cell of each line within `room` that holds at least two of `discs`."""
    one, two = discs, discs ^ discs
    for distance in range(1, CONNECT if LINES_CROSS or step == UP else 1):
        two |= one & discs << distance * step
        one |= discs << distance * step
    return two & lines(room, step)


@inlined
def above(cells: Lanes) -> Lanes:
    """Every cell with one of `cells` somewhere beneath it."""
    stops = cells | SPARE_ROW
    return ALL_CELLS & ~(stops ^ stops - BOTTOM_ROW)
