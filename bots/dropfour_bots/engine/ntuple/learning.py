"""Games of self-play, and what the network learns from them. `plain` is their twin."""

import math

import numpy as np
from numpy.typing import NDArray

from dropfour_bots.engine.dice import face, roll
from dropfour_bots.engine.kernel import inlined, kernel
from dropfour_bots.engine.ntuple.method import (
    DISCOUNT,
    EXPLORATION_ODDS,
    FIRST_STEP,
    LAST_STEP,
    RANDOM_SHARE,
    SETTLING_GAMES,
    TRACE_DECAY,
    TRAINING_SIMULATIONS,
)
from dropfour_bots.engine.ntuple.tree import ROOT, UNPROVEN, Tree
from dropfour_bots.engine.ntuple.tuples import Errors, Indices, Weights

from ..bitboard import ALL_CELLS, CELLS, column_cells, count_cells, threats
from ..tactics import random_cell, safe_cells
from .reading import READINGS, advance, copy
from .search import best_child, grow
from .updates import teach

_OPENING_LENGTHS = int(RANDOM_SHARE * CELLS)
_NEVER = (1 << 63) - 1


@kernel
def learn(
    weights: Weights,
    errors: Errors,
    start: Indices,
    steps: Indices,
    tree: Tree,
    first_game: int,
    dice_of_games: NDArray[np.int64],
) -> None:
    """Play a game for each of the dice. Threads may do so at once, each with a tree of its own."""
    positions, scratch = np.empty((CELLS + 1, READINGS), np.uint32), np.empty(READINGS, np.uint32)
    values, strays = np.empty(CELLS), np.empty(CELLS, np.bool_)
    copy(start, positions[0])
    for game, dice in enumerate(dice_of_games):
        step = max(FIRST_STEP / math.sqrt(1 + (first_game + game) / SETTLING_GAMES), LAST_STEP)
        # Short openings are the likeliest, since every later position follows from one.
        opening = min(face(dice, _OPENING_LENGTHS), face(roll(dice), _OPENING_LENGTHS))
        dice, ply, searched = roll(dice), 0, 0
        mover_discs = all_discs = ALL_CELLS ^ ALL_CELLS
        while True:
            moves = safe_cells(all_discs, threats(mover_discs ^ all_discs, all_discs))
            if not moves:
                break
            dice = roll(dice)
            cell, seat = random_cell(moves, dice), ply & 1
            if ply >= opening:
                board = positions[ply], mover_discs, all_discs
                size = grow(tree, weights, steps, *board, TRAINING_SIMULATIONS, _NEVER)
                _teach_the_tree(weights, errors, steps, tree, size, positions[ply], scratch, step)
                best = tree[best_child(tree)]
                values[ply], searched = (1 - 2 * seat) * DISCOUNT * best.value, ply + 1
                if tree[ROOT].proof != UNPROVEN:
                    break
                dice = roll(dice)
                strays[ply] = (
                    face(dice, EXPLORATION_ODDS) == 0 and count_cells(cell - 1) != best.cell
                )
                if not strays[ply]:
                    cell = moves & column_cells(best.column)
            copy(positions[ply], positions[ply + 1])
            advance(positions[ply + 1], steps[seat, count_cells(cell - 1)])
            mover_discs, all_discs, ply = mover_discs ^ all_discs, all_discs | cell, ply + 1

        # From the end, so that the result can reach the opening in one game.
        target = 0.0
        for ply in range(searched - 1, opening - 1, -1):
            carried = 0.0 if ply == searched - 1 or strays[ply] else TRACE_DECAY
            target = carried * DISCOUNT * target + (1 - carried) * values[ply]
            teach(weights, errors, positions[ply], target, step)


@inlined
def _teach_the_tree(
    weights: Weights,
    errors: Errors,
    steps: Indices,
    tree: Tree,
    size: int,
    root_indices: Indices,
    indices: Indices,
    step: float,
) -> None:
    """Each position that the search expanded, below its root, learns the value that was found."""
    for number in range(size - 1, ROOT, -1):
        node = tree[number]
        if node.child_count:
            copy(root_indices, indices)
            on_path = number
            while on_path != ROOT:
                advance(indices, steps[tree[on_path].seat, tree[on_path].cell])
                on_path = tree[on_path].parent
            teach(weights, errors, indices, (1 - 2 * node.seat) * node.value, step)
