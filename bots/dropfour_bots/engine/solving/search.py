"""Null-window alpha-beta to the end of the game."""

from numba import int64

from dropfour_bots.engine.bitboard import (
    CENTRE_FIRST,
    column_cells,
    count_cells,
    playable_cells,
    threats,
)
from dropfour_bots.engine.kernel import inlined, recursive_kernel
from dropfour_bots.engine.solving.book import BOOK_PLY, NOT_IN_BOOK, book_score
from dropfour_bots.engine.solving.machine import clock_ns, words_at
from dropfour_bots.engine.solving.workspace import (
    BOOK,
    DEADLINE,
    NEXT_CHECK,
    NODE_LIMIT,
    NODES,
    SLOTS,
    TABLE,
)
from dropfour_protocol.board import CELLS

UNFINISHED = 100
BEST_SCORE = CELLS // 2


@inlined
def _win_at(ply: int) -> int:
    return (CELLS + 2 - ply) >> 1


@recursive_kernel(int64(int64, int64, int64, int64))
def _search(workspace: int, mover: int, filled: int, target: int) -> int:
    state = words_at(workspace)
    state[NODES] += 1
    if state[NODES] >= state[NEXT_CHECK]:
        if state[NODES] >= state[NODE_LIMIT] or clock_ns() >= state[DEADLINE]:
            return UNFINISHED
        state[NEXT_CHECK] = state[NODES] + 256
    ply = count_cells(filled)
    if ply == CELLS:
        return 0
    dangers = threats(mover ^ filled, filled)
    moves = playable_cells(filled)
    if moves & dangers:
        moves &= dangers
        if moves & moves - 1:
            moves = 0
    moves &= ~(dangers >> 1)
    if not moves:
        return -_win_at(ply + 2)
    if ply == BOOK_PLY and state[BOOK]:
        known = book_score(state[BOOK], mover, filled)
        if known != NOT_IN_BOOK:
            return known
    lower, upper = -max(_win_at(ply + 4), 0), _win_at(ply + 3)
    key = mover + filled
    entry = words_at(state[TABLE] + 8 * (key % (state[SLOTS] - 1)))
    if entry[0] >> 12 == key + 1:
        lower, upper = (entry[0] >> 6 & 63) - 32, (entry[0] & 63) - 32
    if lower >= target:
        return lower
    if upper < target:
        return upper
    best = -BEST_SCORE
    while moves and best < target:
        move, most = 0, -1
        for column in CENTRE_FIRST:
            cell = moves & column_cells(column)
            if cell and count_cells(threats(mover | cell, filled | cell)) > most:
                move, most = cell, count_cells(threats(mover | cell, filled | cell))
        moves ^= move
        reply = _search(workspace, mover ^ filled, filled | move, 1 - target)
        if reply == UNFINISHED:
            return UNFINISHED
        best = max(best, -reply)
    lower, upper = (best, upper) if best >= target else (lower, best)
    entry[0] = (key + 1) << 12 | (lower + 32) << 6 | upper + 32
    return best


@recursive_kernel(int64(int64, int64, int64, int64, int64, int64, int64))
def solve(
    workspace: int, mover: int, filled: int, low: int, high: int, nodes: int, deadline: int
) -> int:
    """The score, held between `low` and `high`; or UNFINISHED, if a limit comes first."""
    state = words_at(workspace)
    state[NODE_LIMIT], state[DEADLINE], state[NEXT_CHECK] = state[NODES] + nodes, deadline, 0
    if threats(mover, filled) & playable_cells(filled):
        return max(low, min(high, _win_at(count_cells(filled) + 1)))
    while low < high:
        target = (low + high + 1) >> 1
        target = min(target, low // 2 + 1) if target <= 0 else max(target, high // 2)
        bound = _search(workspace, mover, filled, target)
        if bound == UNFINISHED:
            return UNFINISHED
        low, high = (min(bound, high), high) if bound >= target else (low, max(bound, low))
    return low
