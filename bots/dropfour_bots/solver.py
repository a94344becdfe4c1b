"""Exact scores of positions."""

import ctypes
from collections.abc import Callable
from threading import Event, Thread
from typing import Any, cast

from dropfour_bots.engine.deadline import deadline_after
from dropfour_bots.engine.solving.budget import NEVER
from dropfour_bots.engine.solving.search import BEST_SCORE, UNSOLVED, solve
from dropfour_bots.engine.solving.workspace import TOTAL_NODES, Workspace
from dropfour_bots.options import require_between
from dropfour_protocol import Board, DropfourError
from dropfour_protocol.board import CELLS, COLUMNS
from dropfour_protocol.rules import STANDARD

_LARGEST_TABLE_MB = 16384
# A search this short is over before anyone could want to interrupt it.
_SHORT_SEARCH_NODES = 1 << 16
_WATCH_SECONDS = 0.02
_SOLVER_KNOWS = "the solver knows"

# The compiled function itself: Numba's dispatcher takes as long as a whole endgame.
_solve: Callable[..., int] = cast(Any, solve).get_overload(cast(Any, solve).signatures[0])


class SearchStopped(DropfourError):
    """The search ran out of time, or was told to stop. What it had proved stays in the table."""


class Solver:
    """Scores positions for the side to move, with best play by both.

    0 is a draw. A win is 22 less the winner's discs at the end, and a loss is the negative.
    A search lets other threads run and answers Ctrl-C. It raises SearchStopped after `seconds`,
    or once `stop` is set. Threads may share a solver.
    """

    def __init__(self, *, book: bool = True, table_mb: int = 64) -> None:
        require_between("the table's size in MB", table_mb, 1, _LARGEST_TABLE_MB)
        self._workspace = Workspace(size=table_mb << 20, book=book)
        self._address = self._workspace.address

    @property
    def nodes(self) -> int:
        """How many positions this solver has searched."""
        return int(self._workspace.words[TOTAL_NODES])

    def clear(self) -> None:
        """Forget earlier searches. Only a measurement needs this."""
        self._workspace.clear()

    def score(
        self, board: Board, *, seconds: float | None = None, stop: Event | None = None
    ) -> int:
        if seconds is None and stop is None and board.rules is STANDARD:
            # Most searches take less time than the Python calls of the general way.
            mover, filled, best = board.mover_discs, board.all_discs, BEST_SCORE
            score = _solve(self._address, mover, filled, -best, best, _SHORT_SEARCH_NODES, NEVER, 0)
            if score != UNSOLVED:
                return score
        _require_solvable(board)
        return self._search(board, -BEST_SCORE, BEST_SCORE, _deadline(seconds), stop)

    def scores(
        self, board: Board, *, seconds: float | None = None, stop: Event | None = None
    ) -> list[int | None]:
        """The mover's score after playing each column; None for a full one."""
        _require_solvable(board)
        deadline = _deadline(seconds)
        scores: list[int | None] = [None] * COLUMNS
        for column in board.open_columns:
            scores[column] = self._after(board, column, -BEST_SCORE, BEST_SCORE, deadline, stop)
        return scores

    def reaches(
        self,
        board: Board,
        column: int,
        score: int,
        *,
        seconds: float | None = None,
        stop: Event | None = None,
    ) -> bool:
        """Whether playing `column` scores at least `score`. Much quicker than asking how much."""
        board.rules.require_standard(_SOLVER_KNOWS)
        return self._after(board, column, score - 1, score, _deadline(seconds), stop) >= score

    def _after(
        self, board: Board, column: int, low: int, high: int, deadline: int, stop: Event | None
    ) -> int:
        after = board.drop(column)
        if outcome := after.outcome():
            return 0 if outcome.winner is None else (CELLS + 2 - len(after.moves)) // 2
        return -self._search(after, -high, -low, deadline, stop)

    def _search(self, board: Board, low: int, high: int, deadline: int, stop: Event | None) -> int:
        if stop and stop.is_set():
            raise SearchStopped("the search was stopped")
        question = (board.mover_discs, board.all_discs, low, high)
        score = _solve(self._address, *question, _SHORT_SEARCH_NODES, deadline, 0)
        if score == UNSOLVED and deadline_after(0) < deadline:
            score = self._search_watched(question, deadline, stop or Event())
        if score == UNSOLVED:
            cause = "was stopped" if stop and stop.is_set() else "ran out of time"
            raise SearchStopped(f"the search {cause}")
        return score

    def _search_watched(self, question: tuple[int, ...], deadline: int, stop: Event) -> int:
        """Compiled code sees neither signals nor events, so it runs on a thread while we watch."""
        score, done, stop_flag = UNSOLVED, Event(), ctypes.c_int64()

        def search() -> None:
            nonlocal score
            score = _solve(self._address, *question, NEVER, deadline, ctypes.addressof(stop_flag))
            done.set()

        try:
            Thread(target=search, name="solver", daemon=True).start()
            while not done.wait(_WATCH_SECONDS):
                stop_flag.value = stop.is_set()
        finally:
            stop_flag.value = True
        return score


def _deadline(seconds: float | None) -> int:
    return NEVER if seconds is None else deadline_after(seconds * 1000)


def _require_solvable(board: Board) -> None:
    board.rules.require_standard(_SOLVER_KNOWS)
    if board.outcome() is not None:
        raise DropfourError(
            f"move {len(board.moves)} of '{board}' ends the game; take it back to get a score"
        )
