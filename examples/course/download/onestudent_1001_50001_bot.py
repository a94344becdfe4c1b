"""Scores each column by what it wins, blocks, gives away and threatens."""


def score(board, column):
    me, after = board.to_move, board.drop(column)
    if column in board.winning_columns(me):
        return 1000
    if column in board.winning_columns(me.other):
        return 500
    if after.winning_columns(me.other):
        return -500
    threats = len(after.winning_columns(me))
    for reply in after.open_columns:
        later = after.drop(reply)
        if len(later.winning_columns(me.other)) > 1 and not later.winning_columns(me):
            return -100
    return 100 * (threats > 1) + 2 * threats - abs(column - 3)


def choose(turn):
    return max(turn.board.open_columns, key=lambda column: score(turn.board, column))
