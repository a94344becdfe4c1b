"""Which move to try first. The weights change how long a search takes, never what it finds."""

from typing import NamedTuple

from dropfour_bots.engine.kernel import inlined
from dropfour_bots.engine.lanes import Lanes, count_each, lanes_of, where

from ..bitboard import ALL_CELLS, COLUMNS, playable_cells, threats
from . import history
from .moves import WIDTH, Moves, Position
from .patterns import (
    ACROSS,
    FALLING,
    LOWER_CELLS,
    RISING,
    UP,
    UPPER_CELLS,
    above,
    lines,
    moves_last,
    plies_to_horizon,
    twos,
)
from .table import NO_BOUND


class _Weights(NamedTuple):
    forcing: int
    reply: int
    centre: int
    on_last_disc: int
    under_own_threat: int
    good_lately: int
    good_answer_lately: int
    fell_short: int  # The table says that the move did not reach some higher score.
    threat: int
    lasting_threat: int  # It cannot be blocked at once, and no danger lies beneath it.
    threat_on_own_row: int
    two: int
    opponents_line: int


# Fitted, by an evolution strategy, to the nodes needed for positions from random games.
_TO_WIN = _Weights(-52, -31, 9, 14, -62, 51, 51, -10, 9, 72, 4, 24, 0)
_TO_HOLD = _Weights(39, -29, 24, 20, -84, 29, 32, -66, 18, 75, 49, 28, -10)
_CENTRALITY = tuple(max(COLUMNS - 1 - lane, 0) // 2 for lane in range(WIDTH))
# This near the horizon, the game ends before the shape of the position can matter.
_TACTICAL_PLIES = 9


@inlined
def promise(memory: int, position: Position, moves: Moves, upper: Lanes, target: int) -> Lanes:
    """How likely each move is to reach `target`. `memory` is the history's address."""
    weights = _TO_WIN if target > 0 else _TO_HOLD
    good, good_answers = history.recall(memory, position.ply, position.last_cell)
    total: Lanes = (
        where(moves.threats & playable_cells(moves.all_discs), weights.forcing, 0)
        + weights.reply * count_each(moves.replies)
        + weights.centre * lanes_of(_CENTRALITY)
        + where(moves.cell & position.last_cell << 1, weights.on_last_disc, 0)
        + where(
            moves.cell & threats(position.mover, position.filled) >> 1, weights.under_own_threat, 0
        )
        + where(moves.cell & good, weights.good_lately, 0)
        + where(moves.cell & good_answers, weights.good_answer_lately, 0)
    )
    if plies_to_horizon(position.ply, target) > _TACTICAL_PLIES:
        total += where(upper < -NO_BOUND, weights.fell_short, 0) + _shape(position, moves, weights)
    return total


@inlined
def _shape(position: Position, moves: Moves, weights: _Weights) -> Lanes:
    """What each move's threats and open lines are worth."""
    own_rows = UPPER_CELLS if moves_last(position.ply) else LOWER_CELLS
    lasting = moves.threats & ~(playable_cells(moves.all_discs) | above(position.dangers))
    opponent = position.mover ^ position.filled
    room = ALL_CELLS & ~(opponent | above(position.dangers & ~own_rows))
    # Counting is slow, and lines of the two slopes seldom end in the same cell.
    sloping = twos(moves.discs, room, RISING) | twos(moves.discs, room, FALLING)
    open_twos = count_each(sloping) + count_each(twos(moves.discs, room, UP))
    open_twos += count_each(twos(moves.discs, room, ACROSS))
    total: Lanes = (
        weights.threat * count_each(moves.threats)
        + weights.lasting_threat * count_each(lasting)
        + weights.threat_on_own_row * count_each(lasting & own_rows)
        + weights.two * open_twos
    )
    if weights.opponents_line:
        left = ALL_CELLS ^ moves.discs
        sloping = lines(left, RISING) | lines(left, FALLING)
        total += weights.opponents_line * (count_each(sloping) + count_each(lines(left, ACROSS)))
    return total
