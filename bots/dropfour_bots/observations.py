"""A position as arrays, laid out as in PettingZoo's Connect Four."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dropfour_bots.bot import Turn
from dropfour_protocol import Board, DropfourError, Seat

Observation = dict[str, NDArray[np.int8]]


def observe(board: Board, seat: Seat | None = None) -> Observation:
    """What `seat` sees, by default the side to move.

    `observation[row, column]` is (mine, theirs), top row first. `action_mask` has a 1 for each
    column with room.
    """
    rules, seat = board.rules, board.to_move if seat is None else seat
    planes = np.zeros((rules.rows, rules.columns, 2), np.int8)
    room = [rules.rows] * rules.columns
    for ply, column in enumerate(board.moves):
        room[column] -= 1
        planes[room[column], column, (ply + seat) & 1] = 1
    mask = np.array([left > 0 for left in room], np.int8)
    return {"observation": planes, "action_mask": mask}


def policy_bot(policy: Callable[[Observation], Any]) -> Callable[[Turn], int]:
    """Make a bot's `choose` from a function of the environments' observation.

    The policy returns a column, or a score for each column, of which the best open one is played.
    """

    def choose(turn: Turn) -> int:
        board = turn.board
        answer = policy(observe(board))
        numbers = np.ravel(answer.tolist() if hasattr(answer, "tolist") else answer).tolist()
        if len(numbers) == 1:
            column: int = numbers[0]
            return column
        if len(numbers) != board.rules.columns:
            raise DropfourError(
                f"the policy returned {len(numbers)} numbers; "
                f"return a column, or a score for each of the {board.rules.columns}"
            )
        return max(board.open_columns, key=numbers.__getitem__)

    choose.__name__ = getattr(policy, "__name__", type(policy).__name__)
    return choose
