from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dropfour_bots.bot import Bot, Turn
from dropfour_bots.engine import for_rules
from dropfour_bots.engine.alphabeta import DECIDED, IS_LATE, NODES, WIN, best_line, new_search
from dropfour_bots.engine.deadline import deadline_after
from dropfour_bots.engine.wide import discs_of
from dropfour_bots.options import require_between
from dropfour_protocol import Board
from dropfour_protocol.rules import STANDARD, Rules

# With its defaults this bot is the ladder's anchor: a change in its strength moves every rating.
_DEFAULT_DEPTH = 6


class Outlook(NamedTuple):
    """Each column's score, and the replies that are expected.

    Pruning stops at proving a column worse than the best so far. Such a column has no `replies`,
    and its score is the most that it could be.
    """

    depth: int
    scores: dict[int, int]
    replies: dict[int, list[int]]

    @property
    def best(self) -> tuple[int, list[int]]:
        """The best score, and every column that reaches it, from left to right."""
        best = max(self.scores.values())
        return best, sorted(column for column, score in self.scores.items() if score == best)


class MinimaxBot(Bot):
    """Look `depth` plies ahead, one ply deeper at a time so that the clock always has an answer."""

    def __init__(
        self,
        rules: Rules = STANDARD,
        /,
        *,
        depth: int = _DEFAULT_DEPTH,
        ties: Literal["random", "first"] = "random",
        eval: bool = True,
    ) -> None:
        # A SPEC that serves on the standard board serves on a smaller one.
        deepest = max(rules.cells, STANDARD.cells)
        self._depth = require_between("minimax's depth", depth, 1, deepest)
        self._ties = ties
        self._uses_evaluation = eval
        look_ahead(new_search(deadline=0, uses_evaluation=eval), Board(rules=rules), 1)

    def choose(self, turn: Turn) -> int:
        deadline = deadline_after(turn.time_ms)
        search = new_search(deadline=deadline, uses_evaluation=self._uses_evaluation)
        empty_cells = turn.board.rules.cells - len(turn.board.moves)
        # Two plies are over before the clock is first read, so it always wins and blocks.
        for depth in range(1, min(self._depth, empty_cells) + 1):
            found = look_ahead(search, turn.board, depth)
            if search[IS_LATE]:
                break
            outlook, (score, columns) = found, found.best
            if abs(score) > DECIDED:
                break
        column = columns[0] if self._ties == "first" else turn.rng.choice(columns)
        turn.report(
            work=int(search[NODES]),
            score=score,
            depth=outlook.depth,
            line=[column, *outlook.replies[column]],
            columns=outlook.scores,
            labels={one: "at most" for one in outlook.scores if one not in outlook.replies},
            text=_verdict(score, turn.board),
        )
        return column


def look_ahead(search: NDArray[np.int64], board: Board, depth: int) -> Outlook:
    if wins := board.winning_columns(board.to_move):
        search[NODES] += len(wins)
        win = WIN - len(board.moves) - 1
        return Outlook(depth, dict.fromkeys(wins, win), {column: [] for column in wins})
    negamax = for_rules(board.rules, "alphabeta").negamax
    best, outlook = -WIN, Outlook(depth, {}, {})
    for column in sorted(board.open_columns, key=board.rules.centre_first.index):
        mover_discs, all_discs = discs_of(board.drop(column))
        # The window opens one below the best, which tells a tie from a worse move.
        score = -negamax(search, mover_discs, all_discs, depth - 1, -WIN, 1 - best)
        outlook.scores[column] = score
        if score >= best:
            best, outlook.replies[column] = score, best_line(search, depth - 1)
    return outlook


def _verdict(score: int, board: Board) -> str:
    if abs(score) <= DECIDED:
        return "No forced win is in sight, so it goes by open lines and threats."
    moves = (WIN - abs(score) - len(board.moves) + 1) // 2
    return f"It sees a forced {'win' if score > 0 else 'loss'} in {moves}."
