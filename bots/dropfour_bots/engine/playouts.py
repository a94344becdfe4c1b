"""Uniformly random games, many at once in the lanes of the processor's vector registers."""

import numpy as np
from numpy.typing import NDArray

from dropfour_bots.engine.dice import face, roll
from dropfour_bots.engine.kernel import kernel
from dropfour_bots.engine.wide import load, store

from .bitboard import (
    ALL_CELLS,
    COLUMNS,
    WORDS,
    column_cells,
    has_line,
    playable_cells,
)

# Vector registers hold no wide integers, and there a few lanes are enough to keep the units busy.
LANES = 64 if WORDS == 1 else 2

# Where each of a lane's numbers lies in one flat array. With constant offsets, the compiler can
# see that they never overlap.
_DICE, _MOVER_DISCS, _ALL_DISCS, _SIGN, _GAMES_LEFT, _LENGTH = (
    field * LANES * WORDS for field in range(6)
)


def new_lanes(rng: np.random.Generator) -> NDArray[np.int64]:
    """Working space for `play_out`, with dice for each lane."""
    return rng.integers(1, 1 << 63, _LENGTH)


@kernel
def play_out(
    lanes: NDArray[np.int64], mover_discs: int, all_discs: int, games: int
) -> tuple[int, int]:
    """The wins and losses of the side to move, in `games` games from an unfinished board."""
    # Each lane has a fixed share. Stopping when enough games had ended would favour short ones.
    for lane in range(LANES):
        store(lanes, _MOVER_DISCS + lane * WORDS, mover_discs)
        store(lanes, _ALL_DISCS + lane * WORDS, all_discs)
        lanes[_SIGN + lane] = 1
        lanes[_GAMES_LEFT + lane] = (games + lane) // LANES
    total, decided, any_left = 0, 0, games
    while any_left:
        any_left = 0
        # One move in each lane. Every `if` here picks between two values, so nothing branches.
        for lane in range(LANES):
            dice = roll(lanes[_DICE + lane])
            discs = load(lanes, _MOVER_DISCS + lane * WORDS, mover_discs)
            filled = load(lanes, _ALL_DISCS + lane * WORDS, all_discs)
            sign, left = lanes[_SIGN + lane], lanes[_GAMES_LEFT + lane]

            # A full column gives no cell, and the same side draws again in the next round.
            cell = playable_cells(filled) & column_cells(face(dice, COLUMNS))
            discs |= cell
            filled |= cell
            is_won = has_line(discs) & (left > 0)
            is_over = is_won | (filled == ALL_CELLS) & (left > 0)
            total += sign if is_won else 0
            decided += is_won
            left -= is_over
            any_left |= left

            discs = discs ^ filled if cell else discs
            sign = -sign if cell else sign
            lanes[_DICE + lane] = dice
            store(lanes, _MOVER_DISCS + lane * WORDS, mover_discs if is_over else discs)
            store(lanes, _ALL_DISCS + lane * WORDS, all_discs if is_over else filled)
            lanes[_SIGN + lane] = 1 if is_over else sign
            lanes[_GAMES_LEFT + lane] = left
    return (decided + total) // 2, (decided - total) // 2
