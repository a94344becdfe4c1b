"""A match's blunders: the moves by which each side gave away a result."""

import heapq
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from dropfour_bots.analysis.sentences import result_word
from dropfour_bots.analysis.values import Values
from dropfour_bots.review import MoveReview, plies_to_end, result_of, surest_columns
from dropfour_client.display.words import either
from dropfour_client.lab.match.tally import Played
from dropfour_protocol import Board, Rules, format_moves
from dropfour_protocol.rules import STANDARD

# Where each begins, in discs on the standard board. On another, it is as full.
STAGES = {"opening": 0, "middle game": 16, "endgame": 26}

# The coach's causes, and one for the blunders that it gives none: those from a win to a draw. Its
# missed wins are split, since passing over a four is a bug, and the rest need a deeper search.
CAUSES = {
    "missed_win": "missed a win",
    "missed_forced_win": "missed a forced win",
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
# For each game off the standard board: to judge its moves, and as long again for their causes.
_REVIEW_SECONDS = 1.0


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
        if cause and cause.kind == "missed_win" and cause.line:
            return cls(board.moves, review, "missed_forced_win")
        unexplained = "far_threat" if review.played.high < 0 else "only_draws"
        return cls(board.moves, review, cause.kind if cause else unexplained)

    def shares_a_game(self, other: "Blunder") -> bool:
        ours, theirs = (*self.moves, self.review.column), (*other.moves, other.review.column)
        return ours[: len(theirs)] == theirs[: len(ours)]


@dataclass
class Blunders:
    """One side's moves, judged by the solver. Those that are `unknown` count for nothing."""

    side: int
    moves_by_stage: Counter[str] = field(default_factory=Counter)
    found: Counter[Blunder] = field(default_factory=Counter)
    slowest: list[SlowMove] = field(default_factory=list)
    unknown: int = 0

    def add(self, game: Played, values: Values) -> None:
        played, plies = game.record.moves, game.plies(self.side)
        values.allow(2 * _REVIEW_SECONDS)
        whole, start = Board.after(played, values.rules), game.record.opening
        for move in reversed(values.review_game(whole, seconds=_REVIEW_SECONDS, start=start).moves):
            if move.ply in plies:
                self.add_move(Board.after(played[: move.ply], values.rules), move, values)
        timed = [
            SlowMove(thought.ms, game.number + 1, played[:ply])
            for ply, thought in enumerate(game.record.thoughts)
            if thought and ply in plies
        ]
        self.slowest = heapq.nlargest(_SLOWEST_MOVES, self.slowest + timed)

    def add_move(self, board: Board, move: MoveReview, values: Values | None = None) -> None:
        """With `values`, a blunder's cause is found too."""
        if not move.is_judged:
            self.unknown += 1
            return
        if move.is_blunder:
            blunder = (
                Blunder.explained(board, move, values) if values else Blunder(board.moves, move)
            )
            self.found[blunder] += 1
        self.moves_by_stage[stage_of(move.ply, move.rules)] += 1

    @property
    def moves(self) -> int:
        return self.moves_by_stage.total()

    @property
    def by_cause(self) -> dict[str, int]:
        """How many blunders have each known cause, the commonest first."""
        return dict(Counter(one.cause for one in self.found.elements() if one.cause).most_common())

    @property
    def by_stage(self) -> dict[str, tuple[int, int]]:
        """The blunders and the moves of each stage."""
        found = Counter(stage_of(b.review.ply, b.review.rules) for b in self.found.elements())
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
            scores = move.played.high, move.best.low
            horizon = min(plies_to_end(score, move.ply, move.rules) for score in scores)
            damage = result_of(move.best.low) - result_of(move.played.high)
            return horizon, -damage, -self.found[blunder]

        return sorted(self.found, key=order)

    def to_study(self) -> list[Blunder]:
        chosen: list[Blunder] = []
        for blunder in self.worst_first():
            # One chance missed on move after move is one lesson.
            if len(chosen) < _POSITIONS_TO_STUDY and not any(map(blunder.shares_a_game, chosen)):
                chosen.append(blunder)
        return chosen


def stage_of(ply: int, rules: Rules) -> str:
    begun = [name for name, first in STAGES.items() if ply / rules.cells >= first / STANDARD.cells]
    return begun[-1]


def describe_blunder(blunder: Blunder) -> str:
    moves = format_moves(blunder.moves, blunder.review.rules)
    return f"  {moves or '-'}: {describe_mistake(blunder)}"


def describe_mistake(blunder: Blunder) -> str:
    move = blunder.review
    right = either(surest_columns(move.columns), move.rules, between=" or ")
    before, after = result_word(move.best), result_word(move.played)
    why = f" ({CAUSES[blunder.cause]})" if blunder.cause else ""
    return f"played {move.rules.column_names[move.column]}, a {after}; {right} was a {before}{why}"
