"""The parity bound: what a player is sure of just by answering every disc on top of it.

The second player takes the even rows that way. A column with an odd number of empty cells has one
cell too many, its lowest; there are an even number of those, and they answer one another. The
first player can do the same only with a threat on an odd row, by taking the odd rows of its column.
"""

from dropfour_bots.engine.bitboard import ALL_CELLS, playable_cells
from dropfour_bots.engine.kernel import inlined
from dropfour_bots.engine.solving.lanes import Lanes, count_each, where
from dropfour_bots.engine.solving.moves import NO_BOUND, Moves
from dropfour_bots.engine.solving.patterns import (
    ACROSS,
    EVEN_ROWS,
    FALLING,
    ODD_ROWS,
    RISING,
    SPARE_ROW,
    UP,
    above,
    fours,
    win_at,
)
from dropfour_protocol.board import CELLS, ROWS


@inlined
def parity_bound(moves: Moves, moved_first: bool) -> Lanes:
    """A score that each move is sure to reach, or NO_BOUND."""
    waiting = ALL_CELLS ^ moves.all_discs ^ playable_cells(moves.all_discs)
    odd_threats = moves.threats & waiting & (ODD_ROWS if moved_first else 0)
    claimed = waiting & (EVEN_ROWS ^ _column_of_lowest(odd_threats))
    ours = moves.discs | claimed
    # The game ends before anyone plays above a threat that is ours to take.
    unreached = above(moves.threats & claimed)
    theirs = ALL_CELLS & ~(ours | unreached)
    our_lines = fours(ours, ACROSS) | fours(ours, RISING) | fours(ours, FALLING)
    their_lines = (
        fours(theirs, UP)
        | _not_undercut(theirs, ours, ACROSS)
        | _not_undercut(theirs, ours, RISING)
        | _not_undercut(theirs, ours, FALLING)
    )
    holds = (moves.cell != 0) & (their_lines == 0) & (count_each(odd_threats) >= int(moved_first))
    score = where(our_lines, win_at(CELLS - count_each(unreached)), 0)
    bound: Lanes = where(holds, score, NO_BOUND)
    return bound


@inlined
def _column_of_lowest(cells: Lanes) -> Lanes:
    """The whole column of the lowest bit of `cells`; nothing, if there is none."""
    top = SPARE_ROW & ~(SPARE_ROW - (cells & -cells))
    return top - (top >> ROWS)


@inlined
def _not_undercut(theirs: Lanes, ours: Lanes, step: int) -> Lanes:
    """A line that lies right on top of one of ours would be finished too late."""
    return fours(theirs, step) & ~(fours(ours, step) << UP)
