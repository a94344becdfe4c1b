"""Positions that the solver can settle, on any board.

Its work is limited by nodes and never by time, so every machine settles the same positions.
"""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from random import Random
from statistics import median_low
from threading import Event
from typing import NamedTuple

from dropfour_bots.review import Columns, exact_columns, result_of
from dropfour_bots.scores import is_small
from dropfour_protocol import Board, DropfourError, Rules

# For a position that we drew, where another would do as well; and for one that a user gave.
DRAWN_NODES, GIVEN_NODES = 100_000, 50_000_000

_BLOCK_RATE = 0.9
_GAMES_TO_FIND_THE_STAGE = 15
_MOST_FROM_ONE_GAME = 3
# After this many games in a row that gave nothing new, the positions have run out.
_PATIENCE = 100


class Unsolvable(DropfourError):
    """A position is too early in its game for the solver."""


class Solved(NamedTuple):
    """A position, with bounds on each column's score that are close enough to give its result."""

    board: Board
    columns: Columns

    @property
    def right_columns(self) -> frozenset[int]:
        """The columns that keep the position's result."""
        results = {column: result_of(one.low) for column, one in enumerate(self.columns) if one}
        best = max(results.values())
        return frozenset(column for column, result in results.items() if result == best)

    @property
    def choice_matters(self) -> bool:
        return len(self.right_columns) < len(self.board.open_columns)


class Judge:
    """Solves positions, or gives up after `nodes`. Threads may share only one with no limit."""

    def __init__(self, rules: Rules, nodes: int | None) -> None:
        from dropfour_bots.solver import Solver  # Numba takes half a second.

        # A table that is emptied for each position must be no larger than its search needs.
        table_mb = 64 if nodes is None else min(2 + nodes // 500_000, 16)
        self._solver, self._nodes = Solver(rules=rules, table_mb=table_mb), nodes

    def solve(
        self, board: Board, *, exact: bool = False, stop: Event | None = None
    ) -> Solved | None:
        """Every column's result, or its `exact` score. None if that is too much work."""
        if exact and self._nodes is None:  # With no limit to share out, this way is quicker.
            return Solved(board, exact_columns(self._solver.scores(board, stop=stop)))
        self._forget()
        columns = self._solver.column_bounds(board, weak=not exact, nodes=self._nodes, stop=stop)
        answers = (one.score if exact else one.result for one in columns if one)
        return None if None in answers else Solved(board, tuple(columns))

    def require(self, board: Board, *, exact: bool = False) -> Solved:
        if solved := self.solve(board, exact=exact):
            return solved
        raise Unsolvable(
            f"the solver cannot settle every move after '{str(board) or '-'}' on {board.rules}; "
            f"it can in most positions of {solvable_plies(board.rules)[0]} discs or more"
        )

    def is_drawn(self, board: Board) -> bool:
        """Whether it is proved to be a draw."""
        self._forget()
        return self._solver.bounds(board, weak=True, nodes=self._nodes).result == 0

    @property
    def work(self) -> int:
        return self._solver.nodes

    def _forget(self) -> None:
        """Under a limit, what earlier positions left in the table would change the answer."""
        if self._nodes is not None:
            self._solver.clear()


def patient_judge(rules: Rules) -> Judge:
    """A judge for the positions that a user gave. On a small board it has no limit."""
    return Judge(rules, None if is_small(rules) else GIVEN_NODES)


def long_game(rules: Rules, rng: Random) -> Iterator[Board]:
    """The positions of a game whose players never complete a line, and mostly block the other's."""
    board = Board(rules=rules)
    while board.open_columns:
        yield board
        wins = board.winning_columns(board.to_move)
        columns = [column for column in board.open_columns if column not in wins]
        if rng.random() < _BLOCK_RATE:
            threats = board.winning_columns(board.to_move.other)
            columns = [column for column in columns if column in threats] or columns
        if not columns:
            return
        board = board.drop(rng.choice(columns))


def is_quiet(board: Board) -> bool:
    """Whether neither side could complete a line with its next disc."""
    return not (board.winning_columns(board.to_move) or board.winning_columns(board.to_move.other))


def solvable_choices(rules: Rules, seed: int | str) -> Iterator[Solved]:
    """Distinct quiet positions in which some move gives the result away, until they run out."""
    rng, judge = Random(f"positions {seed}"), Judge(rules, DRAWN_NODES)
    seen, misses = set[tuple[int, int]](), 0
    while misses < _PATIENCE:
        solved = _from_the_end(list(long_game(rules, rng)), judge)
        new = [one for one in solved if one.choice_matters and _key(one.board) not in seen]
        misses = 0 if new else misses + 1
        for one in rng.sample(new, min(len(new), _MOST_FROM_ONE_GAME)):
            seen.add(_key(one.board))
            yield one


@cache
def solvable_plies(rules: Rules) -> range:
    """From the number of discs at which most positions take a moment, to where most games end."""
    rng, judge = Random("stage"), Judge(rules, DRAWN_NODES)
    games = [list(long_game(rules, rng)) for _ in range(_GAMES_TO_FIND_THE_STAGE)]
    firsts = []
    for game in games:
        solved = sum(1 for _ in _from_the_end(game, judge))
        too_hard = next(islice(filter(is_quiet, reversed(game)), solved, None), None)
        firsts.append(0 if too_hard is None else min(len(too_hard.moves) + 1, len(game) - 1))
    return range(median_low(firsts), median_low(map(len, games)))


def _from_the_end(game: list[Board], judge: Judge) -> Iterator[Solved]:
    """Its quiet positions, last first, until one is too hard. Earlier ones are harder still."""
    for board in filter(is_quiet, reversed(game)):
        if not (solved := judge.solve(board)):
            return
        yield solved


def _key(board: Board) -> tuple[int, int]:
    return board.mover_discs, board.all_discs
