"""An opponent with a person's faults: it overlooks what is deep, or far from the last move."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from dropfour_bots.bot import Bot, Turn
from dropfour_bots.engine import for_rules
from dropfour_bots.engine.alphabeta import WIN, new_search
from dropfour_bots.engine.solving.budget import NEVER
from dropfour_bots.engine.wide import discs_of
from dropfour_bots.options import require_between
from dropfour_bots.scores import win_at
from dropfour_bots.solver import SearchStopped, Solver
from dropfour_protocol import Board
from dropfour_protocol.rules import STANDARD, Rules


class Level(NamedTuple):
    sight: float  # The plies that it usually sees in the column of the last move.
    doubt: float  # The spread of its judgement of a quiet move, in the evaluation's points.


# Measured by benchmarks/sparring.py.
LEVELS = (
    Level(0.9, 60),
    Level(1.5, 28),
    Level(2.25, 13),
    Level(3.3, 8),
    Level(5.5, 6),
    Level(8.7, 4.5),
    Level(15.5, 3),
    Level(25, 2.5),
    Level(33, 2.5),
    Level(46, 2.5),
)
# On the standard board. On any other, as much is lost from one side to the other.
_SIGHT_KEPT_PER_COLUMN = 0.88
_SIGHT_SPREAD = 0.3
_TABLE_MB = 16
_SHARE_OF_TIME = 0.9
# With no book, it looks no further once a question takes this many, or it would use all its time.
_NODES_A_QUESTION = 200_000

Reaches = Callable[[Board, int, int], bool]


class SparringBot(Bot):
    """Plays a win that it sees, or else the best-looking move that it does not see to lose."""

    def __init__(self, rules: Rules = STANDARD, /, *, level: int = 5) -> None:
        self._level = LEVELS[require_between("sparring's level", level, 1, len(LEVELS)) - 1]
        self._solver = _shared_solver(rules)
        self._nodes = None if rules.is_standard else _NODES_A_QUESTION
        _appeal(Board(rules=rules), 0)

    def choose(self, turn: Turn) -> int:
        deadline = time.monotonic() + turn.time_ms / 1000 * _SHARE_OF_TIME
        board, rng, nodes_before = turn.board, turn.rng, self._solver.nodes
        width = board.rules.columns
        last = board.moves[-1] if board.moves else width // 2
        sight = [
            self._level.sight
            * _SIGHT_KEPT_PER_COLUMN ** (abs(column - last) * (STANDARD.columns - 1) / (width - 1))
            * rng.lognormvariate(0, _SIGHT_SPREAD)
            for column in range(width)
        ]
        liked = sorted(
            board.open_columns,
            key=lambda column: -rng.gauss(_appeal(board, column), self._level.doubt),
        )

        def reaches(position: Board, column: int, score: int) -> bool:
            seconds = deadline - time.monotonic()
            return self._solver.reaches(position, column, score, seconds=seconds, nodes=self._nodes)

        text = "It stopped early. Each number is the most plies that it might have seen there."
        with suppress(SearchStopped):
            for column in _looking_further(board, liked, sight, reaches):
                choice = column
            text = "Each number is how many plies ahead it happened to see in that column."
        turn.report(
            work=self._solver.nodes - nodes_before,
            columns={column: int(sight[column]) for column in board.open_columns},
            text=text,
        )
        return choice


def _looking_further(
    board: Board, columns: list[int], sight: list[float], reaches: Reaches
) -> Iterator[int]:
    """Yield the choice so far. A line is seen if the column of its first move is seen that far."""

    def is_refuted(column: int, plies: int) -> bool:
        after = board.drop(column)
        win = win_at(len(board.moves) + plies, board.rules)
        return not reaches(board, column, 1 - win) and any(
            sight[reply] >= plies and reaches(after, reply, win) for reply in after.open_columns
        )

    yield columns[0]
    for plies in range(1, min(int(max(sight)), board.rules.cells - len(board.moves)) + 1):
        if plies % 2:
            win = win_at(len(board.moves) + plies, board.rules)
            for column in columns:
                if sight[column] >= plies and reaches(board, column, win):
                    yield column
                    return
        else:
            columns = [column for column in columns if not is_refuted(column, plies)]
            yield from columns[:1]
            if len(columns) < 2:
                return


def _appeal(board: Board, column: int) -> int:
    """How the board looks after the move, with no thought of any reply."""
    after, search = board.drop(column), new_search(deadline=NEVER, uses_evaluation=True)
    negamax = for_rules(board.rules, "alphabeta").negamax
    return -int(negamax(search, *discs_of(after), 0, -WIN, WIN))


@cache
def _shared_solver(rules: Rules) -> Solver:
    """One table serves every level in a process. It saves time, and changes no proof."""
    solver = Solver(rules=rules, table_mb=_TABLE_MB)
    solver.clear()
    if rules.is_standard:
        solver.scores(Board())
    return solver
