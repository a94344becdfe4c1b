"""Uniformly random games, many at once in the lanes of the processor's vector registers."""

import numpy as np
from numpy.typing import NDArray

from dropfour_bots.engine.dice import face, roll
from dropfour_bots.engine.kernel import kernel
from dropfour_bots.engine.words import as_words, load_words, store_words

from .bitboard import (
    ALL_CELLS,
    COLUMNS,
    FIRST_COLUMN,
    STRIDE,
    WORDS,
    has_line,
    playable_cells,
)

# A wide board has more columns, so each first move has fewer games to fill the lanes with.
LANES = 64 if WORDS == 1 else 16

# Where each of a lane's numbers lies in one flat array. With constant offsets, the compiler can
# see that they never overlap. A wide board's lanes have their first words, and then the next.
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
    first_discs, first_filled = as_words(mover_discs), as_words(all_discs)
    # Each lane has a fixed share. Stopping when enough games had ended would favour short ones.
    for lane in range(LANES):
        store_words(lanes, _MOVER_DISCS + lane, LANES, first_discs)
        store_words(lanes, _ALL_DISCS + lane, LANES, first_filled)
        lanes[_SIGN + lane] = 1
        lanes[_GAMES_LEFT + lane] = (games + lane) // LANES
    total, decided, any_left = 0, 0, games
    while any_left:
        any_left = 0
        # One move in each lane. Every `if` here picks between two values, so nothing branches.
        for lane in range(LANES):
            dice = roll(lanes[_DICE + lane])
            discs = load_words(lanes, _MOVER_DISCS + lane, LANES, first_discs)
            filled = load_words(lanes, _ALL_DISCS + lane, LANES, first_filled)
            sign, left = lanes[_SIGN + lane], lanes[_GAMES_LEFT + lane]

            # A full column gives no cell, and the same side draws again in the next round.
            cell = playable_cells(filled) & as_words(FIRST_COLUMN) << face(dice, COLUMNS) * STRIDE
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
            store_words(lanes, _MOVER_DISCS + lane, LANES, first_discs if is_over else discs)
            store_words(lanes, _ALL_DISCS + lane, LANES, first_filled if is_over else filled)
            lanes[_SIGN + lane] = 1 if is_over else sign
            lanes[_GAMES_LEFT + lane] = left
    return (decided + total) // 2, (decided - total) // 2
