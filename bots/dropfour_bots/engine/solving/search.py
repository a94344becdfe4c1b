"""Null-window alpha-beta to the end of the game, on all of a position's moves at once."""

from numba import boolean, int64, types

from dropfour_bots.engine.kernel import inlined, recursive_kernel
from dropfour_bots.engine.lanes import Lanes, any_lane, highest, lane, lanes_of, where
from dropfour_bots.engine.solving.book import BOOK_PLY, NOT_IN_BOOK, book_score
from dropfour_bots.engine.solving.budget import NODES, spend_node
from dropfour_bots.engine.solving.memory import on_stack, words_at

from .. import RULES
from ..bitboard import CELLS, CELLS_TYPE, COLUMNS, count_cells, has_line, playable_cells, threats
from ..tactics import safe_cells
from . import table
from .moves import LANE_NUMBERS, WIDTH, make_moves, of_only
from .ordering import promise
from .parity import parity_bound
from .patterns import LEFT_HALF, is_symmetric, moves_last, win_at
from .table import NO_BOUND
from .workspace import BOOK, LARGE_TIER, LARGE_TIER_SLOTS, SMALL_TIER, TOTAL_NODES

UNSOLVED = 1000
TRIED = -(1 << 30)
SOLVE_SIGNATURE = types.UniTuple(int64, 2)(
    int64, CELLS_TYPE, CELLS_TYPE, int64, int64, boolean, int64, int64, int64
)
# Of the scores still possible, this many at each end are tried first, a few at a time.
_QUICK_SCORES = 8
_QUICK_STEP = 3 if COLUMNS <= 8 else 1


if RULES.is_standard:

    @inlined
    def _from_book(workspace: int, mover: int, filled: int, ply: int) -> int:
        book = words_at(workspace)[BOOK]
        return book_score(book, mover, filled) if ply == BOOK_PLY and book else NOT_IN_BOOK

else:

    @inlined
    def _from_book(workspace: int, mover: int, filled: int, ply: int) -> int:
        return NOT_IN_BOOK


@inlined
def plies_to_horizon(ply: int, target: int) -> int:
    """How much further a search for `target` can go."""
    return CELLS + 2 - 2 * max(target, 1 - target) - ply


@inlined
def _table_addresses(workspace: int, keys: Lanes, ply: int, target: int) -> Lanes:
    if plies_to_horizon(ply, target) <= table.SMALL_TIER_PLIES:
        return table.addresses_of(keys, workspace + 8 * SMALL_TIER, table.SMALL_TIER_SLOTS)
    facts = words_at(workspace)
    addresses = table.addresses_of(keys, facts[LARGE_TIER], facts[LARGE_TIER_SLOTS])
    table.prefetch_each(addresses)
    return addresses


@recursive_kernel(int64(int64, int64, *[CELLS_TYPE] * 4, int64))
def search(
    workspace: int, budget: int, mover: int, filled: int, dangers: int, safe: int, target: int
) -> int:
    """A lower bound on the score that reaches `target`, or an upper bound that falls short of it.

    The mover cannot win at once, and has `safe` moves against the opponent's threats, `dangers`.
    """
    if not spend_node(budget):
        return UNSOLVED
    ply, opponent = count_cells(filled), mover ^ filled
    if ply >= CELLS - 2:
        return 0
    if ply <= BOOK_PLY:
        known = _from_book(workspace, mover, filled, ply)
        if known != NOT_IN_BOOK:
            return known
        if is_symmetric(mover + filled):
            safe &= LEFT_HALF

    # Mate distance pruning: nobody wins sooner than can be seen from here.
    if -win_at(ply + 4) >= target:
        return -win_at(ply + 4)
    moves = make_moves(mover, filled, safe)
    if any_lane(moves.cell & (moves.replies == 0)):
        return win_at(ply + 3)
    if win_at(ply + 5) < target:
        return win_at(ply + 5)

    # The parity bound, worked out while the table's entries are on their way from memory.
    keys = moves.discs + moves.all_discs
    addresses = _table_addresses(workspace, keys, ply, target)
    sure = parity_bound(moves, moves_last(ply))
    if any_lane(sure >= target):
        return int(highest(sure))

    # A forced move needs no ordering, and no place in the table.
    if safe & safe - 1 == 0:
        made, replies = of_only(moves, moves.threats), of_only(moves, moves.replies)
        reply = search(workspace, budget, opponent, filled | safe, made, replies, 1 - target)
        return UNSOLVED if reply == UNSOLVED else -reply

    # Enhanced transposition cut-off: every move is looked up before any is searched.
    order = promise(moves, dangers, moves_last(ply), target > 0)
    lower, upper = table.recall(addresses, keys)
    if any_lane(moves.cell & (lower >= target)):
        return int(highest(where(moves.cell, lower, NO_BOUND)))
    best: int = highest(where(moves.cell & (upper < target), upper, NO_BOUND))

    # The moves still in doubt, by promise. The low bits of a rank say whose it is.
    numbers = lanes_of(LANE_NUMBERS)
    ranks = where(moves.cell & (upper >= target), order * WIDTH - numbers, TRIED)
    while any_lane(ranks != TRIED):
        move = -highest(ranks) & WIDTH - 1
        ranks = where(numbers == move, TRIED, ranks)
        after = lane(moves.all_discs, move)
        made, replies = lane(moves.threats, move), lane(moves.replies, move)
        reply = search(workspace, budget, opponent, after, made, replies, 1 - target)
        if reply == UNSOLVED:
            return UNSOLVED
        if -reply >= target:
            table.remember(addresses, keys, move, -reply, lane(upper, move))
            return -reply
        table.remember(addresses, keys, move, lane(lower, move), -reply)
        best = max(best, -reply)
    return best


@inlined
def next_target(low: int, high: int, ply: int) -> int:
    """Try quick endings first, since their searches are shallow; then the result; then bisect."""
    if low > 0 or high < 0:
        return (low + high + 1) >> 1
    quick = max(high, -low) + 1 - _QUICK_STEP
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
    if ply == CELLS or has_line(opponent):
        return low, high
    dangers = threats(opponent, filled)
    safe = safe_cells(filled, dangers)
    wins = threats(mover, filled) & playable_cells(filled)
    if wins or not safe:
        score = max(low, min(high, win_at(ply + 1) if wins else -win_at(ply + 2)))
        return score, score
    budget = on_stack((0, node_limit, deadline, stop_flag))
    while not is_settled(low, high, weak):
        target = next_target(low, high, ply)
        bound = search(workspace, budget, mover, filled, dangers, safe, target)
        if bound == UNSOLVED:
            break
        low, high = (min(bound, high), high) if bound >= target else (low, max(bound, low))
    words_at(workspace)[TOTAL_NODES] += words_at(budget)[NODES]
    return low, high
