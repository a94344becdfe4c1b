"""What each move of a game was worth."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from threading import Event
from typing import TYPE_CHECKING, TypeVar

from dropfour_protocol import Board, Seat
from dropfour_protocol.board import CELLS

if TYPE_CHECKING:
    from dropfour_bots.solver import Solver

T = TypeVar("T")


def result_of(score: int) -> int:
    """1 for a win, 0 for a draw, -1 for a loss."""
    return (score > 0) - (score < 0)


def score_of_win(discs: int) -> int:
    """The winner's score, for a game that ends with this many discs on the board."""
    return (CELLS + 2 - discs) // 2


def moves_to_end(score: int, ply: int) -> int:
    """How many more discs the winner drops, after `ply` discs, given the mover's score."""
    return CELLS // 2 + 1 - abs(score) - (ply + (score < 0)) // 2


@dataclass(frozen=True)
class MoveReview:
    """`ply` discs were on the board. `scores` are the mover's, by column; None for a full one.

    A move that `is_given` belongs to an imposed opening, so the mover does not answer for it.
    """

    ply: int
    seat: Seat
    column: int
    scores: tuple[int | None, ...]
    is_given: bool = False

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
    def keeps(self) -> bool:
        """The move kept the result: it gave up neither a win nor a draw."""
        return result_of(self.score) == result_of(self.best_score)

    @property
    def is_blunder(self) -> bool:
        return not (self.is_given or self.keeps)

    @property
    def could_blunder(self) -> bool:
        """Some column would have changed the result."""
        return not self.is_given and len(set(map(result_of, self._open_scores.values()))) > 1

    @property
    def _open_scores(self) -> dict[int, int]:
        return {column: score for column, score in enumerate(self.scores) if score is not None}


@dataclass(frozen=True)
class Review:
    moves: tuple[MoveReview, ...]

    def with_opening(self, plies: int) -> "Review":
        """The same game, with its first `plies` moves given."""
        return Review(tuple(replace(move, is_given=move.ply < plies) for move in self.moves))

    def accuracy(self, seat: int) -> float | None:
        """The share, 0 to 1, of the seat's moves that kept the result, where it could be spoilt.

        Counting every move would flatter whoever loses early, and then has nothing left to lose.
        It is None if no move could have spoilt the result.
        """
        tests = [move for move in self.moves if move.seat == seat and move.could_blunder]
        return sum(not move.is_blunder for move in tests) / len(tests) if tests else None

    def first_wrong(self, seat: int) -> MoveReview | None:
        """The seat's first move that gave up a win or a draw."""
        return next((move for move in self.moves if move.seat == seat and move.is_blunder), None)

    def was_always_lost(self, seat: int) -> bool:
        """The seat was lost at its first free move, and was never let off."""
        free = [move for move in self.moves if not move.is_given]
        return any(move.seat == seat for move in free) and all(
            move.best_score < 0 if move.seat == seat else move.score > 0 for move in free
        )

    @property
    def costliest(self) -> MoveReview | None:
        """Where a side that was always lost, and so has no blunder, hastened its loss most."""
        slips = [
            move
            for move in reversed(self.moves)
            if not move.is_given
            and move.score < move.best_score
            and self.was_always_lost(move.seat)
        ]
        return max(slips, key=lambda move: move.best_score - move.score, default=None)


def review_move(
    board: Board, column: int, solver: "Solver", *, stop: Event | None = None
) -> MoveReview:
    board.drop(column)  # Refuses an illegal move.
    scores = tuple(solver.scores(board, stop=stop))
    return MoveReview(len(board.moves), board.to_move, column, scores)


def review_game(moves: Iterable[int], solver: "Solver", *, stop: Event | None = None) -> Review:
    return Review(judge_each(moves, partial(review_move, solver=solver, stop=stop)))


def judge_each(moves: Iterable[int], judge: Callable[[Board, int], T]) -> tuple[T, ...]:
    """Judge a game's moves, last first, so that each search finds later positions in the table."""
    played = Board.after(moves).moves
    plies = reversed(range(len(played)))
    return tuple(judge(Board.after(played[:ply]), played[ply]) for ply in plies)[::-1]
