"""The model solution: it looks three plies ahead, and otherwise prefers the centre."""


def value(board, depth):
    """1 if the side to move can force a win, -1 if it cannot stop one, and otherwise 0."""
    if board.winning_columns(board.to_move):
        return 1
    if depth == 0 or not board.open_columns:
        return 0
    return max(-value(board.drop(column), depth - 1) for column in board.open_columns)


def choose(turn):
    board = turn.board
    if wins := board.winning_columns(turn.seat):
        return wins[0]
    return min(board.open_columns, key=lambda c: (value(board.drop(c), 1), abs(c - 3)))
