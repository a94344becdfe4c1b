"""Exact scores of positions."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from threading import Event
from typing import Any, cast

from dropfour_bots.engine.deadline import deadline_after
from dropfour_bots.engine.solving.budget import NEVER
from dropfour_bots.engine.solving.search import BEST_SCORE, UNSOLVED, solve
from dropfour_bots.engine.solving.workspace import Workspace
from dropfour_bots.engine.threads import Threads, Worker
from dropfour_bots.options import require_between
from dropfour_protocol import Board, DropfourError
from dropfour_protocol.board import CELLS, COLUMNS
from dropfour_protocol.rules import STANDARD

_LARGEST_TABLE_MB = 16384
# A search this short is over before anyone could want to interrupt it.
_SHORT_SEARCH_NODES = 1 << 16
# This many take as long as starting threads.
_NODES_BEFORE_THREADS = 1 << 12
_GROUP = 1024
_SOLVER_KNOWS = "the solver knows"

# The mover's discs, all the discs, and the least and the most that matter of the score.
_Question = tuple[int, int, int, int]


def _compiled(kernel: Any) -> Callable[..., int]:
    """The function itself: Numba's dispatcher takes as long as a whole endgame."""
    return cast(Callable[..., int], kernel.get_overload(kernel.signatures[0]))


_solve = _compiled(solve)


class SearchStopped(DropfourError):
    """The search ran out of time, or was told to stop. What it had proved stays in the table."""


