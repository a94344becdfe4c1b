"""What the solver has proved of each position, and how its time is shared out."""

import math
import time
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from threading import Event
from typing import TYPE_CHECKING, NamedTuple

from dropfour_bots.review import (
    Columns,
    MoveReview,
    Review,
    best_of,
    exact_columns,
    is_exact,
    review_of,
)
from dropfour_bots.scores import Bounds, win_at
from dropfour_protocol import Board

if TYPE_CHECKING:
    from dropfour_bots.solver import Solver

POSITION_SECONDS = 1.0
# Enough to find the wins and losses that are a few moves away, on any board.
_GLANCE_NODES_PER_COLUMN = 4096
# In a review, each hard position gets this share of the time that is left.
_SHARE_FOR_ONE = 1 / 3
# Earlier positions are harder still, so a review gives up after this many failures in a row.
_MOST_FAILURES = 2
_POSITIONS_KEPT = 20_000


class _Known(NamedTuple):
    columns: Columns
    # The most that a search of it has been given.
    seconds: float
    nodes: int


class Proofs:
    """The solver, with a memory of its proofs. A search raises SearchStopped once `stop` is set.

    On the standard board the book puts every position in reach, so all is exact and no time limit
    applies. On any other, a search ends on time with the bounds that it has proved.
    """

    def __init__(self, solver: "Solver") -> None:
        self.rules = solver.rules
        self.stop = Event()
        self._solver = solver
        self._known: dict[tuple[int, int], _Known] = {}
        self._deadline = math.inf

    def allow(self, seconds: float) -> None:
        """Limit all the searches from now on to this long in all."""
        if not self.rules.is_standard:
            self._deadline = time.monotonic() + seconds

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    def columns(self, board: Board) -> Columns:
        """What is known already, or else what a search proves."""
        known = self._known.get(_key(board))
        return known.columns if known else self.search(board)

    def search(self, board: Board, seconds: float = POSITION_SECONDS, nodes: int = 0) -> Columns:
        """Prove more, unless all is exact, or a search about as long has been tried."""
        seconds = min(seconds, self.seconds_left)
        if known := self._known.get(_key(board)):
            is_tried = known.seconds >= seconds / 2 or 0 < nodes <= known.nodes
            if is_tried or is_exact(known.columns):
                return known.columns
        if self.rules.is_standard:
            return self._learn(board, exact_columns(self._solver.scores(board, stop=self.stop)))
        if not seconds:
            # Any search runs until it first reads the clock, which adds up over a long game.
            return self._learn(board, _without_search(board))
        began = time.monotonic()
        found = self._solver.column_bounds(
            board, seconds=seconds, nodes=nodes or None, stop=self.stop
        )
        if nodes and time.monotonic() - began < seconds:
            return self._learn(board, found, nodes=nodes)
        return self._learn(board, found, seconds=seconds)

    def best(self, board: Board) -> Bounds:
        return best_of(self.columns(board))

    def review(self, board: Board, column: int) -> MoveReview:
        board.drop(column)  # Refuses an illegal move.
        return review_of(board, column, self.columns(board))

    def review_game(self, game: Board, *, seconds: float, start: int = 0) -> Review:
        """The moves from ply `start` on, solved from the end, where the searches are shortest.

        Every position gets a glance. The rest of the time goes to the moves that are not judged
        yet, and then to exact scores. Positions met before get no more, so asking again is quick.
        """
        steps = list(pairwise(positions_of(game)[start:]))[::-1]
        new = [(board, after) for board, after in steps if _key(board) not in self._known]
        deadline = self._deadline
        self.allow(min(seconds, self.seconds_left))
        try:
            nodes = _GLANCE_NODES_PER_COLUMN * self.rules.columns
            for board, _ in new:
                self.search(board, self.seconds_left * _SHARE_FOR_ONE, nodes)
            self._deepen(new, lambda move: move.is_judged)
            self._deepen(new, lambda move: is_exact(move.columns))
            return Review(tuple(self._review_step(*step) for step in steps)[::-1])
        finally:
            self._deadline = deadline

    def reaches(self, board: Board, column: int, score: int) -> bool | None:
        """Whether the move scores at least this. None if the time ran out."""
        from dropfour_bots.solver import SearchStopped

        seconds = None if self.rules.is_standard else min(self.seconds_left, POSITION_SECONDS)
        try:
            return self._solver.reaches(board, column, score, seconds=seconds, stop=self.stop)
        except SearchStopped:
            if self.stop.is_set():
                raise
            return None

    def _deepen(
        self, steps: Sequence[tuple[Board, Board]], is_enough: Callable[[MoveReview], bool]
    ) -> None:
        failures = 0
        for board, after in steps:
            if failures < _MOST_FAILURES and not is_enough(self._review_step(board, after)):
                self.search(board, self.seconds_left * _SHARE_FOR_ONE)
                failures = 0 if is_enough(self._review_step(board, after)) else failures + 1

    def _review_step(self, board: Board, after: Board) -> MoveReview:
        """What is proved of the next position holds for the move that led to it."""
        column, columns = after.moves[-1], self.columns(board)
        if not is_exact(columns) and (later := self._known.get(_key(after))):
            found = list(columns)
            found[column] = best_of(later.columns).negated()
            columns = self._learn(board, found)
        return review_of(board, column, columns)

    def _learn(
        self, board: Board, found: Sequence[Bounds | None], *, seconds: float = 0, nodes: int = 0
    ) -> Columns:
        old = self._known.pop(_key(board), _Known(tuple(found), 0, 0))
        columns = tuple(
            one and other and Bounds(max(one.low, other.low), min(one.high, other.high))
            for one, other in zip(old.columns, found, strict=True)
        )
        if len(self._known) >= _POSITIONS_KEPT:
            del self._known[next(iter(self._known))]
        self._known[_key(board)] = _Known(columns, max(seconds, old.seconds), max(nodes, old.nodes))
        return columns


def positions_of(game: Board) -> list[Board]:
    """Every position of the game, from the empty board to the last."""
    return list(accumulate(game.moves, Board.drop, initial=Board(rules=game.rules)))


def _without_search(board: Board) -> Columns:
    """A move wins at once, or else neither side can win sooner than with its next disc."""
    rules, ply = board.rules, len(board.moves)
    now, later = win_at(ply + 1, rules), Bounds(-win_at(ply + 2, rules), win_at(ply + 3, rules))
    bounds = dict.fromkeys(board.open_columns, later)
    bounds |= dict.fromkeys(board.winning_columns(board.to_move), Bounds(now, now))
    return tuple(map(bounds.get, range(rules.columns)))


def _key(board: Board) -> tuple[int, int]:
    return board.mover_discs, board.all_discs
