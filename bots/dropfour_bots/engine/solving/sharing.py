"""Several threads on one position, after Weill's ABDADA. `search.py` is its twin for one.

Each thread searches the whole tree, and they share only the table's large tier and some marks.
A thread marks the move that it is in. Once a position's first move has failed, the others probably
will too, so threads then prefer unmarked ones. Marks change only the order of the search, and an
entry is one word of true bounds, so no race can change a score.
"""

from numba import int64

from dropfour_bots.engine.bitboard import count_cells, threats
from dropfour_bots.engine.kernel import inlined, recursive_kernel
from dropfour_bots.engine.solving import table
from dropfour_bots.engine.solving.book import BOOK_PLY
from dropfour_bots.engine.solving.budget import NODES, spend_node
from dropfour_bots.engine.solving.lanes import (
    WIDTH,
    any_lane,
    highest,
    lane,
    lanes_of,
    load_each,
    where,
)
from dropfour_bots.engine.solving.memory import on_stack, store_word, words_at
from dropfour_bots.engine.solving.moves import NO_BOUND, make_moves
from dropfour_bots.engine.solving.ordering import promise
from dropfour_bots.engine.solving.parity import parity_bound
from dropfour_bots.engine.solving.patterns import is_symmetric
from dropfour_bots.engine.solving.search import (
    LANE_NUMBERS,
    LEFT_HALF,
    TRIED,
    UNSOLVED,
    next_target,
    plies_to_horizon,
    search,
)
from dropfour_bots.engine.solving.workspace import (
    BOOK,
    LARGE_TIER,
    LARGE_TIER_SLOTS,
    MARK_SLOTS,
    MARKS,
    TOTAL_NODES,
)
from dropfour_bots.engine.tactics import safe_cells

# Nearer the horizon than this, a search is over too soon to be worth sharing.
_SHARED_PLIES = 20
_MARKED = 1 << 20  # More than any move's rank.
# In place of a bound: another thread has settled a move on the way here.
_NEEDLESS = UNSOLVED + 1
# The way here is a chain of steps on the stack, each a move's entry and the score asked of it.
_STEP_BEFORE, _ADDRESS, _KEY, _TARGET = range(4)


@inlined
def _is_needless(step: int) -> bool:
    while step:
        words = words_at(step)
        lower, upper = table.recall(words[_ADDRESS], words[_KEY])
        if any_lane((lower >= words[_TARGET]) | (upper < words[_TARGET])):
            return True
        step = words[_STEP_BEFORE]
    return False


@inlined
def _add_bound(address: int, key: int, bound: int, target: int) -> None:
    lower, upper = table.recall(address, key)
    if bound >= target:
        table.remember(address, key, max(bound, lane(lower, 0)), lane(upper, 0))
    else:
        table.remember(address, key, lane(lower, 0), min(bound, lane(upper, 0)))


@recursive_kernel(int64(*[int64] * 8))
def _search_together(
    workspace: int,
    budget: int,
    step: int,
    mover: int,
    filled: int,
    dangers: int,
    safe: int,
    target: int,
) -> int:
    """As `search`, which takes over wherever the answer is near."""
    ply, opponent, facts = count_cells(filled), mover ^ filled, words_at(workspace)
    if is_symmetric(mover + filled):
        safe &= LEFT_HALF
    moves = make_moves(mover, filled, safe)
    if (
        plies_to_horizon(ply, target) <= _SHARED_PLIES
        or (ply == BOOK_PLY and facts[BOOK] != 0)
        or any_lane(moves.cell & (moves.replies == 0))
        or any_lane(parity_bound(moves, ply % 2 == 0) >= target)
    ):
        return search(workspace, budget, mover, filled, dangers, safe, target)
    if not spend_node(budget):
        return UNSOLVED

    keys, numbers = moves.discs + moves.all_discs, lanes_of(LANE_NUMBERS)
    addresses = table.addresses_of(keys, facts[LARGE_TIER], facts[LARGE_TIER_SLOTS])
    marks = table.addresses_of(keys, facts[MARKS], MARK_SLOTS)
    order = promise(moves, dangers, ply % 2 == 0, target > 0)
    ranks = where(moves.cell, order * WIDTH - numbers, TRIED)
    is_first = ranks == highest(ranks)
    # Upper bounds are kept here too, since the table may lose them.
    ceilings = where(moves.cell, UNSOLVED, NO_BOUND)
    while True:
        lower, upper = table.recall(addresses, keys)
        if any_lane(moves.cell & (lower >= target)):
            return int(highest(where(moves.cell, lower, NO_BOUND)))
        ceilings = where(upper < ceilings, upper, ceilings)
        in_doubt = ceilings >= target
        if not any_lane(in_doubt):
            return int(highest(ceilings))
        if _is_needless(step):
            return _NEEDLESS

        is_put_off = (load_each(marks) == keys) & ~is_first
        move = -highest(where(in_doubt, ranks - (is_put_off & _MARKED), TRIED)) & WIDTH - 1
        address, key, after = lane(addresses, move), lane(keys, move), lane(moves.all_discs, move)
        made, replies = lane(moves.threats, move), lane(moves.replies, move)
        here = on_stack((step, address, key, target))
        store_word(lane(marks, move), key)
        reply = _search_together(
            workspace, budget, here, opponent, after, made, replies, 1 - target
        )
        store_word(lane(marks, move), 0)
        if reply == UNSOLVED:
            return UNSOLVED
        if reply != _NEEDLESS:
            _add_bound(address, key, -reply, target)
            if -reply >= target:
                return -reply
            ceilings = where(numbers == move, -reply, ceilings)


@recursive_kernel(int64(*[int64] * 8))
def solve_together(
    workspace: int,
    mover: int,
    filled: int,
    low: int,
    high: int,
    node_limit: int,
    deadline: int,
    stop_flag: int,
) -> int:
    """As `solve`, for a position that it ran out of nodes on. Threads may join at any time."""
    ply, opponent, facts = count_cells(filled), mover ^ filled, words_at(workspace)
    dangers = threats(opponent, filled)
    safe = safe_cells(filled, dangers)
    # The threads tell each other what they know in the entry of the move that led here.
    key = opponent + filled
    keys = lanes_of((key, key, key, key, key, key, key, key))
    address = lane(table.addresses_of(keys, facts[LARGE_TIER], facts[LARGE_TIER_SLOTS]), 0)
    budget = on_stack((0, node_limit, deadline, stop_flag))
    while True:
        lower, upper = table.recall(address, key)
        low = min(max(low, -lane(upper, 0)), high)
        high = max(min(high, -lane(lower, 0)), low)
        if low == high:
            break
        target = next_target(low, high, ply)
        step = on_stack((0, address, key, 1 - target))
        bound = _search_together(workspace, budget, step, mover, filled, dangers, safe, target)
        if bound == UNSOLVED:
            low = UNSOLVED
            break
        if bound != _NEEDLESS:
            _add_bound(address, key, -bound, 1 - target)
            low, high = (min(bound, high), high) if bound >= target else (low, max(bound, low))
    facts[TOTAL_NODES] += words_at(budget)[NODES]
    return low
