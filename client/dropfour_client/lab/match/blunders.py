"""A match's blunders: the moves by which each side gave away a result."""

import heapq
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from dropfour_bots.analysis.sentences import result_word
from dropfour_bots.analysis.values import Values
from dropfour_bots.review import MoveReview, result_of
from dropfour_client.display.words import either
from dropfour_client.lab.match.tally import Played
from dropfour_protocol import Board, format_moves
from dropfour_protocol.board import CELLS

# By the number of discs on the board.
STAGES = {"opening": range(16), "middle game": range(16, 26), "endgame": range(26, CELLS)}

# The coach's causes, and one for the blunders that it gives none: those from a win to a draw.
CAUSES = {
    "missed_win": "missed a win",
    "missed_block": "missed a block",
    "two_wins": "faced two threats",
    "under_win": "played under a winning cell",
    "double_threat": "allowed a double threat",
    "forced_line": "allowed a run of threats",
    "wasted_threat": "wasted a threat",
    "trap": "allowed a trap",
    "no_safe_move": "left too few safe moves",
    "off_centre": "gave up the centre",
    "far_threat": "lost a long fight",
    "only_draws": "let a deep win go",
}

_POSITIONS_TO_STUDY = 5
_SLOWEST_MOVES = 3


class SlowMove(NamedTuple):
    """`game` counts from 1, and `moves` are those before this one."""

    ms: float
    game: int
    moves: tuple[int, ...]


@dataclass(frozen=True)
class Blunder:
    """`cause` is a key of CAUSES, if the coach was asked."""

    moves: tuple[int, ...]
    review: MoveReview
    cause: str = ""

    @classmethod
    def explained(cls, board: Board, review: MoveReview, values: Values) -> "Blunder":
        cause = values.verdict(board, review.column).cause
        return cls(board.moves, review, cause.kind if cause else "only_draws")

    def shares_a_game(self, other: "Blunder") -> bool:
        ours, theirs = (*self.moves, self.review.column), (*other.moves, other.review.column)
        return ours[: len(theirs)] == theirs[: len(ours)]


@dataclass
class Blunders:
    """One side's moves, judged by the solver."""

    side: int
    moves_by_stage: Counter[str] = field(default_factory=Counter)
    found: Counter[Blunder] = field(default_factory=Counter)
    slowest: list[SlowMove] = field(default_factory=list)

    def add(self, game: Played, values: Values) -> None:
        played, plies = game.record.moves, game.plies(self.side)
        # From the end, so that each search finds the later positions in the table.
        for ply in reversed(plies):
            board = Board.after(played[:ply])
            self.add_move(board, values.review(board, played[ply]), values)
        timed = [
            SlowMove(thought.ms, game.number + 1, played[:ply])
            for ply, thought in enumerate(game.record.thoughts)
            if thought and ply in plies
        ]
        self.slowest = heapq.nlargest(_SLOWEST_MOVES, self.slowest + timed)

    def add_move(self, board: Board, move: MoveReview, values: Values | None = None) -> None:
        """With `values`, a blunder's cause is found too."""
        if move.is_blunder:
            blunder = (
                Blunder.explained(board, move, values) if values else Blunder(board.moves, move)
            )
            self.found[blunder] += 1
        self.moves_by_stage[stage_of(move.ply)] += 1

    @property
    def moves(self) -> int:
        return self.moves_by_stage.total()

    @property
    def by_cause(self) -> dict[str, int]:
        """The commonest first."""
        return dict(Counter(blunder.cause for blunder in self.found.elements()).most_common())

    @property
    def by_stage(self) -> dict[str, tuple[int, int]]:
        """The blunders and the moves of each stage."""
        found = Counter(stage_of(blunder.review.ply) for blunder in self.found.elements())
        return {stage: (found[stage], self.moves_by_stage[stage]) for stage in STAGES}

    @property
    def count(self) -> int:
        return self.found.total()

    @property
    def rate(self) -> float:
        return self.count / max(1, self.moves)

    def worst_first(self) -> list[Blunder]:
        """Those punished soonest come first: a reader can see why, and a bot can be mended."""

        def order(blunder: Blunder) -> tuple[int, int, int]:
            move = blunder.review
            horizon = min(_plies_to_end(move.ply, s) for s in (move.score, move.best_score))
            damage = result_of(move.best_score) - result_of(move.score)
            return horizon, -damage, -self.found[blunder]

        return sorted(self.found, key=order)

    def to_study(self) -> list[Blunder]:
        chosen: list[Blunder] = []
        for blunder in self.worst_first():
            # One chance missed on move after move is one lesson.
            if len(chosen) < _POSITIONS_TO_STUDY and not any(map(blunder.shares_a_game, chosen)):
                chosen.append(blunder)
        return chosen


def stage_of(ply: int) -> str:
    return next(name for name, plies in STAGES.items() if ply in plies)


def describe_blunder(blunder: Blunder) -> str:
    return f"  {format_moves(blunder.moves) or '-'}: {describe_mistake(blunder)}"


def describe_mistake(blunder: Blunder) -> str:
    move = blunder.review
    right = either(move.best_columns, between=" or ")
    before, after = result_word(move.best_score), result_word(move.score)
    why = f" ({CAUSES[blunder.cause]})" if blunder.cause else ""
    return f"played {move.column + 1}, a {after}; {right} was a {before}{why}"


def _plies_to_end(ply: int, score: int) -> int:
    """Roughly: a score counts the discs that the winner has left over."""
    return CELLS - 2 * abs(score) - ply
