"""Valuing positions. A position is its `indices`: where each reading finds its weight."""

import math

import numpy as np
from numpy.typing import NDArray

from dropfour_bots.engine.bitboard import (
    COLUMNS,
    STRIDE,
    column_cells,
    count_cells,
    playable_cells,
    threats,
)
from dropfour_bots.engine.kernel import inlined, kernel
from dropfour_bots.engine.ntuple.tuples import READINGS

Weights = NDArray[np.int32]
# For each weight, the sum of its errors and the sum of their sizes.
Errors = NDArray[np.float32]
Indices = NDArray[np.uint32]

# Weights are fixed-point, so that a sum is the same in any order: it can be vectorised, and a
# position is worth exactly as much as its mirror image.
ONE = 1 << 22
_BELOW_ANY_SUM = -(1 << 62)


@inlined
def side(all_discs: int) -> int:
    """1 when the first player is to move, and -1 when the second is."""
    return -1 if count_cells(all_discs) & 1 else 1


@inlined
def step_for(steps: Indices, all_discs: int, cell: int) -> Indices:
    """What the mover's disc in `cell`, a set of one, adds to the indices."""
    step: Indices = steps[count_cells(all_discs) & 1, count_cells(cell - 1)]
    return step


@inlined
def advance(indices: Indices, step: Indices, after: Indices) -> None:
    for reading in range(READINGS):
        after[reading] = indices[reading] + step[reading]


@inlined
def value(weights: Weights, indices: Indices) -> float:
    """From 1, a sure win for the first player, to -1."""
    total = 0
    for reading in range(READINGS):
        total += weights[indices[reading]]
    return math.tanh(total / ONE)


@kernel
def best_move(
    weights: Weights, steps: Indices, indices: Indices, all_discs: int, cells: int
) -> tuple[int, float]:
    """The mover's best of `cells`, the leftmost of equals, and the value after it."""
    sign, best, highest = side(all_discs), 0, _BELOW_ANY_SUM
    while cells:
        cell = cells & -cells
        cells ^= cell
        step, total = step_for(steps, all_discs, cell), 0
        for reading in range(READINGS):
            total += weights[np.uint32(indices[reading] + step[reading])]
        if sign * total > highest:
            best, highest = cell, sign * total
    return best, math.tanh(sign * highest / ONE)


@kernel
def best_column(
    weights: Weights, start: Indices, steps: Indices, mover_discs: int, all_discs: int
) -> int:
    """Win at once, or else move to the position of the best value."""
    playable = playable_cells(all_discs)
    wins = threats(mover_discs, all_discs) & playable
    if wins:
        cell = wins & -wins
    else:
        indices = indices_of(start, steps, mover_discs, all_discs)
        cell, _ = best_move(weights, steps, indices, all_discs, playable)
    return int(count_cells(cell - 1)) // STRIDE


@kernel
def column_values(
    weights: Weights, start: Indices, steps: Indices, mover_discs: int, all_discs: int
) -> NDArray[np.float64]:
    """The mover's value after each column. A full one has none."""
    indices, values = indices_of(start, steps, mover_discs, all_discs), np.zeros(COLUMNS)
    for column in range(COLUMNS):
        cell = playable_cells(all_discs) & column_cells(column)
        if cell:
            _, value = best_move(weights, steps, indices, all_discs, cell)
            values[column] = side(all_discs) * value
    return values


@kernel
def indices_of(start: Indices, steps: Indices, mover_discs: int, all_discs: int) -> Indices:
    indices = start.copy()
    second_discs = mover_discs if side(all_discs) < 0 else mover_discs ^ all_discs
    for bit in range(steps.shape[1]):
        if all_discs >> bit & 1:
            advance(indices, steps[second_discs >> bit & 1, bit], indices)
    return indices
