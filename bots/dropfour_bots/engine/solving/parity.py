"""The parity bound: what a player is sure of just by answering every disc on top of it.

The player who moves last takes the upper cells that way. A column with an odd number of empty cells
has one cell too many, its lowest; there are an even number of those, and they answer one another.
The other player can do the same only with a threat on a lower cell, by taking the lower cells of
its column. Without one, that player claims no cell, but can still block every upright line.
"""

from dropfour_bots.engine.kernel import inlined
from dropfour_bots.engine.lanes import Lanes, any_lane, count_each, where

from ..bitboard import ALL_CELLS, CELLS, playable_cells
from .moves import Moves
from .patterns import (
    ACROSS,
    FALLING,
    LOWER_CELLS,
    RISING,
    ROWS,
    SPARE_ROW,
    UP,
    UPPER_CELLS,
    above,
    lines,
    win_at,
)
from .table import NO_BOUND


@inlined
def parity_bound(moves: Moves, is_last: bool) -> Lanes:
    """A score that each move is sure to reach, or NO_BOUND. No move may lose at once."""
    waiting = ALL_CELLS ^ moves.all_discs ^ playable_cells(moves.all_discs)
    lower_threats = moves.threats & waiting & (0 if is_last else LOWER_CELLS)
    follows = (lower_threats | (1 if is_last else 0)) != 0
    claimed = where(follows, waiting & (UPPER_CELLS ^ _column_of_lowest(lower_threats)), 0)
    ours = moves.discs | claimed
    # The game ends before anyone plays above a threat that is ours to take.
    unreached = above(moves.threats & claimed)
    theirs = ALL_CELLS & ~(ours | unreached)
    our_lines = lines(ours, ACROSS) | lines(ours, RISING) | lines(ours, FALLING)
    their_lines = (
        where(follows, lines(theirs, UP), 0)
        | _not_undercut(theirs, ours, ACROSS)
        | _not_undercut(theirs, ours, RISING)
        | _not_undercut(theirs, ours, FALLING)
    )
    holds = (moves.cell != 0) & (their_lines == 0)
    bound: Lanes = where(holds, 0, NO_BOUND)
    if any_lane(holds):
        bound = where(holds & (our_lines != 0), win_at(CELLS - count_each(unreached)), bound)
    return bound


@inlined
def _column_of_lowest(cells: Lanes) -> Lanes:
    """The whole column of the lowest bit of `cells`; nothing, if there is none."""
    top = SPARE_ROW & ~(SPARE_ROW - (cells & ~(cells - 1)))
    return top - (top >> ROWS)


@inlined
def _not_undercut(theirs: Lanes, ours: Lanes, step: int) -> Lanes:
    """A line that lies right on top of one of ours would be finished too late."""
    return lines(theirs, step) & ~(lines(ours, step) << UP)