class Solver:
    """Scores positions for the side to move, with best play by both.

    0 is a draw. A win is 22 less the winner's discs at the end, and a loss is the negative.
    A search lets other threads run and answers Ctrl-C. It raises SearchStopped after `seconds`,
    or once `stop` is set. It uses up to `threads` cores, and your own threads may share it too.
    """

    def __init__(self, *, book: bool = True, table_mb: int = 64, threads: int = 1) -> None:
        require_between("the table's size in MB", table_mb, 1, _LARGEST_TABLE_MB)
        self._threads = Threads("the number of threads", threads)
        self._workspace = Workspace(size=table_mb << 20, book=book, threads=self._threads.count)
        self._address = self._workspace.addresses[0]
        self._short_nodes, self._solve_long = _SHORT_SEARCH_NODES, _solve
        if self._threads.count > 1:
            # Importing it compiles it.
            from dropfour_bots.engine.solving.sharing import solve_together

            self._short_nodes, self._solve_long = _NODES_BEFORE_THREADS, _compiled(solve_together)

    @property
    def nodes(self) -> int:
        """How many positions this solver has searched."""
        return self._workspace.nodes

    def clear(self) -> None:
        """Forget earlier searches. Only a measurement needs this."""
        self._workspace.clear()

    def score(
        self, board: Board, *, seconds: float | None = None, stop: Event | None = None
    ) -> int:
        if seconds is None and stop is None and board.rules is STANDARD:
            # Most searches take less time than the Python calls of the general way.
            mover, filled, best = board.mover_discs, board.all_discs, BEST_SCORE
            score = _solve(self._address, mover, filled, -best, best, self._short_nodes, NEVER, 0)
            if score != UNSOLVED:
                return score
        return self._answer(_question(board), _deadline(seconds), stop)

    def score_each(
        self, boards: Iterable[Board], *, seconds: float | None = None, stop: Event | None = None
    ) -> Iterator[int]:
        """The boards' scores in order, each as soon as it is known. `seconds` is for them all."""
        if seconds is None and stop is None and self._threads.count == 1:
            return self._score_one_by_one(boards)
        return self._score_in_groups(iter(boards), _deadline(seconds), stop)

    def scores(
        self, board: Board, *, seconds: float | None = None, stop: Event | None = None
    ) -> list[int | None]:
        """The mover's score after playing each column; None for a full one."""
        _require_solvable(board)
        scores: list[int | None] = [None] * COLUMNS
        questions = {}
        for column in board.open_columns:
            if (after := board.drop(column)).outcome():
                scores[column] = _final_score(after)
            else:
                questions[column] = _question(after)
        replies = self._answers(list(questions.values()), _deadline(seconds), stop)
        for column, reply in zip(questions, replies, strict=True):
            scores[column] = -reply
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
        if (after := board.drop(column)).outcome():
            return _final_score(after) >= score
        question = after.mover_discs, after.all_discs, -score, 1 - score
        return -self._answer(question, _deadline(seconds), stop) >= score

    def _score_one_by_one(self, boards: Iterable[Board]) -> Iterator[int]:
        """As `score`, less its call, which would add a sixth to an endgame."""
        address, best = self._address, BEST_SCORE
        for board in boards:
            mover, filled, score = board.mover_discs, board.all_discs, UNSOLVED
            if board.rules is STANDARD:
                score = _solve(address, mover, filled, -best, best, _SHORT_SEARCH_NODES, NEVER, 0)
            yield self._answer(_question(board), NEVER, None) if score == UNSOLVED else score

    def _score_in_groups(
        self, boards: Iterator[Board], deadline: int, stop: Event | None
    ) -> Iterator[int]:
        while questions := list(map(_question, islice(boards, _GROUP))):
            # The shortest searches never read the clock.
            if deadline_after(0) >= deadline:
                raise _stopped(stop)
            yield from self._answers(questions, deadline, stop)

    def _answer(self, question: _Question, deadline: int, stop: Event | None) -> int:
        """A short search is done here, and a long one on threads while we watch."""
        score = self._short_search(question, self._short_nodes, deadline, stop)
        if score == UNSOLVED:
            [score] = self._long_searches([question], deadline, stop)
        return score

    def _answers(
        self, questions: list[_Question], deadline: int, stop: Event | None
    ) -> Iterator[int]:
        if self._threads.count == 1:
            yield from (self._answer(question, deadline, stop) for question in questions)
            return
        scores = [
            self._short_search(q, self._short_nodes // len(questions), deadline, stop)
            for q in questions
        ]
        left = [q for q, score in zip(questions, scores, strict=True) if score == UNSOLVED]
        with closing(self._long_searches(left, deadline, stop)) as found:
            for score in scores:
                yield next(found) if score == UNSOLVED else score

    def _short_search(
        self, question: _Question, nodes: int, deadline: int, stop: Event | None
    ) -> int:
        if stop and stop.is_set():
            raise _stopped(stop)
        score = _solve(self._address, *question, nodes, deadline, 0)
        if score == UNSOLVED and deadline_after(0) >= deadline:
            raise _stopped(stop)
        return score

    def _long_searches(
        self, questions: list[_Question], deadline: int, stop: Event | None
    ) -> Generator[int, None, None]:
        """Each thread takes a question. When none is left to take, it helps with the others'."""
        unanswered = dict.fromkeys(questions)

        def search(question: _Question, worker: Worker) -> int:
            address, flag = self._workspace.addresses[worker.number], worker.stop_flag.ctypes.data
            score = self._solve_long(address, *question, NEVER, deadline, flag)
            unanswered.pop(question, None)
            return score

        def help_others(worker: Worker) -> int:
            for question in list(unanswered):
                if question in unanswered:
                    search(question, worker)
            return UNSOLVED

        jobs = [partial(search, q) for q in questions] + [help_others] * (self._threads.count - 1)
        with closing(self._threads.run(jobs, deadline=deadline, watch=True, stop=stop)) as scores:
            for _ in questions:
                if (score := next(scores, UNSOLVED)) == UNSOLVED:
                    raise _stopped(stop)
                yield score


def _stopped(stop: Event | None) -> SearchStopped:
    cause = "was stopped" if stop and stop.is_set() else "ran out of time"
    return SearchStopped(f"the search {cause}")


def _final_score(board: Board) -> int:
    """For the player who ended the game."""
    outcome = board.outcome()
    return 0 if outcome and outcome.winner is None else (CELLS + 2 - len(board.moves)) // 2


def _question(board: Board) -> _Question:
    _require_solvable(board)
    return board.mover_discs, board.all_discs, -BEST_SCORE, BEST_SCORE


def _deadline(seconds: float | None) -> int:
    return NEVER if seconds is None else deadline_after(seconds * 1000)


def _require_solvable(board: Board) -> None:
    board.rules.require_standard(_SOLVER_KNOWS)
    if board.outcome() is not None:
        raise DropfourError(
            f"move {len(board.moves)} of '{board}' ends the game; take it back to get a score"
        )
