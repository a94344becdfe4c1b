"""Many games at once, one step each, for a learner that sees them as arrays.

Each function takes the same arrays, with a row for each game:

    discs   the mover's discs and then all the discs, WORDS words each
    planes  for each cell, top row first, two bytes read as one number: MINE, THEIRS or 0
    masks   1 for each column with room
    dice    the state of the game's random numbers
"""

import sys

import numpy as np
from numpy.typing import NDArray

from dropfour_bots.engine.dice import face, roll
from dropfour_bots.engine.kernel import inlined, kernel
from dropfour_bots.engine.wide import load, store

from .bitboard import (
    ALL_CELLS,
    CELLS,
    COLUMNS,
    STRIDE,
    WORDS,
    column_cells,
    count_cells,
    has_line,
    playable_cells,
    threats,
)
from .tactics import random_cell

NOBODY, RANDOM, DUMB = range(3)
EITHER_SEAT = 2
MINE, THEIRS = (1, 256) if sys.byteorder == "little" else (256, 1)
ROWS = STRIDE - 1

Words = NDArray[np.int64]
Planes = NDArray[np.uint16]
Masks = NDArray[np.int8]
Flags = NDArray[np.bool_]


@inlined
def _place(cell: int) -> tuple[int, int]:
    """A cell's row from the top, and its column."""
    bit = count_cells(cell - 1)
    return ROWS - 1 - bit % STRIDE, bit // STRIDE


@inlined
def _reply(opponent: int, own_discs: int, all_discs: int, dice: int) -> int:
    cells = playable_cells(all_discs)
    if opponent == DUMB:
        wins = cells & threats(own_discs, all_discs)
        blocks = cells & threats(own_discs ^ all_discs, all_discs)
        cells = wins if wins else blocks if blocks else cells
    return random_cell(cells, dice)


@kernel
def restart(
    discs: Words, planes: Planes, masks: Masks, dice: Words, which: Flags, opponent: int, seat: int
) -> None:
    """Where the learner sits second, the opponent has made its first move."""
    for game in range(len(which)):
        if not which[game]:
            continue
        for index in range(CELLS):
            planes[game, index] = 0
        for column in range(COLUMNS):
            masks[game, column] = 1
        all_discs = nothing = ALL_CELLS ^ ALL_CELLS
        dice[game] = roll(dice[game])
        if opponent != NOBODY and (face(dice[game], 2) if seat == EITHER_SEAT else seat):
            dice[game] = roll(dice[game])
            all_discs = _reply(opponent, nothing, nothing, dice[game])
            row, column = _place(all_discs)
            planes[game, row * COLUMNS + column] = THEIRS
        store(discs, 2 * game * WORDS, nothing)
        store(discs, (2 * game + 1) * WORDS, all_discs)


@kernel
def step(
    discs: Words,
    planes: Planes,
    masks: Masks,
    dice: Words,
    actions: Words,
    resting: Flags,
    opponent: int,
    rewards: NDArray[np.float32],
    ended: Flags,
) -> None:
    """Play each action and any reply. A full column, or none of the board's, loses.

    `rewards` and `ended` come in as zeros, and stay so for the games that are `resting`.
    """
    for game in range(len(actions)):
        if resting[game]:
            continue
        column = actions[game]
        if not (0 <= column < COLUMNS and masks[game, column]):
            rewards[game], ended[game] = -1, True
            continue
        own_discs = load(discs, 2 * game * WORDS, ALL_CELLS)
        all_discs = load(discs, (2 * game + 1) * WORDS, ALL_CELLS)
        cell = playable_cells(all_discs) & column_cells(column)
        for ply in range(1 if opponent == NOBODY else 2):
            if ply:
                dice[game] = roll(dice[game])
                cell = _reply(opponent, own_discs, all_discs, dice[game])
            row, column = _place(cell)
            planes[game, row * COLUMNS + column] = THEIRS if ply else MINE
            masks[game, column] = row > 0
            has_won = has_line(own_discs | cell)
            own_discs, all_discs = own_discs ^ all_discs, all_discs | cell
            if has_won or all_discs == ALL_CELLS:
                rewards[game], ended[game] = has_won * (1 - 2 * ply), True
                break
        store(discs, 2 * game * WORDS, own_discs)
        store(discs, (2 * game + 1) * WORDS, all_discs)
    if opponent == NOBODY:
        _change_sides(planes.ravel())


@inlined
def _change_sides(cells: Planes) -> None:
    for index in range(len(cells)):
        cells[index] = cells[index] << 8 | cells[index] >> 8
