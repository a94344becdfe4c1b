"""`check --positions`: a file of positions as a test suite."""

from collections.abc import Sequence

from dropfour_bots.analysis.values import Values
from dropfour_bots.review import review_of
from dropfour_bots.solver import Solver
from dropfour_client.display.words import counted
from dropfour_client.games.solvable import Solved, patient_judge
from dropfour_client.lab.match.blunders import Blunder, describe_blunder
from dropfour_protocol import Board

_MOST_SHOWN = 20
# Off the standard board, for the causes of all the mistakes. No verdict depends on it.
_SECONDS_FOR_CAUSES = 10


def solved_suite(boards: Sequence[Board]) -> list[Solved]:
    """The positions with their answers. Raises Unsolvable if one is beyond the solver."""
    judge = patient_judge(rules := boards[0].rules)
    return [judge.require(board, exact=rules.is_standard) for board in boards]


def judge_answers(answers: Sequence[tuple[Solved, int]]) -> tuple[bool, str]:
    """Whether every column keeps its position's result, and the same in words."""
    rules = answers[0][0].board.rules
    values = Values(Solver(rules=rules))
    values.allow(_SECONDS_FOR_CAUSES)
    reviews = [(board, review_of(board, column, columns)) for (board, columns), column in answers]
    wrong = [(board, move) for board, move in reviews if move.is_blunder]
    summary = f"{len(reviews) - len(wrong):,} of {len(reviews):,} moves keep the exact result"
    if idle := sum(not move.could_blunder for _, move in reviews):
        summary += f", though in {counted(idle, 'position')} every move does"
    lines = [
        describe_blunder(Blunder.explained(b, move, values)) for b, move in wrong[:_MOST_SHOWN]
    ]
    if len(wrong) > _MOST_SHOWN:
        lines.append(f"  and {len(wrong) - _MOST_SHOWN:,} more")
    return not wrong, "\n".join(
        [summary + f". Wrong (columns {rules.column_span}):" * bool(wrong), *lines]
    )
