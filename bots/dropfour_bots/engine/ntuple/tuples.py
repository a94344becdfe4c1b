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

from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dropfour_protocol import Rules

TUPLE_CELLS = 8
# Every line is in as many tuples as brings them nearest to this number.
_USUAL_TUPLES = 138

Tuples = tuple[tuple[int, ...], ...]
Weights = NDArray[np.int32]
# For each weight, the sum of its errors and the sum of their sizes.
Errors = NDArray[np.float32]
Indices = NDArray[np.uint32]


class Layout(NamedTuple):
    """Each reading's index on the empty board, and `steps[seat, cell]` to add for a disc."""

    start: Indices
    steps: Indices
    size: int


def count_tuples(rules: Rules) -> int:
    return len(_backbones(rules))


def draw_tuples(rng: Random, rules: Rules) -> Tuples:
    """Each is a winning line, extended by a random walk."""
    return tuple(_extend(line, rng, rules) for line in _backbones(rules))


def are_tuples(tuples: Tuples, rules: Rules) -> bool:
    return len(tuples) == count_tuples(rules) and all(
        len(cells) == len(_cells(rules).intersection(cells)) == TUPLE_CELLS for cells in tuples
    )


@cache
def _cells(rules: Rules) -> frozenset[int]:
    places = product(range(rules.columns), range(rules.rows))
    return frozenset(column * rules.stride + row for column, row in places)


def _directions(rules: Rules) -> tuple[int, ...]:
    return 1, rules.stride, rules.stride - 1, rules.stride + 1


@cache
def _backbones(rules: Rules) -> Tuples:
    starts = product(sorted(_cells(rules)), _directions(rules))
    runs = (tuple(range(cell, cell + rules.connect * step, step)) for cell, step in starts)
    lines = tuple(filter(_cells(rules).issuperset, runs))
    return lines * max(1, round(_USUAL_TUPLES / len(lines)))


def _extend(line: tuple[int, ...], rng: Random, rules: Rules) -> tuple[int, ...]:
    cells, here = set(line), rng.choice(line)
    while len(cells) < TUPLE_CELLS:
        there = here + rng.choice(_directions(rules)) * rng.choice((-1, 1))
        if there in _cells(rules):
            cells.add(here := there)
    return tuple(sorted(cells))


def lay_out(tuples: Tuples, rules: Rules) -> Layout:
    """The first half of the weights is for the first player to move, the rest for the second."""
    start = np.zeros(len(tuples), np.int64)
    steps = np.zeros((2, rules.columns, rules.stride, len(tuples)), np.int64)
    half = 0
    for number, cells in enumerate(tuples):
        start[number], place = half, 1
        for column in range(rules.columns):
            rows = [cell % rules.stride for cell in cells if cell // rules.stride == column]
            digit_steps, digits = _column_digit(rows, rules.rows)
            steps[:, column, : rules.rows, number] = digit_steps * place
            place *= digits
        half += place
    steps[0] += half
    steps[1] -= half
    with_mirror = np.concatenate((steps, steps[:, ::-1]), axis=-1).reshape(2, -1, 2 * len(tuples))
    # Unsigned, so that kernels need not test for negative indices. A step back wraps around.
    return Layout(np.tile(start, 2).astype(np.uint32), with_mirror.astype(np.uint32), 2 * half)


def _column_digit(rows: list[int], height: int) -> tuple[NDArray[np.int64], int]:
    """What a disc adds to the digit, by seat and row, and how many values the digit takes."""
    steps = np.zeros((2, height), np.int64)
    filled = 0
    for row in range(height):
        if row in rows or row + 1 in rows:
            steps[:, row] = 1 << filled
        if row in rows:
            steps[1, row] += 1 << filled
            filled += 1
    return steps, int(steps[1].sum()) + 1
