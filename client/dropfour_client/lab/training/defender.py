"""Test games in which a pupil moves first, and so can always win, against a perfect defender."""

from collections.abc import Callable
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING

from dropfour_protocol import Board, Rules, Seat
from dropfour_protocol.board import CELLS
from dropfour_protocol.rules import STANDARD

if TYPE_CHECKING:
    from dropfour_bots.solver import Solver

TEST_GAMES = 200

_OPENING_PLIES = 12
_PLIES_TO_LAST = 12
_REMEMBERED_POSITIONS = 100_000
_POINTS = {Seat.FIRST: 1.0, None: 0.5, Seat.SECOND: 0.0}

Pupil = Callable[[Board], int]
# The columns among which an opponent picks at random, or none if it is certain to win.
Opponent = Callable[[Board], list[int]]


def play_test(pupil: Pupil, opponent: Opponent, number: int, rules: Rules = STANDARD) -> float:
    """The pupil's points. A game's number is its seed, so every test asks the same questions."""
    rng, board = Random(number), Board(rules=rules)
    while not (outcome := board.outcome()):
        if board.to_move is Seat.FIRST:
            board = board.drop(pupil(board))
        elif columns := opponent(board):
            board = board.drop(rng.choice(columns))
        else:
            return _POINTS[Seat.SECOND]
    return _POINTS[outcome.winner]


def perfect_defender(solver: "Solver") -> Opponent:
    """It plays best-scoring moves, but varies a lost opening so that no one line will beat it."""

    @lru_cache(_REMEMBERED_POSITIONS)
    def defences(board: Board) -> list[int]:
        best, plies = solver.score(board), len(board.moves)
        if best > 0:
            return []
        enough = best
        if best < 0 and plies < _OPENING_PLIES:
            enough = min(best, _score_if_lost_at(plies + _PLIES_TO_LAST))
        return [column for column in board.open_columns if solver.reaches(board, column, enough)]

    return defences


def _score_if_lost_at(ply: int) -> int:
    """The second player's score when the first wins with the game's disc number `ply`."""
    return (ply + 1) // 2 - (CELLS // 2 + 1)
