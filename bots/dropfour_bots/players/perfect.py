import time
from collections.abc import Iterator
from contextlib import suppress

from dropfour_bots.bot import Bot, Turn
from dropfour_bots.solver import SearchStopped, Solver
from dropfour_protocol import Board
from dropfour_protocol.board import CELLS, COLUMNS


class PerfectBot(Bot):
    """Wins soonest, loses latest, and picks at random among equally good moves."""

    def __init__(self, table_mb: int = 16) -> None:
        self._solver = Solver(table_mb=table_mb)
        # Touches every page of the table now, off the clock.
        self._solver.clear()

    def choose(self, turn: Turn) -> int:
        deadline = time.monotonic() + turn.time_ms / 1000 * 0.95
        nodes_before = self._solver.nodes
        columns = turn.board.open_columns
        turn.rng.shuffle(columns)
        column = columns[0]
        with suppress(SearchStopped):
            for column in self._improving(turn.board, columns, deadline):  # noqa: B007
                pass
        turn.report(work=self._solver.nodes - nodes_before)
        return column

    def _improving(self, board: Board, columns: list[int], deadline: float) -> Iterator[int]:
        def reaches(column: int, score: int) -> bool:
            return self._solver.reaches(board, column, score, seconds=deadline - time.monotonic())

        for score in range((CELLS + 1 - len(board.moves)) // 2, 0, -1):
            yield min(columns, key=lambda column: abs(column - COLUMNS // 2))
            for column in columns:
                if reaches(column, score):
                    yield column
                    return
            survivors = [column for column in columns if reaches(column, 1 - score)]
            columns = survivors or columns[:1]
            if len(columns) == 1:
                break
        yield columns[0]
