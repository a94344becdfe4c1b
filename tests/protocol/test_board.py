from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dropfour_protocol import Board, IllegalMove, Outcome, Reason, Seat, parse_moves

POSITIONS = [1, 7, 49, 238, 1120, 4263, 16422, 54859, 184275, 558186, 1662623]  # OEIS A212693
SEQUENCES = [1, 7, 49, 343, 2401, 16807, 117649, 823536, 5673234, 39394572, 268031646]
LINES = [
    [(row + i * down, column + i * across) for i in range(4)]
    for row in range(6)
    for column in range(7)
    for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
    if row + 3 * down < 6 and 0 <= column + 3 * across < 7
]


def dropped(grid, column, seat):
    grid = [row[:] for row in grid]
    grid[max(row for row in range(6) if grid[row][column] is None)][column] = seat
    return grid


def cells_in_fours(grid, seat):
    return {cell for line in LINES if all(grid[r][c] == seat for r, c in line) for cell in line}


def test_counts_of_positions_and_of_move_sequences(full):
    plies = 10 if full else 8
    boards, ways = {(0, 0): Board()}, Counter({(0, 0): 1})
    for ply in range(1, plies + 1):
        next_boards, next_ways = {}, Counter()
        for key, board in boards.items():
            for child in map(board.drop, board.open_columns):
                next_boards[child.mover_discs, child.all_discs] = child
                next_ways[child.mover_discs, child.all_discs] += ways[key]
        boards, ways = next_boards, next_ways
        assert (len(boards), ways.total()) == (POSITIONS[ply], SEQUENCES[ply])


@given(st.randoms(use_true_random=True), st.booleans())
def test_every_position_of_a_game_agrees_with_a_naive_grid(rng, avoid_wins):
    board, grid = Board(), [[None] * 7 for _ in range(6)]
    while True:
        seat = len(board.moves) % 2
        four = cells_in_fours(grid, 1 - seat)
        legal = [] if four else [column for column in range(7) if grid[0][column] is None]
        wins = [[c for c in legal if cells_in_fours(dropped(grid, c, s), s)] for s in (0, 1)]

        assert (board.grid, board.to_move, board.open_columns) == (grid, seat, legal)
        assert [board.winning_columns(s) for s in (0, 1)] == wins
        assert board.winning_cells() == four
        if not legal:
            assert board.outcome() == ((1 - seat, "four") if four else (None, "full"))
            return
        assert board.outcome() is None
        column = rng.choice([c for c in legal if not (avoid_wins and c in wins[seat])] or legal)
        board, grid = board.drop(column), dropped(grid, column, seat)


def test_a_full_board_without_four_is_a_draw():
    assert parse_moves("455714637617614767242476316455122212535333").outcome() == Outcome(
        None, Reason.FULL
    )


@pytest.mark.parametrize(
    ("moves", "column", "cause"),
    [
        ("444444", 3, "full"),
        ("", 7, "numbered 0-6"),
        ("", -1, "numbered 0-6"),
        ("1212121", 4, "over"),
    ],
)
def test_an_illegal_drop_names_its_cause_and_the_position(moves, column, cause):
    with pytest.raises(IllegalMove, match=f"{cause}.*position {moves}"):
        parse_moves(moves).drop(column)


def test_a_board_cannot_be_changed():
    board = Board()
    board.drop(3)

    with pytest.raises(AttributeError):
        board.moves = (3,)
    assert (board.moves, board.to_move) == ((), Seat.FIRST)
