from random import Random

from numba import njit

from dropfour_bots.engine.bitboard import playable_cells
from dropfour_bots.engine.lanes import highest
from dropfour_bots.engine.solving.moves import make_moves
from dropfour_bots.engine.solving.parity import parity_bound
from dropfour_bots.engine.solving.table import NO_BOUND
from tests.bots.positions import brute_force, quiet_position


@njit
def bound_of(mover_discs, all_discs, column, is_last):
    cell = playable_cells(all_discs) & 63 << 7 * column
    return highest(parity_bound(make_moves(mover_discs, all_discs, cell), is_last))


def test_the_bound_is_never_more_than_a_move_is_worth():
    rng, seen = Random(1), set()
    for _ in range(150):
        board = quiet_position(rng, rng.randint(31, 36))
        scores = brute_force(board)
        for column in board.open_columns:
            if board.drop(column).winning_columns(board.to_move.other):
                continue
            bound = bound_of(board.mover_discs, board.all_discs, column, board.to_move == 1)
            assert bound <= scores[column], (board, column)
            if bound != NO_BOUND:
                seen.add((board.to_move, "win" if bound else "draw"))

    assert seen == {(0, "win"), (0, "draw"), (1, "win"), (1, "draw")}
