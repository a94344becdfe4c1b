import random

import numpy as np
import pytest

from dropfour_bots.observations import observe
from dropfour_protocol import Board, NotationError, Rules, parse_moves


def written(board, empty, first, second):
    return [[{None: empty, 0: first, 1: second}[cell] for cell in row] for row in board.grid]


@pytest.mark.parametrize("rules", [Rules(), Rules(4, 4)], ids=str)
def test_every_position_of_a_game_comes_back_from_each_kind_of_grid(rules):
    rng, boards = random.Random(1), []
    for _ in range(6):
        boards.append(board := Board(rules=rules))
        while board.open_columns:
            boards.append(board := board.drop(rng.choice(board.open_columns)))

    assert rules.is_standard or any(len(board.moves) == 16 for board in boards)
    for board in boards:
        for grid in (
            board.grid,
            written(board, 0, 1, 2),
            np.ravel(written(board, 0, 1, 2)),
            np.array(written(board, 0, 1, -1), float),
            ["".join(row) for row in written(board, ".", "X", "O")],
            observe(board)["observation"],
        ):
            assert Board.from_grid(grid, rules).grid == board.grid


def test_signs_may_be_those_of_the_side_to_move():
    board = parse_moves("445")

    assert Board.from_grid(written(board, 0, -1, 1)).grid == board.grid


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        (parse_moves("445").grid[::-1], "upside down"),
        (np.zeros((7, 6)), "this has 7 of 6"),
        (written(parse_moves("445"), 0, 2, 1), "has 1 discs and the second has 2"),
        (written(parse_moves("445"), 0, 3, 4), "the cells 0, 4, 3"),
        (None, "not a NoneType"),
    ],
)
def test_a_grid_that_no_game_has_is_refused(grid, cause):
    with pytest.raises(NotationError, match=cause):
        Board.from_grid(grid)
