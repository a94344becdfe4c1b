"""Making all of a position's moves at once, a column to a lane."""

from typing import NamedTuple

from dropfour_bots.engine.kernel import inlined
from dropfour_bots.engine.lanes import Lanes, lanes_of, where
from dropfour_bots.engine.wide import as_cells

from .. import RULES
from ..bitboard import CENTRE_FIRST, COLUMNS, STRIDE, playable_cells, threats

WIDTH = 8 if COLUMNS <= 8 else 16
LANE_NUMBERS = tuple(range(WIDTH))
_COLUMN_CELLS = [(1 << RULES.rows) - 1 << column * STRIDE for column in CENTRE_FIRST]
_LANE_CELLS = tuple(as_cells(cells, RULES) for cells in _COLUMN_CELLS + [0] * (WIDTH - COLUMNS))


class Position(NamedTuple):
    """A position in a search, with what is known of it on arrival."""

    mover: int
    filled: int
    ply: int
    last_cell: int  # Empty at the root.
    dangers: int  # The opponent's threats.


class Moves(NamedTuple):
    """The position after each move. A lane with no move has no `cell`, and means nothing."""

    cell: Lanes
    discs: Lanes  # Those of the player who made the move.
    all_discs: Lanes
    threats: Lanes
    replies: Lanes  # The opponent's moves that do not lose at once.


@inlined
def make_moves(mover_discs: int, all_discs: int, cells: int) -> Moves:
    cell = lanes_of(_LANE_CELLS) & cells
    discs, filled = mover_discs | cell, all_discs | cell
    made = threats(discs, filled)
    playable = playable_cells(filled)
    blocks = playable & made
    replies = where(blocks & blocks - 1, 0, where(blocks, blocks, playable)) & ~(made >> 1)
    return Moves(cell, discs, filled, made, replies)
