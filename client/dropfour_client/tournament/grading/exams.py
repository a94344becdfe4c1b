"""The positions of a rubric's part, and the moves that keep each one's exact result."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from random import Random

from dropfour_client.games.openings import Opening, random_opening, read_unfinished
from dropfour_client.games.solvable import (
    Solved,
    Unsolvable,
    is_quiet,
    patient_judge,
    solvable_choices,
)
from dropfour_client.tournament.model import BUILT_IN_POSITIONS, Exam, Plan, TournamentError
from dropfour_protocol import Board, Rules
from dropfour_protocol.rules import STANDARD

BUILT_IN_COUNT = 200

_MOST_POSITIONS = 2000
_PLIES = range(10, 30)


@dataclass(frozen=True)
class AnswerKey:
    """An exam and its `right` columns. Workers get only the `exam`, so no bot is near the key."""

    exam: Exam
    right: Sequence[frozenset[int]]

    def count_right(self, columns: Sequence[int | None]) -> int:
        return sum(column in right for column, right in zip(columns, self.right, strict=True))


def read_positions(source: str, rules: Rules) -> Sequence[Opening] | None:
    """A file's positions, or None for the built-in ones."""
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
    """The key to each exam, by the `positions` of the plan's parts."""
    sources = {part.positions for part in plan.parts_in_play if part.positions}
    return {one: _answer_key(one, plan.settings.rules, plan.settings.seed) for one in sources}


def _answer_key(source: str, rules: Rules, seed: int) -> AnswerKey:
    """The built-in positions are drawn from the seed, so a secret seed gives secret positions."""
    given = read_positions(source, rules)
    questions = _solved(given, source, rules) if given else _built_in(rules, seed)
    positions = tuple(one.board.moves for one in questions)
    digest = hashlib.sha256(repr(positions).encode()).hexdigest()[:16]
    return AnswerKey(Exam(digest, positions), [one.right_columns for one in questions])


def _solved(positions: Sequence[Opening], source: str, rules: Rules) -> list[Solved]:
    judge = patient_judge(rules)
    try:
        return [judge.require(Board.after(moves, rules)) for moves in positions]
    except Unsolvable as error:
        raise TournamentError(f"{source}: {error}") from None


def _built_in(rules: Rules, seed: int) -> list[Solved]:
    """Positions in which some move gives the result away, and no line is one disc short."""
    drawn = _of_each_ply(seed) if rules.is_standard else solvable_choices(rules, seed)
    if len(found := list(islice(drawn, BUILT_IN_COUNT))) < BUILT_IN_COUNT:
        raise TournamentError(
            f"the built-in positions must be {BUILT_IN_COUNT} in which the choice matters, and on "
            f"{rules} the solver found only {len(found)}; give the part a file of positions"
        )
    return found


def _of_each_ply(seed: int) -> Iterator[Solved]:
    """The book puts every position of the standard board in reach."""
    rng, judge = Random(f"positions {seed}"), patient_judge(STANDARD)
    for plies in cycle(_PLIES):
        while True:
            board = Board.after(random_opening(rng, plies))
            if is_quiet(board) and (solved := judge.require(board)).choice_matters:
                yield solved
                break
