"""Null-window alpha-beta to the end of the game, on all of a position's moves at once."""

from numba import boolean, int64, types

from dropfour_bots.engine.kernel import inlined, recursive_kernel
from dropfour_bots.engine.lanes import Lanes, any_lane, highest, lane, lanes_of, union, where
from dropfour_bots.engine.solving.book import BOOK_PLY, NOT_IN_BOOK, book_score
from dropfour_bots.engine.solving.budget import NODES, spend_node
from dropfour_bots.engine.solving.memory import on_stack, words_at

from .. import RULES
from ..bitboard import CELLS, CELLS_TYPE, COLUMNS, count_cells, playable_cells, threats
from ..tactics import safe_cells
from . import history, table
from .moves import LANE_NUMBERS, WIDTH, Moves, Position, make_moves
from .ordering import promise
from .parity import parity_bound
from .patterns import NO_CELLS, moves_last, plies_to_horizon, win_at
from .table import NO_BOUND
from .workspace import BOOK, HISTORY, LARGE_TIER, LARGE_TIER_SLOTS, SMALL_TIER, TOTAL_NODES

UNSOLVED = 1000
TRIED = -(1 << 30)
SOLVE_SIGNATURE = types.UniTuple(int64, 2)(
    int64, CELLS_TYPE, CELLS_TYPE, int64, int64, boolean, int64, int64, int64
)
# The parity bound seldom repays its cost nearer the horizon than this, or for a quicker win.
_PARITY_PLIES, _PARITY_SCORE = 6, 3
# Nearer the horizon than this, almost any move holds, which teaches nothing.
_HISTORY_PLIES = 4
# Of the scores still possible, this many at each end are tried first, a few at a time.
_QUICK_SCORES = 8
_QUICK_STEP = 3 if COLUMNS <= 8 else 1
# A win with no higher score than this comes in the last moves of the game.
_SLOW_SCORE = 7


@inlined
def _no_book(book: int, mover: int, filled: int) -> int:
    return NOT_IN_BOOK


_from_book = book_score if RULES.is_standard else _no_book


@inlined
def _entries_of(workspace: int, moves: Moves, horizon: int) -> tuple[Lanes, Lanes]:
    """The moves' addresses in the table, and their keys."""
    keys = moves.discs + moves.all_discs
    if horizon <= table.SMALL_TIER_PLIES:
        return table.addresses_of(keys, workspace + 8 * SMALL_TIER, table.SMALL_TIER_SLOTS), keys
    facts, keys = words_at(workspace), table.either_way(keys)
    addresses = table.addresses_of(keys, facts[LARGE_TIER], facts[LARGE_TIER_SLOTS])
    table.prefetch_each(addresses)
    return addresses, keys


