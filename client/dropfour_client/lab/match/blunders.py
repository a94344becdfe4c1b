"""A match's blunders: the moves by which each side gave away a result."""

from collections import Counter
from dataclasses import dataclass, field
from threading import Event
from typing import TYPE_CHECKING

from dropfour_bots.review import MoveReview, result_of, review_move
from dropfour_client.lab.match.tally import Played
from dropfour_protocol import Board
from dropfour_protocol.board import CELLS

if TYPE_CHECKING:
    from dropfour_bots.solver import Solver

_POSITIONS_TO_STUDY = 5


@dataclass(frozen=True)
class Blunder:
    moves: tuple[int, ...]
    review: MoveReview

    def shares_a_game(self, other: "Blunder") -> bool:
        ours, theirs = (*self.moves, self.review.column), (*other.moves, other.review.column)
        return ours[: len(theirs)] == theirs[: len(ours)]


@dataclass
class Blunders:
    """One side's moves, judged by the solver."""

    side: int
    moves: int = 0
    found: Counter[Blunder] = field(default_factory=Counter)

    def add(self, game: Played, solver: "Solver", stop: Event | None = None) -> None:
        played = game.record.moves
        # From the end, so that each search finds the later positions in the table.
        reviews = [
            review_move(Board.after(played[:ply]), played[ply], solver, stop=stop)
            for ply in reversed(game.plies(self.side))
        ]
        for move in reviews:
            self.add_move(played[: move.ply], move)

    def add_move(self, before: tuple[int, ...], move: MoveReview) -> None:
        self.moves += 1
        if move.is_blunder:
            self.found[Blunder(before, move)] += 1

    @property
    def count(self) -> int:
        return self.found.total()

    @property
    def rate(self) -> float:
        return self.count / max(1, self.moves)

    def to_study(self) -> list[Blunder]:
        """Those punished soonest come first: a reader can see why, and a bot can be mended."""

        def order(blunder: Blunder) -> tuple[int, int, int]:
            move = blunder.review
            horizon = min(_plies_to_end(move.ply, s) for s in (move.score, move.best_score))
            damage = result_of(move.best_score) - result_of(move.score)
            return horizon, -damage, -self.found[blunder]

        chosen: list[Blunder] = []
        for blunder in sorted(self.found, key=order):
            # One chance missed on move after move is one lesson.
            if len(chosen) < _POSITIONS_TO_STUDY and not any(map(blunder.shares_a_game, chosen)):
                chosen.append(blunder)
        return chosen


def _plies_to_end(ply: int, score: int) -> int:
    """Roughly: a score counts the discs that the winner has left over."""
    return CELLS - 2 * abs(score) - ply
