import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from dropfour_bots.bot import Bot, Turn
from dropfour_bots.engine.bitboard import CENTRE_FIRST
from dropfour_bots.solver import SearchStopped, Solver
from dropfour_protocol import Board
from dropfour_protocol.board import CELLS

_TABLE_MB = 16
# The rest is for stopping the search and answering.
_SHARE_OF_TIME = 0.92
_QUICK_SCORES = 9


class PerfectBot(Bot):
    """Wins soonest, loses latest, and picks at random among equally good moves.

    When time runs out, it plays the best move it has found.
    """

    def __init__(self) -> None:
        self._solver = Solver(table_mb=_TABLE_MB)
        # Off the clock, these bring the table and the book into memory and solve the first moves.
        self._solver.clear()
        self._solver.scores(Board())

    def choose(self, turn: Turn) -> int:
        deadline = time.monotonic() + turn.time_ms / 1000 * _SHARE_OF_TIME
        nodes_before = self._solver.nodes

        def reaches(column: int, score: int) -> bool:
            seconds = deadline - time.monotonic()
            return self._solver.reaches(turn.board, column, score, seconds=seconds)

        text = "Time ran out, so this is the best move that it had found."
        with suppress(SearchStopped):
            for column in _better_and_better(turn, reaches):
                best = column
            text = "It has proved that no move is better."
        turn.report(work=self._solver.nodes - nodes_before, text=text)
        return best


def _better_and_better(turn: Turn, reaches: Callable[[int, int], bool]) -> Iterator[int]:
    """Yield the column to play if the next question goes unanswered. The last is the best."""
    open_columns = turn.board.open_columns
    columns = [column for column in CENTRE_FIRST if column in open_columns]
    yield columns[0]
    high = (CELLS + 1 - len(turn.board.moves)) // 2
    low = -high
    for target in _targets(high):
        if len(columns) == 1:
            return
        if not low < target <= high:
            continue
        for index, column in enumerate(columns):
            # A move that may hold is better than one known to lose.
            if target <= 0:
                yield column
            if reaches(column, target):
                low, columns = target, columns[index:]
                break
        else:
            high = target - 1
        yield columns[0]
    turn.rng.shuffle(columns)
    yield next(column for column in columns if reaches(column, low))


def _targets(best: int) -> Iterator[int]:
    """Every score, the most urgent first: quick endings, a draw, a win, then their lengths."""
    for score in range(best, max(best - _QUICK_SCORES, 0), -1):
        yield from (score, 1 - score)
    yield from range(best + 1)
    yield from range(-1, -best, -1)
