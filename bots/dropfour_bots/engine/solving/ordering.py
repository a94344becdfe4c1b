"""Which move to try first. The weights change how long a search takes, never what it finds."""

from typing import NamedTuple

from dropfour_bots.engine.bitboard import ALL_CELLS, playable_cells
from dropfour_bots.engine.kernel import inlined
from dropfour_bots.engine.solving.lanes import Lanes, count_each, lanes_of, where
from dropfour_bots.engine.solving.moves import Moves
from dropfour_bots.engine.solving.patterns import (
    ACROSS,
    EVEN_ROWS,
    FALLING,
    ODD_ROWS,
    RISING,
    UP,
    above,
    fours,
)


class _Weights(NamedTuple):
    threat: int
    lasting_threat: int  # It cannot be blocked at once, and no danger lies beneath it.
    threat_on_own_row: int
    forcing: int
    reply: int
    two: int
    opponents_two: int
    centre: int
    nearing_danger: int  # The column's next cell would be the one under a danger.


# Fitted, by simultaneous perturbation, to the nodes needed for positions from random games.
_TO_WIN = _Weights(18, 40, 13, -10, -15, 10, -6, 5, -35)
_TO_HOLD = _Weights(16, 24, 17, 19, -6, 6, -3, 12, -7)
_CENTRALITY = (3, 2, 2, 1, 1, 0, 0, 0)


@inlined
def promise(moves: Moves, dangers: int, moved_first: bool, must_win: bool) -> Lanes:
    """How likely each move is to settle the search. `dangers` are the opponent's threats."""
    weights = _TO_WIN if must_win else _TO_HOLD
    own_rows = ODD_ROWS if moved_first else EVEN_ROWS
    playable = playable_cells(moves.all_discs)
    lasting = moves.threats & ~(playable | above(dangers))
    opponents = moves.all_discs ^ moves.discs
    room = ALL_CELLS & ~(opponents | above(dangers & ~own_rows))
    twos = _twos(moves.discs, room, UP) + _twos(moves.discs, room, ACROSS)
    twos += _twos(moves.discs, room, RISING) + _twos(moves.discs, room, FALLING)
    total: Lanes = (
        weights.threat * count_each(moves.threats)
        + weights.lasting_threat * count_each(lasting)
        + weights.threat_on_own_row * count_each(lasting & own_rows)
        + where(moves.threats & playable, weights.forcing, 0)
        + weights.reply * count_each(moves.replies)
        + weights.two * twos
        + weights.opponents_two * _twos(opponents, ALL_CELLS ^ moves.discs, ACROSS)
        + weights.centre * lanes_of(_CENTRALITY)
        + where(moves.cell << 2 & dangers, weights.nearing_danger, 0)
    )
    return total


@inlined
def _twos(discs: Lanes, room: Lanes, step: int) -> Lanes:
    """How many lines within `room` hold at least two of `discs`."""
    both, either = discs & discs >> step, discs | discs >> step
    starts = both | both >> 2 * step | either & either >> 2 * step
    count: Lanes = count_each(fours(room, step) & starts)
    return count
