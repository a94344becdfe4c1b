"""`check --positions`: a file of positions as a test suite."""

from collections.abc import Sequence

from dropfour_bots.analysis.values import Values
from dropfour_bots.solver import Solver
from dropfour_client.display.words import counted
from dropfour_client.lab.match.blunders import Blunder, describe_blunder
from dropfour_protocol import Board

_MOST_SHOWN = 20


def judge_answers(answers: Sequence[tuple[Board, int]]) -> tuple[bool, str]:
    """Whether every column keeps its position's result, and the same in words."""
    values = Values(Solver())
    reviews = [(board, values.review(board, column)) for board, column in answers]
    wrong = [(board, move) for board, move in reviews if move.is_blunder]
    summary = f"{len(reviews) - len(wrong):,} of {len(reviews):,} moves keep the exact result"
    if idle := sum(not move.could_blunder for _, move in reviews):
        summary += f", though in {counted(idle, 'position')} every move does"
    lines = [
        describe_blunder(Blunder.explained(b, move, values)) for b, move in wrong[:_MOST_SHOWN]
    ]
    if len(wrong) > _MOST_SHOWN:
        lines.append(f"  and {len(wrong) - _MOST_SHOWN:,} more")
    return not wrong, "\n".join([summary + ". Wrong (columns 1-7):" * bool(wrong), *lines])
