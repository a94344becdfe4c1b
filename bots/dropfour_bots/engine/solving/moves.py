"""Making all of a position's moves at once, a column to a lane."""

from typing import NamedTuple

from dropfour_bots.engine.bitboard import (
    CENTRE_FIRST,
    FIRST_COLUMN,
    STRIDE,
    playable_cells,
    threats,
)
from dropfour_bots.engine.kernel import inlined
from dropfour_bots.engine.solving.lanes import Lanes, highest, lanes_of, where

NO_BOUND = -32
_LANE_CELLS = (*(FIRST_COLUMN << column * STRIDE for column in CENTRE_FIRST), 0)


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


@inlined
def of_only(moves: Moves, cells: Lanes) -> int:
    """The lane of `cells` that belongs to the only move."""
    return int(highest(where(moves.cell, cells, 0)))
