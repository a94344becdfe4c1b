from dropfour_bots.bot import Bot, Turn
from dropfour_protocol import Board


class DumbBot(Bot):
    """Win if possible, otherwise block, otherwise play anywhere."""

    def choose(self, turn: Turn) -> int:
        return turn.rng.choice(urgent_columns(turn.board) or turn.board.open_columns)


def urgent_columns(board: Board) -> list[int]:
    """The columns that win or, failing that, those that block a win."""
    return board.winning_columns(board.to_move) or board.winning_columns(board.to_move.other)
