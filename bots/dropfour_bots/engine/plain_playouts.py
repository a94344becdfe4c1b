"""Monte Carlo for any two-player game: it knows only the legal moves and when a game is over.

This is the definition that `playouts.py` is tested against.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Generic, TypeVar

Position = TypeVar("Position")


@dataclass(frozen=True)
class GameFunctions(Generic[Position]):
    """`result` is None until the game is over, then +1, 0 or -1 for whoever moved last."""

    legal_moves: Callable[[Position], Sequence[int]]
    play: Callable[[Position, int], Position]
    result: Callable[[Position], int | None]


def totals_by_first_move(
    rules: GameFunctions[Position], position: Position, games: int, rng: Random
) -> dict[int, int]:
    """Play random games, and add up +1 for a win and -1 for a loss under each first move."""
    moves = rules.legal_moves(position)
    totals = dict.fromkeys(moves, 0)
    for move in rng.choices(moves, k=games):
        totals[move] += _random_game(rules, rules.play(position, move), rng)
    return totals


def _random_game(rules: GameFunctions[Position], position: Position, rng: Random) -> int:
    sign = 1
    while (result := rules.result(position)) is None:
        position = rules.play(position, rng.choice(rules.legal_moves(position)))
        sign = -sign
    return sign * result
