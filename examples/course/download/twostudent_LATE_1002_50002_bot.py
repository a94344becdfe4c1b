"""Wins or blocks if it can, and otherwise plays near the centre."""


def choose(turn):
    board = turn.board
    urgent = board.winning_columns(turn.seat) or board.winning_columns(turn.seat.other)
    return min(urgent or board.open_columns, key=lambda column: abs(column - 3))
