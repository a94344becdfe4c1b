"""Several threads in one tree. `uct.py` is its twin for one.

A simulation is too short to share: the top nodes would pass between the cores' caches in each. So a
thread goes down under a lock, takes a small subtree for itself, grows that for a while with the
lock open, and then backs up all of the results at once.
"""

import numpy as np
from numpy.typing import NDArray

from dropfour_bots.engine.deadline import now
from dropfour_bots.engine.dice import roll
from dropfour_bots.engine.kernel import inlined, kernel
from dropfour_bots.engine.lock import try_lock, unlock

from .bitboard import CELLS, column_cells, playable_cells
from .uct import ROOT, UNPROVEN, Tree, back_up, grow

_SIMULATIONS_LEFT = 1  # The word after the lock's.
# A node with fewer visits is taken whole. Visits only grow, so no subtree taken is within another.
_SHARED_VISITS = 1024
# A turn is a quarter of the subtree's visits so far, so that a poor move is not tried for long.
_SHORTEST_TURN, _LONGEST_TURN = 8, 64


def new_lock(simulations: int) -> NDArray[np.int64]:
    """The lock, and the count of simulations that it guards."""
    return np.array([0, simulations], np.int64)


@inlined
def _most_promising_free_child(tree: Tree, is_taken: NDArray[np.bool_], parent: int) -> int:
    """ROOT if there is none."""
    node, best, highest = tree[parent], ROOT, np.float32(-np.inf)
    for child in range(node.first_child, node.first_child + node.child_count):
        if not is_taken[child] and tree[child].proof == UNPROVEN:
            bound = tree[child].mean + tree[child].doubt * node.reach
            best = child if bound > highest else best
            highest = max(highest, bound)
    return best


@kernel
def grow_together(
    tree: Tree,
    is_taken: NDArray[np.bool_],
    lock: NDArray[np.int64],
    size: int,
    end: int,
    mover_discs: int,
    all_discs: int,
    deadline: int,
    stop_flag: NDArray[np.int64],
    dice: int,
) -> None:
    """As `grow`, from a root that has children. This thread's new nodes go in `tree[size:end]`."""
    path = np.zeros(CELLS + 1, np.int64)
    while now() <= deadline and not stop_flag[0]:
        while not try_lock(lock):
            pass
        if tree[ROOT].proof != UNPROVEN or lock[_SIMULATIONS_LEFT] == 0:
            unlock(lock)
            return
        depth, discs, filled = 0, mover_discs, all_discs
        top = _most_promising_free_child(tree, is_taken, path[0])
        while top != ROOT:
            node, depth = tree[top], depth + 1
            path[depth] = top
            discs ^= filled
            filled |= playable_cells(filled) & column_cells(node.column)
            if node.visits < _SHARED_VISITS or not node.child_count:
                break
            # Virtual loss: until results come back this way, other threads prefer another.
            node.mean -= _LONGEST_TURN / node.visits
            top = _most_promising_free_child(tree, is_taken, top)
        if top == ROOT:
            unlock(lock)
            continue
        node = tree[top]
        visits, total = node.visits, node.total
        turn = min(max(visits // 4, _SHORTEST_TURN), _LONGEST_TURN, lock[_SIMULATIONS_LEFT])
        lock[_SIMULATIONS_LEFT] -= turn
        is_taken[top] = True
        unlock(lock)

        # Plain `roll` would give the numbers of the last turn again, one step on.
        dice = roll(dice + 1) | 1
        size = grow(tree, top, size, end, discs, filled, visits + turn, deadline, stop_flag, dice)

        while not try_lock(lock):
            pass
        is_taken[top] = False
        lock[_SIMULATIONS_LEFT] += turn - (node.visits - visits)
        back_up(tree, path, depth, node.total - total, node.visits - visits)
        unlock(lock)