@recursive_kernel(int64(int64, int64, *[CELLS_TYPE] * 5, int64), inner=True)
def search(
    workspace: int,
    budget: int,
    mover: int,
    filled: int,
    last_cell: int,
    dangers: int,
    safe: int,
    target: int,
) -> int:
    """A lower bound on the score that reaches `target`, or an upper bound that falls short of it.

    The mover cannot win at once, and has `safe` moves against the opponent's threats, `dangers`.
    """
    if not spend_node(budget):
        return UNSOLVED
    ply, opponent = count_cells(filled), mover ^ filled
    if ply >= CELLS - 2:
        return 0
    if ply == BOOK_PLY and words_at(workspace)[BOOK]:
        known = _from_book(words_at(workspace)[BOOK], mover, filled)
        if known != NOT_IN_BOOK:
            return known

    # Mate distance pruning: nobody wins sooner than can be seen from here.
    if -win_at(ply + 4) >= target:
        return -win_at(ply + 4)

    # A forced move needs no lanes, no ordering, and no place in the table.
    if safe & safe - 1 == 0:
        after = filled | safe
        made = threats(mover | safe, after)
        replies = safe_cells(after, made)
        if not replies:
            return win_at(ply + 3)
        if win_at(ply + 5) < target:
            return win_at(ply + 5)
        reply = search(workspace, budget, opponent, after, safe, made, replies, 1 - target)
        return UNSOLVED if reply == UNSOLVED else -reply

    moves = make_moves(mover, filled, safe)
    if any_lane(moves.cell & (moves.replies == 0)):
        return win_at(ply + 3)
    if win_at(ply + 5) < target:
        return win_at(ply + 5)

    # The parity bound, worked out while the table's entries are on their way from memory.
    horizon = plies_to_horizon(ply, target)
    addresses, keys = _entries_of(workspace, moves, horizon)
    if horizon > _PARITY_PLIES and target <= _PARITY_SCORE:
        sure = parity_bound(moves, moves_last(ply))
        if any_lane(sure >= target):
            return highest(sure)

    # Enhanced transposition cut-off: every move is looked up before any is searched.
    lower, upper = table.recall(addresses, keys)
    if any_lane(moves.cell & (lower >= target)):
        return highest(where(moves.cell, lower, NO_BOUND))
    best: int = highest(where(moves.cell & (upper < target), upper, NO_BOUND))

    # The moves still in doubt, by promise. The low bits of a rank say whose it is.
    in_doubt = where(upper >= target, moves.cell, 0)
    untried = cells = union(in_doubt)
    memory, numbers = workspace + 8 * HISTORY, lanes_of(LANE_NUMBERS)
    order = numbers ^ numbers
    if cells & cells - 1:
        position = Position(mover, filled, ply, last_cell, dangers)
        order = promise(memory, position, moves, upper, target)
    ranks = where(in_doubt, order * WIDTH - numbers, TRIED)
    while untried:
        move = -highest(ranks) & WIDTH - 1
        ranks = where(numbers == move, TRIED, ranks)
        cell, made = lane(moves.cell, move), lane(moves.threats, move)
        replies = lane(moves.replies, move)
        reply = search(workspace, budget, opponent, filled | cell, cell, made, replies, 1 - target)
        if reply == UNSOLVED:
            return UNSOLVED
        if -reply >= target:
            table.remember(addresses, keys, move, -reply, lane(upper, move))
            if horizon > _HISTORY_PLIES:
                history.remember(memory, ply, last_cell, cell, cells ^ untried)
            return -reply
        table.remember(addresses, keys, move, lane(lower, move), -reply)
        best, untried = max(best, -reply), untried ^ cell
    return best


@inlined
def next_target(low: int, high: int, ply: int) -> int:
    """Quick endings first, since their searches are shallow; then the result; then its distance.

    For a slow win, the winner looks for one a move sooner each time. Each is easy to find after the
    last, so only the final search has to try everything.
    """
    quick = max(high, -low) + 1 - _QUICK_STEP
    if low > 0:
        return quick if quick > max(low, _SLOW_SCORE) else low + 1
    if high < 0:
        return 1 - quick if quick > max(-high, _SLOW_SCORE) else high
    if quick < max(1, win_at(ply + 3) - _QUICK_SCORES):
        return 1 if high > 0 else 0
    return quick if high >= -low else 1 - quick


@inlined
def is_settled(low: int, high: int, weak: bool) -> bool:
    return low == high or (weak and (low > 0 or high < 0))


@recursive_kernel(SOLVE_SIGNATURE)
def solve(
    workspace: int,
    mover: int,
    filled: int,
    low: int,
    high: int,
    weak: bool,
    node_limit: int,
    deadline: int,
    stop_flag: int,
) -> tuple[int, int]:
    """Narrow `low` and `high` until they are settled, or the budget is spent.

    A score outside them counts as the nearer of the two. A finished game leaves them as they are.
    """
    ply, opponent = count_cells(filled), mover ^ filled
    # With the opponent's cells counted as empty, a line that it has made shows among its threats.
    dangers = threats(opponent, mover)
    if ply == CELLS or dangers & opponent:
        return low, high
    safe = safe_cells(filled, dangers)
    wins = threats(mover, filled) & playable_cells(filled)
    if wins or not safe:
        score = max(low, min(high, win_at(ply + 1) if wins else -win_at(ply + 2)))
        return score, score
    budget = on_stack((0, node_limit, deadline, stop_flag))
    while not is_settled(low, high, weak):
        target = next_target(low, high, ply)
        bound = search(workspace, budget, mover, filled, NO_CELLS, dangers, safe, target)
        if bound == UNSOLVED:
            break
        low, high = (min(bound, high), high) if bound >= target else (low, max(bound, low))
    words_at(workspace)[TOTAL_NODES] += words_at(budget)[NODES]
    return low, high
