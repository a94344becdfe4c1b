"""One move of foresight, and random games between players who have it."""

from dropfour_bots.engine.dice import face, roll
from dropfour_bots.engine.kernel import inlined

from .bitboard import ALL_CELLS, COLUMNS, count_cells, playable_cells, threats


@inlined
def safe_cells(all_discs: int, danger: int) -> int:
    """The moves after which an opponent whose threats are `danger` cannot win at once."""
    moves = playable_cells(all_discs)
    blocks = moves & danger
    moves = blocks if blocks else moves
    return 0 if blocks & blocks - 1 else moves & ~(danger >> 1)


@inlined
def random_cell(cells: int, dice: int) -> int:
    skipped = face(dice, count_cells(cells))
    # A fixed number of rounds, because the processor could never predict the last one.
    for index in range(COLUMNS - 1):
        cells &= cells - (index < skipped)
    return cells & -cells


@inlined
def careful_game(mover_discs: int, all_discs: int, dice: int) -> tuple[int, int]:
    """Play safe moves at random until one side has none. The mover must have no win at once.

    Return +1, 0 or -1 for the side that moved last before the game began, and the dice.
    """
    sign = 1
    while all_discs != ALL_CELLS:
        waiting_discs = mover_discs ^ all_discs
        moves = safe_cells(all_discs, threats(waiting_discs, all_discs))
        if not moves:
            return sign, dice
        dice = roll(dice)
        mover_discs, all_discs = waiting_discs, all_discs | random_cell(moves, dice)
        sign = -sign
    return 0, dice
