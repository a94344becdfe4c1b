"""The positions of a rubric's part, and the moves that keep each one's exact result."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from dropfour_client.games.openings import Opening, random_opening, read_unfinished
from dropfour_client.tournament.model import BUILT_IN_POSITIONS, Exam, Plan, TournamentError
from dropfour_protocol import Board, Rules

if TYPE_CHECKING:
    from dropfour_bots.solver import Solver

BUILT_IN_COUNT = 200

_MOST_POSITIONS = 2000
_PLIES = range(10, 30)

Question = tuple[Opening, frozenset[int]]


@dataclass(frozen=True)
class AnswerKey:
    """Only the `exam` is sent to workers, so no bot is ever near the `right` columns."""

    exam: Exam
    right: Sequence[frozenset[int]]

    def count_right(self, columns: Sequence[int | None]) -> int:
        return sum(column in right for column, right in zip(columns, self.right, strict=True))


def read_positions(source: str, rules: Rules) -> Sequence[Opening] | None:
    """Those of a file, or None for the built-in ones."""
    rules.require_standard("exact answers need the solver, which knows")
    if source == BUILT_IN_POSITIONS:
        return None
    positions = read_unfinished(Path(source), rules, "positions")
    if len(positions) > _MOST_POSITIONS:
        raise TournamentError(
            f"{source} has {len(positions):,} positions, and a part takes {_MOST_POSITIONS:,}; "
            "keep fewer"
        )
    return positions


def answer_keys(plan: Plan) -> dict[str, AnswerKey]:
    """By the `positions` of the plan's parts."""
    sources = {part.positions for part in plan.parts_in_play if part.positions}
    return {one: _answer_key(one, plan.settings.rules, plan.settings.seed) for one in sources}


def _answer_key(source: str, rules: Rules, seed: int) -> AnswerKey:
    """The built-in positions are drawn from the seed, so a secret seed gives secret positions."""
    from dropfour_bots.solver import Solver

    solver = Solver()
    if given := read_positions(source, rules):
        questions = [(moves, _right_columns(Board.after(moves), solver)) for moves in given]
    else:
        questions = list(islice(_drawn(seed, solver), BUILT_IN_COUNT))
    positions = tuple(moves for moves, _ in questions)
    digest = hashlib.sha256(repr(positions).encode()).hexdigest()[:16]
    return AnswerKey(Exam(digest, positions), [right for _, right in questions])


def _drawn(seed: int, solver: "Solver") -> Iterator[Question]:
    """Positions in which some move gives the result away, and no line is one disc short."""
    rng = Random(f"positions {seed}")
    for plies in cycle(_PLIES):
        while True:
            board = Board.after(moves := random_opening(rng, plies))
            if not board.winning_columns(board.to_move.other):
                right = _right_columns(board, solver)
                if len(right) < len(board.open_columns):
                    yield moves, right
                    break


def _right_columns(board: Board, solver: "Solver") -> frozenset[int]:
    for score in (1, 0):  # A win, and failing that a draw.
        if columns := [c for c in board.open_columns if solver.reaches(board, c, score)]:
            return frozenset(columns)
    return frozenset(board.open_columns)
