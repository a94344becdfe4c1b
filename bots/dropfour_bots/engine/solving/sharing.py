"""Several threads on one position, after Weill's ABDADA. `search.py` is its twin for one.

Each thread searches the whole tree, and they share only the table's large tier and some marks.
A thread marks the move that it is in. Once a position's first move has failed, the others probably
will too, so threads then prefer unmarked ones. Marks change only the order of the search, and an
entry is one word of true bounds, so no race can change a score.
"""

from numba import int64

from dropfour_bots.engine.kernel import inlined, recursive_kernel
from dropfour_bots.engine.lanes import (
    Lanes,
    any_lane,
    digest,
    highest,
    lane,
    lanes_of,
    load_each,
    union,
    where,
)
from dropfour_bots.engine.solving.book import BOOK_PLY
from dropfour_bots.engine.solving.budget import NODES, spend_node
from dropfour_bots.engine.solving.memory import on_stack, store_at, words_at

from ..bitboard import CELLS_TYPE, count_cells, threats
from ..tactics import safe_cells
from . import history, table
from .moves import LANE_NUMBERS, WIDTH, Position, make_moves
from .ordering import promise
from .parity import parity_bound
from .patterns import NO_CELLS, moves_last, plies_to_horizon
from .search import (
    SOLVE_SIGNATURE,
    TRIED,
    UNSOLVED,
    is_settled,
    next_target,
    search,
)
from .table import NO_BOUND
from .workspace import BOOK, HISTORY, LARGE_TIER, LARGE_TIER_SLOTS, MARK_SLOTS, MARKS, TOTAL_NODES

# Nearer the horizon than this, a search is over too soon to be worth sharing.
_SHARED_PLIES = 20
_MARKED = 1 << 20  # More than any move's rank.
# In place of a bound: another thread has settled a move on the way here.
_NEEDLESS = UNSOLVED + 1
# The way here is a chain of steps on the stack, each a move's entry and the score asked of it.
_STEP_BEFORE, _ADDRESS, _DIGEST, _TARGET = range(4)


@inlined
def _in_every_lane(integer: int) -> Lanes:
    lanes: Lanes = lanes_of(LANE_NUMBERS) & 0 | integer
    return lanes


@inlined
def _is_needless(step: int) -> bool:
    while step:
        words = words_at(step)
        entry = _in_every_lane(words_at(words[_ADDRESS])[0])
        lower, upper = table.bounds_in(entry, words[_DIGEST])
        if any_lane((lower >= words[_TARGET]) | (upper < words[_TARGET])):
            return True
        step = words[_STEP_BEFORE]
    return False


@inlined
def _add_bound(addresses: Lanes, keys: Lanes, move: int, bound: int, target: int) -> None:
    lowers, uppers = table.recall(addresses, keys)
    lower, upper = lane(lowers, move), lane(uppers, move)
    if bound >= target:
        table.remember(addresses, keys, move, max(bound, lower), upper)
    else:
        table.remember(addresses, keys, move, lower, min(bound, upper))


@recursive_kernel(int64(int64, int64, int64, *[CELLS_TYPE] * 5, int64), inner=True)
def _search_together(
    workspace: int,
    budget: int,
    step: int,
    mover: int,
    filled: int,
    last_cell: int,
    dangers: int,
    safe: int,
    target: int,
) -> int:
    """As `search`, which takes over wherever the answer is near."""
    ply, opponent, facts = count_cells(filled), mover ^ filled, words_at(workspace)
    moves = make_moves(mover, filled, safe)
    if (
        plies_to_horizon(ply, target) <= _SHARED_PLIES
        or (ply == BOOK_PLY and facts[BOOK] != 0)
        or any_lane(moves.cell & (moves.replies == 0))
        or any_lane(parity_bound(moves, moves_last(ply)) >= target)
    ):
        return search(workspace, budget, mover, filled, last_cell, dangers, safe, target)
    if not spend_node(budget):
        return UNSOLVED

    keys, numbers = table.either_way(moves.discs + moves.all_discs), lanes_of(LANE_NUMBERS)
    addresses = table.addresses_of(keys, facts[LARGE_TIER], facts[LARGE_TIER_SLOTS])
    marks = table.addresses_of(keys, facts[MARKS], MARK_SLOTS)
    memory, position = workspace + 8 * HISTORY, Position(mover, filled, ply, last_cell, dangers)
    order = promise(memory, position, moves, table.recall(addresses, keys)[1], target)
    ranks = where(moves.cell, order * WIDTH - numbers, TRIED)
    is_first = ranks == highest(ranks)
    # Upper bounds are kept here too, since the table may lose them.
    ceilings = where(moves.cell, UNSOLVED, NO_BOUND)
    while True:
        lower, upper = table.recall(addresses, keys)
        if any_lane(moves.cell & (lower >= target)):
            return highest(where(moves.cell, lower, NO_BOUND))
        ceilings = where(upper < ceilings, upper, ceilings)
        in_doubt = ceilings >= target
        if not any_lane(in_doubt):
            return highest(ceilings)
        if _is_needless(step):
            return _NEEDLESS

        is_put_off = (load_each(marks, marks) == digest(keys)) & ~is_first
        move = -highest(where(in_doubt, ranks - (is_put_off & _MARKED), TRIED)) & WIDTH - 1
        mark, cell = lane(digest(keys), move), lane(moves.cell, move)
        made, replies = lane(moves.threats, move), lane(moves.replies, move)
        here = on_stack((step, lane(addresses, move), mark, target))
        store_at(lane(marks, move), mark)
        reply = _search_together(
            workspace, budget, here, opponent, filled | cell, cell, made, replies, 1 - target
        )
        store_at(lane(marks, move), 0)
        if reply == UNSOLVED:
            return UNSOLVED
        if reply != _NEEDLESS:
            _add_bound(addresses, keys, move, -reply, target)
            if -reply >= target:
                failed = union(where(in_doubt, 0, moves.cell))
                history.remember(memory, ply, last_cell, cell, failed)
                return -reply
            ceilings = where(numbers == move, -reply, ceilings)


@recursive_kernel(SOLVE_SIGNATURE)
def solve_together(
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
    """As `solve`, for a position that it ran out of nodes on. Threads may join at any time."""
    ply, opponent, facts = count_cells(filled), mover ^ filled, words_at(workspace)
    dangers = threats(opponent, filled)
    safe = safe_cells(filled, dangers)
    # The threads tell each other what they know in the entry of the move that led here.
    keys = table.either_way(_in_every_lane(opponent + filled))
    addresses = table.addresses_of(keys, facts[LARGE_TIER], facts[LARGE_TIER_SLOTS])
    budget = on_stack((0, node_limit, deadline, stop_flag))
    while True:
        lower, upper = table.recall(addresses, keys)
        low = min(max(low, -lane(upper, 0)), high)
        high = max(min(high, -lane(lower, 0)), low)
        if is_settled(low, high, weak):
            break
        target = next_target(low, high, ply)
        step = on_stack((0, lane(addresses, 0), lane(digest(keys), 0), 1 - target))
        bound = _search_together(
            workspace, budget, step, mover, filled, NO_CELLS, dangers, safe, target
        )
        if bound == UNSOLVED:
            break
        if bound != _NEEDLESS:
            _add_bound(addresses, keys, 0, -bound, 1 - target)
            low, high = (min(bound, high), high) if bound >= target else (low, max(bound, low))
    facts[TOTAL_NODES] += words_at(budget)[NODES]
    return low, high
