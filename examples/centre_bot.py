"""A bot in one function: dropfour check examples/centre_bot.py"""

from dropfour_bots import Turn


def choose(turn: Turn) -> int:
    """Win, or else block, or else play near the centre without setting up the opponent."""
    board, opponent = turn.board, turn.seat.other
    if urgent := board.winning_columns(turn.seat) or board.winning_columns(opponent):
        return urgent[0]
    safe = [c for c in board.open_columns if not board.drop(c).winning_columns(opponent)]
    centre = board.rules.columns // 2
    return min(safe or board.open_columns, key=lambda column: abs(column - centre))
