"""Tree search guided by the network, with proven results backed up. `plain` is its twin.

It picks a line as AlphaZero's search does. The network's value takes the place of a playout, and
values are backed up by minimax. A node's numbers are for the player whose move led to it. Only safe
moves get nodes, so nowhere below the root can the side to move win at once.
"""

import math
from typing import Any

import numpy as np

from dropfour_bots.engine.deadline import now
from dropfour_bots.engine.kernel import inlined, kernel
from dropfour_bots.engine.ntuple.method import DISCOUNT, EXPLORATION, SHARPNESS, TRUST
from dropfour_bots.engine.ntuple.tree import DRAWN, LOST, ROOT, UNPROVEN, WON, Tree
from dropfour_bots.engine.ntuple.tuples import Indices, Weights

from ..bitboard import (
    ALL_CELLS,
    CENTRE_FIRST,
    COLUMNS,
    column_cells,
    count_cells,
    playable_cells,
    threats,
)
from ..tactics import safe_cells
from .reading import READINGS, advance, copy, value_after

_SIMULATIONS_BETWEEN_CLOCK_READS = 8


@inlined
def _expand(
    tree: Tree,
    parent: int,
    size: int,
    weights: Weights,
    steps: Indices,
    indices: Indices,
    mover_discs: int,
    all_discs: int,
) -> int:
    """Give the node a child for each safe move, with its value. Return the tree's new size."""
    moves = safe_cells(all_discs, threats(mover_discs ^ all_discs, all_discs))
    seat, first, total = count_cells(all_discs) & 1, size, 0.0
    for column in CENTRE_FIRST:
        cell = moves & column_cells(column)
        if cell:
            child, filled = tree[size], all_discs | cell
            child.parent, child.child_count, child.visits = parent, 0, 1
            child.seat, child.column, child.cell = seat, column, count_cells(cell - 1)
            if filled == ALL_CELLS:
                child.value = child.proof = DRAWN
            elif safe_cells(filled, threats(mover_discs | cell, filled)):
                child.proof = UNPROVEN
                child.value = (1 - 2 * seat) * value_after(
                    weights, indices, steps[seat, child.cell]
                )
            else:
                child.value = child.proof = WON
            child.prior = math.exp(SHARPNESS * child.value)
            total += child.prior
            size += 1
    for number in range(first, size):
        tree[number].prior /= total
    tree[parent].first_child, tree[parent].child_count = first, size - first
    return size


@inlined
def _most_promising_child(tree: Tree, node: Any) -> int:
    best, highest, reach = 0, -np.inf, EXPLORATION * math.sqrt(node.visits)
    for number in range(node.first_child, node.first_child + node.child_count):
        child = tree[number]
        bound = child.value + reach * child.prior / child.visits
        if child.proof == UNPROVEN and bound > highest:
            best, highest = number, bound
    return best


@inlined
def _update(tree: Tree, node: Any) -> None:
    """Take the node's value, and its proof if there is one, from its children's."""
    highest, best_proof, has_win = -1.0, LOST, False
    for number in range(node.first_child, node.first_child + node.child_count):
        child = tree[number]
        highest, best_proof = max(highest, child.value), max(best_proof, child.proof)
        has_win |= child.proof == WON
    node.visits += 1
    node.proof = LOST if has_win else UNPROVEN if best_proof == UNPROVEN else -best_proof
    node.value = -DISCOUNT * highest if node.proof == UNPROVEN else node.proof


@kernel
def grow(
    tree: Tree,
    weights: Weights,
    steps: Indices,
    root_indices: Indices,
    mover_discs: int,
    all_discs: int,
    simulations: int,
    deadline: int,
) -> int:
    """Search afresh. Each simulation expands one position. Return the tree's size.

    It stops early at a proof, at the deadline or when the tree is full. The mover must have a safe
    move, and no win at once.
    """
    root, size, indices = tree[ROOT], 1, np.empty(READINGS, np.uint32)
    root.parent, root.child_count, root.visits, root.proof = -1, 0, 0, UNPROVEN
    while root.visits < simulations and root.proof == UNPROVEN and size + COLUMNS <= len(tree):
        number, discs, filled = ROOT, mover_discs, all_discs
        copy(root_indices, indices)
        while tree[number].child_count:
            number = _most_promising_child(tree, tree[number])
            advance(indices, steps[tree[number].seat, tree[number].cell])
            discs ^= filled
            filled |= playable_cells(filled) & column_cells(tree[number].column)
        size = _expand(tree, number, size, weights, steps, indices, discs, filled)
        while number >= ROOT:
            _update(tree, tree[number])
            number = tree[number].parent
        if root.visits % _SIMULATIONS_BETWEEN_CLOCK_READS == 0 and now() > deadline:
            break
    return size


@kernel
def best_child(tree: Tree) -> int:
    """The root's move. When every move loses, it is the one that took the longest to refute."""
    root, best, highest = tree[ROOT], 0, -np.inf
    for number in range(root.first_child, root.first_child + root.child_count):
        child = tree[number]
        doubt = TRUST * math.log(root.visits / child.visits) if child.proof != DRAWN else 0.0
        worth = (child.value if child.proof == UNPROVEN else 10 * child.proof) - doubt
        if worth > highest:
            best, highest = number, worth
    return best
