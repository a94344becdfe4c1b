import logging
from pathlib import Path

from dropfour_bots.bot import Bot, Result, Turn
from dropfour_bots.move_tree.memory import Memory, read_memory
from dropfour_bots.move_tree.tree import MoveTree, leaf_value
from dropfour_bots.players.dumb import urgent_columns
from dropfour_bots.registry import MEMORY
from dropfour_protocol import Board, Reason, Seat
from dropfour_protocol.rules import STANDARD, Rules

log = logging.getLogger(__name__)


class LearnerBot(Bot):
    """Follow the moves that have won before. With none to follow, win, block or try another."""

    def __init__(
        self, rules: Rules = STANDARD, /, *, memory: Path | None = None, learn: bool = True
    ) -> None:
        self._path = memory or MEMORY.default_path(rules)
        self._memory = Memory(self._path, rules) if learn else None
        self._fixed_tree = MoveTree(rules) if learn else read_memory(self._path, rules)
        if learn:
            self._note_room()
        elif not self.tree:
            log.info("There are no games in %s, so the learner plays untrained", self._path)

    @property
    def tree(self) -> MoveTree:
        return self._memory.tree if self._memory else self._fixed_tree

    def choose(self, turn: Turn) -> int:
        board = turn.board
        side = 1 if turn.seat is Seat.FIRST else -1
        values = self.tree.values_after(board.moves)
        worth = {column: side * values[column] for column in board.open_columns}
        best = max(worth.values())
        columns = [column for column, value in worth.items() if value == best]
        if best > 0:
            rule = "Rule 1, follow: this move has done best in earlier games."
        elif wins := board.winning_columns(turn.seat):
            columns, rule = wins, "Rule 2, win: this completes a line."
        elif blocks := board.winning_columns(turn.seat.other):
            columns, rule = blocks, "Rule 3, block: the opponent would complete a line here."
        else:
            rule = "Rule 4, try: no move is known to be good, so it takes one of the least bad."
        column = turn.rng.choice(columns)
        turn.report(work=len(worth), score=worth[column], columns=worth, text=rule)
        return column

    def game_ended(self, result: Result) -> None:
        if self._memory is None or self.tree.is_full:
            return
        board = _played_out(result)
        if board is not None and (outcome := board.outcome()):
            self.tree.add_game(board.moves, leaf_value(outcome))
            self._note_room()

    def close(self) -> None:
        if self._memory:
            self._memory.close()

    def _note_room(self) -> None:
        self.learns = not self.tree.is_full
        if not self.learns:
            log.warning("%s is full, so learning has stopped; delete it to start again", self._path)


def _played_out(result: Result) -> Board | None:
    """The game to its last disc, where the board and not a clock or a fault decided it."""
    board, winner = result.board, result.winner
    if result.reason in (Reason.FOUR, Reason.FULL):
        return board
    if result.reason != Reason.RESIGNED or winner is None:
        return None
    if board.to_move is not winner:
        # The loser resigned on their own turn: it counts if no move would have saved them.
        replies = [board.drop(column) for column in urgent_columns(board) or board.open_columns]
        if not all(reply.winning_columns(winner) for reply in replies):
            return None
        board = replies[0]
    wins = board.winning_columns(winner)
    return board.drop(wins[0]) if wins else None
