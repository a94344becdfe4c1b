"""Depth-limited negamax with alpha-beta pruning. Scores are for the side to move."""

import numpy as np
from numba import int64
from numpy.typing import NDArray

from dropfour_bots.engine.deadline import now
from dropfour_bots.engine.kernel import inlined, recursive_kernel
from dropfour_protocol.rules import MOST_CELLS

from . import RULES
from .bitboard import (
    ALL_CELLS,
    CELLS_TYPE,
    CENTRE_FIRST,
    COLUMNS,
    CONNECT,
    LINES_CROSS,
    STRIDE,
    cells_in_rows,
    column_cells,
    count_cells,
    line_ends,
    playable_cells,
    threats,
)

# A win scores this less the discs on the final board, so sooner is better.
WIN = 10_000
# Above any evaluation, and below any win.
DECIDED = WIN - MOST_CELLS - 1

# The array that one search shares. From `_LINES` on, it has the best line of the latest search of
# each depth: columns from 1, as digits of `_COLUMN_BITS`, with the first move lowest.
NODES, DEADLINE, USES_EVALUATION, IS_LATE, _LINES = range(5)
_COLUMN_BITS = 5
_LINE_MASK = (1 << 11 * _COLUMN_BITS) - 1

# Never so few that the clock could stop a search of two plies.
_NODES_BETWEEN_CLOCK_READS = max(256, (COLUMNS + 1) ** 2)
# A threat counts as this many discs in open lines, and twice that on its owner's own rows. As the
# board fills, the first player is left the odd rows and the second the even ones.
_THREAT = 8
_ODD_ROWS = cells_in_rows(range(0, RULES.rows, 2))


def new_search(*, deadline: int, uses_evaluation: bool) -> NDArray[np.int64]:
    search = np.zeros(_LINES + MOST_CELLS + 1, np.int64)
    search[DEADLINE], search[USES_EVALUATION] = deadline, uses_evaluation
    return search


def best_line(search: NDArray[np.int64], depth: int) -> list[int]:
    """The start of the play behind the latest score of this depth, if that score was exact."""
    digits, line = int(search[_LINES + depth]), []
    while digits:
        digits, column = divmod(digits, 1 << _COLUMN_BITS)
        line.append(column - 1)
    return line


@inlined
def _discs_in_open_lines(discs: int, free: int, step: int) -> int:
    ends, count = line_ends(free, step), 0
    for place in range(CONNECT):
        count += count_cells(ends & discs << place * step)
    return count


@inlined
def _prospects(discs: int, all_discs: int, own_rows: int) -> int:
    free = ALL_CELLS ^ all_discs ^ discs
    score = _discs_in_open_lines(discs, free, 1)
    if LINES_CROSS:
        for step in range(STRIDE - 1, STRIDE + 2):
            score += _discs_in_open_lines(discs, free, step)
    cells = threats(discs, all_discs)
    weight: int = count_cells(cells) + count_cells(cells & own_rows)
    return score + _THREAT * weight


@inlined
def evaluate(mover_discs: int, all_discs: int) -> int:
    """A point for each disc in each line that its owner could still complete, plus threats."""
    rows = ~_ODD_ROWS if count_cells(all_discs) & 1 else _ODD_ROWS
    waiting_discs = mover_discs ^ all_discs
    return _prospects(mover_discs, all_discs, rows) - _prospects(waiting_discs, all_discs, ~rows)


@recursive_kernel(int64(int64[::1], CELLS_TYPE, CELLS_TYPE, int64, int64, int64))
def negamax(
    search: NDArray[np.int64], mover_discs: int, all_discs: int, depth: int, alpha: int, beta: int
) -> int:
    """The score `depth` plies on, of a board that nobody has won. Worthless once `IS_LATE`."""
    search[NODES] += 1
    if search[NODES] % _NODES_BETWEEN_CLOCK_READS == 0 and now() > search[DEADLINE]:
        search[IS_LATE] = True
    search[_LINES + depth] = 0
    if all_discs == ALL_CELLS or search[IS_LATE]:
        return 0
    if depth == 0:
        return evaluate(mover_discs, all_discs) if search[USES_EVALUATION] else 0

    moves = playable_cells(all_discs)
    win_now: int = WIN - count_cells(all_discs) - 1
    if moves & threats(mover_discs, all_discs):
        return win_now
    waiting_discs = mover_discs ^ all_discs
    if depth >= 2:
        # Moves that lose at once score the least there is, so they need no search.
        danger = threats(waiting_discs, all_discs)
        moves = (moves & danger or moves) & ~(danger >> 1)
        if not moves:
            return 1 - win_now

    best = -WIN
    for column in CENTRE_FIRST:
        cell = moves & column_cells(column)
        if cell:
            floor = max(alpha, best)
            score = -negamax(search, waiting_discs, all_discs | cell, depth - 1, -beta, -floor)
            best = max(best, score)
            if best >= beta:
                break
            if score > floor:
                rest = search[_LINES + depth - 1] & _LINE_MASK
                search[_LINES + depth] = rest << _COLUMN_BITS | column + 1
    return best
