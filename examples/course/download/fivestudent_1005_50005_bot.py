"""Forgets to return its move."""


def choose(turn):
    turn.rng.choice(turn.board.open_columns)
