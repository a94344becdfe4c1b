"""Plays the first of its favourite columns that is open, and fails when none is."""

FAVOURITES = (3, 2)


def choose(turn):
    open_favourites = [column for column in FAVOURITES if column in turn.board.open_columns]
    print("I could play", open_favourites)
    return open_favourites[0]
