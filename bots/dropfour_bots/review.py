"""What each move of a game was worth."""

from collections.abc import Iterable
from dataclasses import dataclass
from threading import Event
from typing import TYPE_CHECKING

from dropfour_protocol import Board, Seat

if TYPE_CHECKING:
    from dropfour_bots.solver import Solver


def result_of(score: int) -> int:
    """1 for a win, 0 for a draw, -1 for a loss."""
    return (score > 0) - (score < 0)


@dataclass(frozen=True)
class MoveReview:
    """`ply` discs were on the board. `scores` are the mover's, by column; None for a full one."""

    ply: int
    seat: Seat
    column: int
    scores: tuple[int | None, ...]

    @property
    def score(self) -> int:
        """What the move played was worth."""
        return self._open_scores[self.column]

    @property
    def best_score(self) -> int:
        return max(self._open_scores.values())

    @property
    def best_columns(self) -> list[int]:
        return [column for column, score in self._open_scores.items() if score == self.best_score]

    @property
    def is_blunder(self) -> bool:
        """The move changed the result: it gave up a win, or a draw."""
        return result_of(self.score) < result_of(self.best_score)

    @property
    def could_blunder(self) -> bool:
        """Some column would have changed the result."""
        return len({result_of(score) for score in self._open_scores.values()}) > 1

    @property
    def _open_scores(self) -> dict[int, int]:
        return {column: score for column, score in enumerate(self.scores) if score is not None}


@dataclass(frozen=True)
class Review:
    moves: tuple[MoveReview, ...]

    def accuracy(self, seat: int) -> float:
        """The share, 0 to 1, of the seat's moves that kept the result, where it could be spoilt.

        Counting every move would flatter whoever loses early, and then has nothing left to lose.
        """
        tests = [move for move in self.moves if move.seat == seat and move.could_blunder]
        return sum(not move.is_blunder for move in tests) / len(tests) if tests else 1.0


def review_move(
    board: Board, column: int, solver: "Solver", *, stop: Event | None = None
) -> MoveReview:
    board.drop(column)  # Refuses an illegal move.
    scores = tuple(solver.scores(board, stop=stop))
    return MoveReview(len(board.moves), board.to_move, column, scores)


def review_game(moves: Iterable[int], solver: "Solver", *, stop: Event | None = None) -> Review:
    played = Board.after(moves).moves
    # From the end, so that each search finds the later positions in the table.
    backwards = [
        review_move(Board.after(played[:ply]), played[ply], solver, stop=stop)
        for ply in reversed(range(len(played)))
    ]
    return Review(tuple(reversed(backwards)))
