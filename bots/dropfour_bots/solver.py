"""Exact scores of positions."""

from collections.abc import Iterable, Iterator
from itertools import islice
from threading import Event
from typing import TypedDict, Unpack

from dropfour_bots.engine.deadline import deadline_after
from dropfour_bots.engine.solving.budget import NEVER
from dropfour_bots.engine.solving.prover import Limit, Prover, Question
from dropfour_bots.engine.wide import discs_of, words_for
from dropfour_bots.options import require_between
from dropfour_bots.scores import Bounds, win_at
from dropfour_protocol import Board, DropfourError
from dropfour_protocol.rules import STANDARD, Rules, RulesError

_LARGEST_TABLE_MB = 16384
_GROUP = 1024


class SearchStopped(DropfourError):
    """The search reached its limit, or was told to stop. What it had proved stays in the table."""


class Limits(TypedDict, total=False):
    """What may end a search early. A limit on `nodes` does not depend on the machine's speed."""

    seconds: float | None
    nodes: int | None
    stop: Event | None


class Solver:
    """Scores positions under one set of rules, for the side to move, with best play by both.

    0 is a draw. A win is 1 with the winner's last possible disc, and one more for each disc sooner;
    a loss is the negative. A `weak` search gives only 1, 0 or -1, and is quicker.

    A search lets other threads run and answers Ctrl-C. It uses up to `threads` cores, and your own
    threads may share it too. At one of its `Limits` it raises SearchStopped, except that `bounds`
    and `column_bounds` return what they have proved by then.
    """

    def __init__(
        self, *, rules: Rules = STANDARD, book: bool = True, table_mb: int = 64, threads: int = 1
    ) -> None:
        require_between("the table's size in MB", table_mb, 1, _LARGEST_TABLE_MB)
        self.rules = rules
        self._prover = prover = Prover(rules, book=book, table_mb=table_mb, threads=threads)
        self._best = win_at(1, rules)
        # Most searches take less time than the Python calls of the general way. Boards under these
        # rules go straight to the kernel first.
        self._direct = rules if words_for(rules) == 1 else None
        self._kernel = prover.solve, prover.workspace.addresses[0], self._best, prover.short_nodes

    @property
    def nodes(self) -> int:
        """How many positions this solver has searched."""
        return int(self._prover.workspace.nodes)

    def clear(self) -> None:
        """Forget earlier searches, so that the next does not depend on them."""
        self._prover.workspace.clear()

    def score(self, board: Board, *, weak: bool = False, **limits: Unpack[Limits]) -> int:
        if board.rules is self._direct and not (weak or limits):
            solve, address, best, nodes = self._kernel
            mover, filled = board.mover_discs, board.all_discs
            low, high = solve(address, mover, filled, -best, best, False, nodes, NEVER, 0)
            if low == high:
                return low
        [score] = self._answers([self._question(board, weak)], self._limit(**limits))
        return score

    def score_each(
        self, boards: Iterable[Board], *, weak: bool = False, **limits: Unpack[Limits]
    ) -> Iterator[int]:
        """The boards' scores in order, each as soon as it is known. A limit is for them all."""
        limit = self._limit(**limits)
        if limit == Limit() and not weak and self._prover.threads.count == 1:
            return self._score_one_by_one(boards)
        return self._score_in_groups(iter(boards), weak, limit)

    def scores(
        self, board: Board, *, weak: bool = False, **limits: Unpack[Limits]
    ) -> list[int | None]:
        """The mover's score after playing each column; None for a full one."""
        questions = self._after_each_column(board, weak)
        replies = self._answers(list(questions.values()), self._limit(**limits))
        scores = {column: -reply for column, reply in zip(questions, replies, strict=True)}
        return list(map(scores.get, range(self.rules.columns)))

    def reaches(self, board: Board, column: int, score: int, **limits: Unpack[Limits]) -> bool:
        """Whether playing `column` scores at least `score`. Much quicker than asking how much."""
        self._require_solvable(board)
        question = self._after(board, column, weak=False)
        if question.answer is None:
            question = question._replace(low=-score, high=1 - score)
        [reply] = self._answers([question], self._limit(**limits))
        return -reply >= score

    def bounds(self, board: Board, *, weak: bool = False, **limits: Unpack[Limits]) -> Bounds:
        """As much of the score as can be proved within the limits."""
        return self._proved([self._question(board, weak)], self._limit(**limits))[0]

    def column_bounds(
        self, board: Board, *, weak: bool = False, **limits: Unpack[Limits]
    ) -> list[Bounds | None]:
        """As `bounds`, for playing each column; None for a full one. They share the limits."""
        questions = self._after_each_column(board, weak)
        replies = self._proved(list(questions.values()), self._limit(**limits))
        bounds = dict(zip(questions, map(Bounds.negated, replies), strict=True))
        return list(map(bounds.get, range(self.rules.columns)))

    def _score_one_by_one(self, boards: Iterable[Board]) -> Iterator[int]:
        """As `score`, less its call, which would add a sixth to an endgame."""
        (solve, address, best, nodes), direct = self._kernel, self._direct
        for board in boards:
            if board.rules is direct:
                mover, filled = board.mover_discs, board.all_discs
                low, high = solve(address, mover, filled, -best, best, False, nodes, NEVER, 0)
                if low == high:
                    yield low
                    continue
            yield from self._answers([self._question(board, weak=False)], Limit())

    def _score_in_groups(self, boards: Iterator[Board], weak: bool, limit: Limit) -> Iterator[int]:
        while questions := [self._question(board, weak) for board in islice(boards, _GROUP)]:
            # The shortest searches never look at their limits.
            if self._prover.is_past(limit):
                raise _stopped(limit)
            yield from self._answers(questions, limit)

    def _answers(self, questions: list[Question], limit: Limit) -> Iterator[int]:
        for question in self._prover.narrow(questions, limit):
            if (answer := question.answer) is None:
                raise _stopped(limit)
            yield answer

    def _proved(self, questions: list[Question], limit: Limit) -> list[Bounds]:
        questions = self._prover.narrow_fairly(questions, limit)
        if limit.stop and limit.stop.is_set():
            raise _stopped(limit)
        return [question.bounds for question in questions]

    def _limit(
        self, seconds: float | None = None, nodes: int | None = None, stop: Event | None = None
    ) -> Limit:
        deadline = NEVER if seconds is None else deadline_after(seconds * 1000)
        return Limit(deadline, NEVER if nodes is None else min(self.nodes + nodes, NEVER), stop)

    def _question(self, board: Board, weak: bool) -> Question:
        self._require_solvable(board)
        return Question(*discs_of(board), -self._best, self._best, weak)

    def _after_each_column(self, board: Board, weak: bool) -> dict[int, Question]:
        self._require_solvable(board)
        return {column: self._after(board, column, weak) for column in board.open_columns}

    def _after(self, board: Board, column: int, weak: bool) -> Question:
        """The opponent's score after a move. It is answered already if the move ends the game."""
        after = board.drop(column)
        if (outcome := after.outcome()) is None:
            return Question(*discs_of(after), -self._best, self._best, weak)
        score = 0 if outcome.winner is None else -win_at(len(after.moves), self.rules)
        return Question(*discs_of(after), score, score, weak)

    def _require_solvable(self, board: Board) -> None:
        if board.rules != self.rules:
            raise RulesError(
                f"this solver is for {self.rules}, and the position is on {board.rules}; "
                "make one with Solver(rules=board.rules)"
            )
        if board.outcome() is not None:
            raise DropfourError(
                f"move {len(board.moves)} of '{board}' ends the game; take it back to get a score"
            )


def _stopped(limit: Limit) -> SearchStopped:
    if limit.stop and limit.stop.is_set():
        return SearchStopped("the search was stopped")
    is_late = deadline_after(0) >= limit.deadline
    return SearchStopped(f"the search ran out of {'time' if is_late else 'nodes'}")
