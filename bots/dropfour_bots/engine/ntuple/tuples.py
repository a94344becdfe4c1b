"""Which cells an n-tuple network looks at, and where each sight has its weight.

A cell is a bit's number, as in `dropfour_protocol.board`. It has four states: either side's,
playable or empty. Gravity rules out nine in ten of a tuple's 4^8 combinations, so a table holds
only the rest, which lets the weights stay in the processor's cache.

A tuple's index has one digit for each column that it touches. The digit counts through the stages
of that column as it fills, and within a stage through the owners of the cells, in binary:

    upper cell    .   .   _ _   x x o o        . empty   _ playable
    lower cell    .   _   x o   x o x o
    digit         0   1   2 3   4 5 6 7

So a disc always changes an index by the same step, whatever else is on the board.
"""

from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dropfour_bots.engine.bitboard import STRIDE
from dropfour_protocol.board import COLUMNS, ROWS

TUPLE_CELLS = 8
_LINE_STEPS = (1, STRIDE, STRIDE - 1, STRIDE + 1)
BOARD_CELLS = tuple(column * STRIDE + row for column in range(COLUMNS) for row in range(ROWS))
LINES = tuple(
    line
    for cell, step in product(BOARD_CELLS, _LINE_STEPS)
    if set(line := tuple(range(cell, cell + 4 * step, step))) <= set(BOARD_CELLS)
)
TUPLES = 2 * len(LINES)
# Each tuple reads the position, and then its mirror image.
READINGS = 2 * TUPLES

Tuples = tuple[tuple[int, ...], ...]


class Layout(NamedTuple):
    """Each reading's index on the empty board, and `steps[seat, cell]` to add for a disc."""

    start: NDArray[np.uint32]
    steps: NDArray[np.uint32]
    size: int


def draw_tuples(rng: Random) -> Tuples:
    """Every line of four, twice, each extended by a random walk."""
    return tuple(_extend(line, rng) for line in LINES * 2)


def are_tuples(tuples: Tuples) -> bool:
    return len(tuples) == TUPLES and all(
        len(cells) == len(set(cells).intersection(BOARD_CELLS)) == TUPLE_CELLS for cells in tuples
    )


def _extend(line: tuple[int, ...], rng: Random) -> tuple[int, ...]:
    cells, here = set(line), rng.choice(line)
    while len(cells) < TUPLE_CELLS:
        there = here + rng.choice(_LINE_STEPS) * rng.choice((-1, 1))
        if there in BOARD_CELLS:
            cells.add(here := there)
    return tuple(sorted(cells))


def lay_out(tuples: Tuples) -> Layout:
    """The first half of the weights is for the first player to move, the rest for the second."""
    start = np.zeros(TUPLES, np.int64)
    steps = np.zeros((2, COLUMNS, STRIDE, TUPLES), np.int64)
    half = 0
    for number, cells in enumerate(tuples):
        start[number], place = half, 1
        for column in range(COLUMNS):
            rows = [cell % STRIDE for cell in cells if cell // STRIDE == column]
            digit_steps, digits = _column_digit(rows)
            steps[:, column, :ROWS, number] = digit_steps * place
            place *= digits
        half += place
    steps[0] += half
    steps[1] -= half
    with_mirror = np.concatenate((steps, steps[:, ::-1]), axis=-1).reshape(2, -1, READINGS)
    # Unsigned, so that kernels need not test for negative indices. A step back wraps around.
    return Layout(np.tile(start, 2).astype(np.uint32), with_mirror.astype(np.uint32), 2 * half)


def _column_digit(rows: list[int]) -> tuple[NDArray[np.int64], int]:
    """What a disc adds to the digit, by seat and row, and how many values the digit takes."""
    steps = np.zeros((2, ROWS), np.int64)
    filled = 0
    for row in range(ROWS):
        if row in rows or row + 1 in rows:
            steps[:, row] = 1 << filled
        if row in rows:
            steps[1, row] += 1 << filled
            filled += 1
    return steps, int(steps[1].sum()) + 1
