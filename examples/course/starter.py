"""Make this bot better than one that plays anywhere."""


def choose(turn):
    return turn.rng.choice(turn.board.open_columns)
