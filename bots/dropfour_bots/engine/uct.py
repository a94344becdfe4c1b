"""Monte Carlo tree search by upper confidence bounds, with proven results backed up.

A node's numbers are for the player whose move led to it. Only safe moves get nodes, so nowhere
below the root can the side to move win at once.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dropfour_bots.engine.deadline import now
from dropfour_bots.engine.kernel import inlined, kernel

from .bitboard import (
    ALL_CELLS,
    CELLS,
    CENTRE_FIRST,
    COLUMNS,
    WORDS,
    column_cells,
    playable_cells,
    threats,
)
from .tactics import careful_game, safe_cells

Tree = NDArray[Any]

ROOT = 0
LOST, DRAWN, WON, UNPROVEN = -1, 0, 1, 2

_NODE = np.dtype(
    [
        # A child's bound is `mean + doubt * parent.reach`. All three are worked out on the way
        # back up, where nothing has to wait for the square roots and the logarithm.
        ("mean", np.float32),
        ("doubt", np.float32),
        ("reach", np.float32),
        ("total", np.int32),
        ("visits", np.int32),
        ("first_child", np.int32),
        ("child_count", np.int8),
        ("column", np.int8),
        ("proof", np.int8),
        ("has_drawn_child", np.int8),
    ],
    align=True,
)
_EXPLORATION = 1.0
_VISITS_BEFORE_EXPANDING = 8
_SIMULATIONS_BETWEEN_CLOCK_READS = 32 // WORDS**2  # More words mean longer, slower games.
# Beyond any bound: an untried move is tried first, and a proven one never again.
_CERTAIN = 1e9


def new_tree(nodes: int) -> Tree:
    """Room for the nodes. The system supplies the memory only as it is used."""
    return np.empty(nodes, _NODE)


def clear(tree: Tree) -> None:
    """Leave only a root, as `_reset` makes it."""
    tree[ROOT] = _CERTAIN, 0, 0, 0, 0, 0, 0, 0, UNPROVEN, 0


@inlined
def _reset(node: Any, column: int) -> None:
    node.mean, node.doubt, node.reach = _CERTAIN, 0, 0
    node.total = node.visits = node.first_child = node.child_count = node.has_drawn_child = 0
    node.column, node.proof = column, UNPROVEN


@inlined
def _expand(tree: Tree, node: Any, size: int, mover_discs: int, all_discs: int) -> int:
    """Give the node its children, or its proof if it has none. Return the tree's new size."""
    moves = safe_cells(all_discs, threats(mover_discs ^ all_discs, all_discs))
    if not moves:
        node.proof = DRAWN if all_discs == ALL_CELLS else WON
    node.first_child = size
    for column in CENTRE_FIRST:
        if moves & column_cells(column):
            _reset(tree[size], column)
            size += 1
    node.child_count = size - node.first_child
    return size


@inlined
def _most_promising_child(tree: Tree, node: Any) -> int:
    best, highest = 0, np.float32(-np.inf)
    for child in range(node.first_child, node.first_child + node.child_count):
        bound = tree[child].mean + tree[child].doubt * node.reach
        best = child if bound > highest else best
        highest = max(highest, bound)
    return best


@inlined
def _proof_from_children(tree: Tree, node: Any) -> int:
    best = LOST
    for child in range(node.first_child, node.first_child + node.child_count):
        if tree[child].proof == WON:
            return LOST
        best = max(best, tree[child].proof)
    return UNPROVEN if best == UNPROVEN else -best


@inlined
def _record(node: Any, total: int, visits: int) -> None:
    node.visits += visits
    node.total += total
    node.reach = _EXPLORATION * math.sqrt(math.log(np.float32(node.visits)))
    if node.proof == UNPROVEN:
        share = np.float32(1) / np.float32(node.visits)
        node.mean, node.doubt = node.total * share, math.sqrt(share)
    else:
        node.mean, node.doubt = -_CERTAIN, 0


@inlined
def back_up(tree: Tree, path: NDArray[np.int64], depth: int, total: int, visits: int) -> None:
    """Carry results up from `path[depth]` and, as far as it decides anything, its proof."""
    node = tree[path[depth]]
    for level in range(depth - 1, -1, -1):
        child, node = node, tree[path[level]]
        if node.has_drawn_child and child.has_drawn_child and child.proof == UNPROVEN:
            # It can do no better than the draw in hand, so it is dismissed as if lost.
            child.proof, child.mean = LOST, -_CERTAIN
        if child.proof != UNPROVEN:
            node.has_drawn_child |= child.proof == DRAWN
            node.proof = _proof_from_children(tree, node)
        # A move that looks worse than a sure draw is tried only to prove it; the draw counts.
        takes_draw = node.has_drawn_child and child.mean < 0 and child.proof != WON
        total = 0 if takes_draw else -total
        _record(node, total, visits)


@kernel
def grow(
    tree: Tree,
    top: int,
    size: int,
    end: int,
    mover_discs: int,
    all_discs: int,
    visits: int,
    deadline: int,
    stop_flag: NDArray[np.int64],
    dice: int,
) -> int:
    """Search below `top`, until it has that many visits or a proof, or the deadline or a stop.

    The mover must have no win at once. New nodes go in `tree[size:end]`. Return the new size; when
    there is no room for more, the search goes on with those it has.
    """
    root = tree[top]
    path = np.full(CELLS + 1, top)
    while root.visits < visits and root.proof == UNPROVEN:
        # Selection, and expansion of a leaf that has been tried often enough.
        node, depth, discs, filled = root, 0, mover_discs, all_discs
        while node.proof == UNPROVEN:
            if node.child_count:
                depth += 1
                path[depth] = _most_promising_child(tree, node)
                node = tree[path[depth]]
                discs ^= filled
                filled |= playable_cells(filled) & column_cells(node.column)
            elif (depth and node.visits < _VISITS_BEFORE_EXPANDING) or size + COLUMNS > end:
                break
            else:
                size = _expand(tree, node, size, discs, filled)

        # Simulation.
        result = node.proof
        if node.proof == UNPROVEN:
            result, dice = careful_game(discs, filled, dice)

        _record(node, result, 1)
        back_up(tree, path, depth, result, 1)

        if root.visits % _SIMULATIONS_BETWEEN_CLOCK_READS == 0 and (
            now() > deadline or stop_flag[0]
        ):
            break
    return size
