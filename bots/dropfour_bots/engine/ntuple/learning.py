"""One game of self-play, and what the network learns from it. `plain` is its twin in Python."""

from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dropfour_bots.engine.bitboard import count_cells, playable_cells, threats
from dropfour_bots.engine.dice import face, new_dice, roll
from dropfour_bots.engine.kernel import inlined, kernel
from dropfour_bots.engine.ntuple.method import (
    EXPLORATION_ODDS,
    LAST_REVIEWED_PLY,
    NEGLIGIBLE_ERROR,
    REVIEW_MARGIN,
    REVIEWED,
    TRACE_DECAY,
    TRACE_LENGTH,
    Method,
)
from dropfour_bots.engine.ntuple.network import Network
from dropfour_bots.engine.ntuple.reading import (
    Errors,
    Indices,
    Weights,
    advance,
    best_move,
    side,
    step_for,
    value,
)
from dropfour_bots.engine.ntuple.tuples import READINGS
from dropfour_bots.engine.ntuple.updates import move_weights, record_error
from dropfour_bots.engine.tactics import safe_cells
from dropfour_protocol.board import CELLS


class _Game(NamedTuple):
    """The position at each ply, and tanh's slope at its value."""

    indices: Indices
    mover_discs: NDArray[np.int64]
    all_discs: NDArray[np.int64]
    slopes: NDArray[np.float64]


def learn_from_game(network: Network, method: Method = REVIEWED) -> None:
    start, steps, _ = network.layout
    _learn(network.weights, network.errors, start, steps, *method, next_dice(network))
    network.games += 1


def next_dice(network: Network) -> int:
    """Each game has dice of its own, so a resumed run plays the games of an unbroken one."""
    return new_dice(Random(f"game {network.games} of {network.seed}"))


@kernel
def _learn(
    weights: Weights,
    errors: Errors,
    start: Indices,
    steps: Indices,
    step_size: float,
    discount: float,
    careful: bool,
    reviews: bool,
    dice: int,
) -> None:
    # Put together here, because Numba is slow to take a named tuple from Python.
    method = Method(step_size, discount, careful, reviews)
    indices = np.empty((CELLS, READINGS), np.uint32)
    game = _Game(indices, np.zeros(CELLS, np.int64), np.zeros(CELLS, np.int64), np.zeros(CELLS))
    for reading in range(READINGS):
        indices[0, reading] = start[reading]
    last_ply = _play(weights, errors, steps, method, game, dice)
    if reviews:
        _review(weights, errors, steps, method, game, last_ply)


@inlined
def _play(
    weights: Weights, errors: Errors, steps: Indices, method: Method, game: _Game, dice: int
) -> int:
    """Return the ply before the last disc."""
    ply = 0
    while True:
        indices, mover_discs = game.indices[ply], game.mover_discs[ply]
        all_discs = game.all_discs[ply]
        guess = value(weights, indices)
        game.slopes[ply] = 1 - guess * guess
        cells = playable_cells(all_discs)
        wins = threats(mover_discs, all_discs) & cells
        if wins or ply == CELLS - 1:
            result = float(side(all_discs)) if wins else 0.0
            _correct_trace(weights, errors, method, game, ply, result - guess)
            return ply
        if method.careful:
            cells = _safe_moves(mover_discs, all_discs) or cells
        dice = roll(dice)
        if face(dice, EXPLORATION_ODDS) == 0:
            dice = roll(dice)
            cell = _nth_cell(cells, face(dice, count_cells(cells)))
        else:
            cell, worth = best_move(weights, steps, indices, all_discs, cells)
            _correct_trace(weights, errors, method, game, ply, method.discount * worth - guess)
        ply += 1
        advance(indices, step_for(steps, all_discs, cell), game.indices[ply])
        game.mover_discs[ply], game.all_discs[ply] = mover_discs ^ all_discs, all_discs | cell


@kernel
def _correct_trace(
    weights: Weights, errors: Errors, method: Method, game: _Game, ply: int, error: float
) -> None:
    """Share the error among the latest positions. The empty board follows no move, so has none."""
    ages = range(min(TRACE_LENGTH, ply))
    # Every weight moves before any rate does, so one in several positions moves by their sum.
    for age in ages:
        share = error * TRACE_DECAY**age * game.slopes[ply - age]
        move_weights(weights, errors, game.indices[ply - age], method.step_size * share)
    for age in ages:
        share = error * TRACE_DECAY**age * game.slopes[ply - age]
        record_error(errors, game.indices[ply - age], share)


@inlined
def _review(
    weights: Weights, errors: Errors, steps: Indices, method: Method, game: _Game, last_ply: int
) -> None:
    """From the end backwards, correct each move that was played or nearly was, by its reply."""
    after = np.empty(READINGS, np.uint32)
    for ply in range(min(last_ply - 1, LAST_REVIEWED_PLY), -1, -1):
        indices, mover_discs = game.indices[ply], game.mover_discs[ply]
        all_discs = game.all_discs[ply]
        sign, played = side(all_discs), game.all_discs[ply + 1] ^ all_discs
        least = sign * _outlook(weights, steps, indices, mover_discs, all_discs, 1) - REVIEW_MARGIN
        cells = playable_cells(all_discs)
        while cells:
            cell = cells & -cells
            cells ^= cell
            advance(indices, step_for(steps, all_discs, cell), after)
            guess = value(weights, after)
            if cell == played or sign * guess >= least:
                target = _outlook(
                    weights,
                    steps,
                    after,
                    mover_discs ^ all_discs,
                    all_discs | cell,
                    method.discount,
                )
                error = (target - guess) * (1 - guess * guess)
                if abs(error) > NEGLIGIBLE_ERROR:
                    move_weights(weights, errors, after, method.step_size * error)
                    record_error(errors, after, error)


@inlined
def _outlook(
    weights: Weights,
    steps: Indices,
    indices: Indices,
    mover_discs: int,
    all_discs: int,
    discount: float,
) -> float:
    """The result if it is plain to see, or else the value after the mover's best safe move."""
    if threats(mover_discs, all_discs) & playable_cells(all_discs):
        return float(side(all_discs))
    safe = _safe_moves(mover_discs, all_discs)
    if not safe:
        return float(-side(all_discs))
    return discount * best_move(weights, steps, indices, all_discs, safe)[1]


@inlined
def _safe_moves(mover_discs: int, all_discs: int) -> int:
    return safe_cells(all_discs, threats(mover_discs ^ all_discs, all_discs))


@inlined
def _nth_cell(cells: int, number: int) -> int:
    for _ in range(number):
        cells &= cells - 1
    return cells & -cells
