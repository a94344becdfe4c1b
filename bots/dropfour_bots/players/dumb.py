from dropfour_bots.bot import Bot, Turn
from dropfour_protocol import Board


class DumbBot(Bot):
    """Win if possible, otherwise block, otherwise play anywhere."""

    def choose(self, turn: Turn) -> int:
        board = turn.board
        if columns := board.winning_columns(board.to_move):
            turn.report(text="Win: this completes a line.")
        elif columns := board.winning_columns(board.to_move.other):
            turn.report(text="Block: the opponent would complete a line here.")
        else:
            turn.report(text="Random: there is nothing to take or to stop.")
        return turn.rng.choice(columns or board.open_columns)


def urgent_columns(board: Board) -> list[int]:
    """The columns that win or, failing that, those that block a win."""
    return board.winning_columns(board.to_move) or board.winning_columns(board.to_move.other)
