import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from dropfour_bots.bot import Bot, Turn
from dropfour_bots.options import require_between
from dropfour_bots.players.mcts import MctsBot
from dropfour_bots.scores import win_at
from dropfour_bots.solver import SearchStopped, Solver
from dropfour_protocol import Board
from dropfour_protocol.rules import STANDARD, Rules

_TABLE_MB = 16
_MOST_NODES = 10**15
# The rest is for stopping the search and answering.
_SHARE_OF_TIME = 0.92
# With no book, the solver has a first try for this share, and then mcts has that of what is left.
_FIRST_TRY, _SHARE_FOR_MCTS = 0.1, 0.6
# A simulation takes about as long as this many of the solver's nodes.
_NODES_A_SIMULATION = 25
_MOST_SIMULATIONS = 10**9
_QUICK_SCORES = 9


class PerfectBot(Bot):
    """Wins soonest, loses latest, and picks at random among equally good moves.

    When its time or its `nodes` run out, it plays the best move it has found. Off the standard
    board that is usual early in a game, so it tries the moves in the order that mcts likes them.
    """

    def __init__(self, rules: Rules = STANDARD, /, *, nodes: int = _MOST_NODES) -> None:
        self._nodes = require_between("perfect's nodes", nodes, 1, _MOST_NODES)
        self._solver, self._guide = Solver(rules=rules, table_mb=_TABLE_MB), None
        # Off the clock, these bring the table and the book into memory and solve the first moves.
        self._solver.clear()
        if rules.is_standard:
            self._solver.scores(Board())
        else:
            simulations = min(nodes // _NODES_A_SIMULATION + 1, _MOST_SIMULATIONS)
            self._guide = MctsBot(rules, simulations=simulations)

    def choose(self, turn: Turn) -> int:
        deadline = time.monotonic() + turn.time_ms / 1000 * _SHARE_OF_TIME
        board, nodes_before = turn.board, self._solver.nodes

        def prove(columns: Sequence[int], share: float) -> tuple[int, bool]:
            """The best move found with this share of what is left, and whether it is proved."""
            end = deadline - (1 - share) * (deadline - time.monotonic())
            last_node = nodes_before + int(share * self._nodes)

            def reaches(column: int, score: int) -> bool:
                seconds, nodes = end - time.monotonic(), last_node - self._solver.nodes
                return self._solver.reaches(board, column, score, seconds=seconds, nodes=nodes)

            with suppress(SearchStopped):
                for column in _better_and_better(turn, list(columns), reaches):
                    best = column
                return best, True
            return best, False

        central = sorted(board.open_columns, key=board.rules.centre_first.index)
        best, is_proved = prove(central, _FIRST_TRY if self._guide else 1)
        if self._guide and not is_proved:
            milliseconds = (deadline - time.monotonic()) * 1000 * _SHARE_FOR_MCTS
            best, is_proved = prove(self._guide.ranked(board, turn.rng, milliseconds), 1)
        text = "It could not prove which move is best, so this is the best that it had found."
        turn.report(
            work=self._solver.nodes - nodes_before,
            text="It has proved that no move is better." if is_proved else text,
        )
        return best


def _better_and_better(
    turn: Turn, columns: list[int], reaches: Callable[[int, int], bool]
) -> Iterator[int]:
    """Yield the column to play if the next question goes unanswered. The last is the best."""
    yield columns[0]
    high = win_at(len(turn.board.moves) + 1, turn.board.rules)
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
