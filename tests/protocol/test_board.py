import pickle
from collections import Counter, defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dropfour_protocol import Board, IllegalMove, Outcome, Reason, Rules, Seat, parse_moves
from tests.boards import any_rules, lines_on

POSITIONS = [1, 7, 49, 238, 1120, 4263, 16422, 54859, 184275, 558186, 1662623]  # OEIS A212693
SEQUENCES = [1, 7, 49, 343, 2401, 16807, 117649, 823536, 5673234, 39394572, 268031646]


def landing(grid, column):
    return max(row for row in range(len(grid)) if grid[row][column] is None), column


def cells_completed(grid, lines, cell, seat):
    """The cells of those lines through `cell` that a disc of `seat` there would complete."""
    whole = [line for line in lines if all(grid[r][c] == seat or (r, c) == cell for r, c in line)]
    return {each for line in whole for each in line}


def test_counts_of_positions_and_of_move_sequences(full):
    plies = 10 if full else 7
    boards, ways = {(0, 0): Board()}, Counter({(0, 0): 1})
    for ply in range(1, plies + 1):
        next_boards, next_ways = {}, Counter()
        for key, board in boards.items():
            for child in map(board.drop, board.open_columns):
                next_boards[child.mover_discs, child.all_discs] = child
                next_ways[child.mover_discs, child.all_discs] += ways[key]
        boards, ways = next_boards, next_ways
        assert (len(boards), ways.total()) == (POSITIONS[ply], SEQUENCES[ply])


@settings(max_examples=60)
@given(st.just(Rules()) | any_rules(), st.randoms(use_true_random=True), st.booleans())
def test_every_position_of_a_game_agrees_with_a_naive_grid(rules, rng, avoid_wins):
    through = defaultdict(list)
    for line in lines_on(rules):
        for cell in line:
            through[cell].append(line)
    board, grid = Board(rules=rules), [[None] * rules.columns for _ in range(rules.rows)]
    won = set()
    while True:
        seat = len(board.moves) % 2
        legal = [] if won else [c for c in range(rules.columns) if grid[0][c] is None]
        cells = {column: landing(grid, column) for column in legal}
        wins = [
            [c for c, cell in cells.items() if cells_completed(grid, through[cell], cell, s)]
            for s in (0, 1)
        ]

        assert (board.grid, board.to_move, board.open_columns) == (grid, seat, legal)
        assert [board.winning_columns(s) for s in (0, 1)] == wins
        assert board.winning_cells() == won
        if not legal:
            break
        assert board.outcome() is None
        column = rng.choice([c for c in legal if not (avoid_wins and c in wins[seat])] or legal)
        won = cells_completed(grid, through[cells[column]], cells[column], seat)
        board, grid[cells[column][0]][column] = board.drop(column), seat

    assert board.outcome() == ((1 - seat, "four") if won else (None, "full"))
    assert parse_moves(str(board), rules=rules) == pickle.loads(pickle.dumps(board)) == board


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


def test_moves_given_as_text_are_pointed_to_the_parser():
    with pytest.raises(TypeError, match=r"use parse_moves\('4453'\)"):
        Board.after("4453")


def test_a_board_cannot_be_changed():
    board = Board()
    board.drop(3)

    with pytest.raises(AttributeError):
        board.moves = (3,)
    assert (board.moves, board.to_move) == ((), Seat.FIRST)


@pytest.mark.parametrize("seat", [2, -1, "X", None])
def test_only_a_seat_has_winning_columns(seat):
    with pytest.raises(ValueError, match="a seat is 0 or 1"):
        Board().winning_columns(seat)
