"""A bot with state and an option: dropfour match examples/search_bot.py:depth=6 dumb"""

import time

from dropfour_bots import Bot, Game, Turn
from dropfour_protocol import Board

WIN, UNKNOWN = 1, 0  # A loss is -WIN.


class SearchBot(Bot):
    """Looks ever deeper for forced wins and losses, and remembers them for the rest of the game."""

    def __init__(self, depth: int = 4) -> None:
        self.depth = depth
        self.proven: dict[Board, int] = {}
        self.deadline = 0.0
        self.nodes = 0

    def game_started(self, game: Game) -> None:
        self.proven.clear()

    def choose(self, turn: Turn) -> int:
        self.deadline = time.monotonic() + turn.time_ms / 1000
        self.nodes = 0
        board = turn.board
        if wins := board.winning_columns(turn.seat):
            return wins[0]
        centre = board.rules.columns // 2
        columns = sorted(board.open_columns, key=lambda c: abs(c - centre) + 2 * turn.rng.random())
        try:
            for depth in range(self.depth):
                # The sort is stable, so among lost columns the slowest loss stays first.
                columns = sorted(columns, key=lambda c: self.value(board.drop(c), depth))
        except TimeoutError:
            pass
        turn.report(work=self.nodes)
        return columns[0]

    def value(self, board: Board, depth: int) -> int:
        """What the position is worth to the side to move."""
        self.nodes += 1
        if board.winning_columns(board.to_move):
            return WIN
        if depth == 0 or board in self.proven or not board.open_columns:
            return self.proven.get(board, UNKNOWN)
        if time.monotonic() > self.deadline:
            raise TimeoutError
        best = max(-self.value(board.drop(column), depth - 1) for column in board.open_columns)
        if best != UNKNOWN:
            self.proven[board] = best
        return best
