"""Which move to try first. The weights change how long a search takes, never what it finds."""

from typing import NamedTuple

from dropfour_bots.engine.kernel import inlined
from dropfour_bots.engine.lanes import Lanes, count_each, lanes_of, where

from ..bitboard import ALL_CELLS, COLUMNS, playable_cells
from .moves import WIDTH, Moves
from .patterns import ACROSS, FALLING, LOWER_CELLS, RISING, UP, UPPER_CELLS, above, lines, with_two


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
_CENTRALITY = tuple(max(COLUMNS - 1 - lane, 0) // 2 for lane in range(WIDTH))


@inlined
def promise(moves: Moves, dangers: int, is_last: bool, must_win: bool) -> Lanes:
    """How likely each move is to settle the search. `dangers` are the opponent's threats."""
    weights = _TO_WIN if must_win else _TO_HOLD
    own_rows = UPPER_CELLS if is_last else LOWER_CELLS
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
    count: Lanes = count_each(lines(room, step) & with_two(discs, step))
    return count
