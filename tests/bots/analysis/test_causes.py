from random import Random

import pytest

from dropfour_bots.review import moves_to_end
from dropfour_protocol import Board, parse_moves


@pytest.mark.parametrize(
    ("moves", "column", "sentence"),
    [
        ("121212", 7, "misses a win at once in column 1"),
        ("12121", 7, "does not block the four in column 1"),
        ("44556", 3, "cannot stop all the fours, in columns 3 and 7"),
        ("445", 5, "allows 3, a double threat in columns 2 and 6"),
        ("56443226726754553441643326335216512177", 1, "is right under the opponent's winning cell"),
        ("7711137267673", 3, "allows a forced line: 4 5 4 5 4 4 6, then a four in column 5 or 6"),
        ("47465732377274", 6, "misses a forced win: 5 6, then a four in column 6"),
        ("", 1, "loses in 20 against best play"),
        ("", 3, "only draws, where there was a win"),
    ],
)
def test_a_move_is_explained(values, moves, column, sentence):
    assert values.verdict(parse_moves(moves), column - 1).text == f"Column {column} {sentence}."


def test_the_cells_of_the_unblocked_four_are_marked(values):
    assert values.verdict(parse_moves("12121"), 6).cause.cells == ((2, 0), (3, 0), (4, 0), (5, 0))


def late_positions(count):
    rng, board = Random(3), Board()
    while count:
        board = board.drop(rng.choice(board.open_columns))
        if board.outcome():
            board = Board()
        elif len(board.moves) >= 18:
            count -= 1
            yield board


def test_the_solver_agrees_with_every_cause(values):
    kinds = set()
    for board in late_positions(300):
        for column in board.open_columns:
            verdict = values.verdict(board, column)
            if cause := verdict.cause:
                kinds.add(cause.kind)
                is_missed = cause.kind == "missed_win"
                score = values.best_score(board) if is_missed else verdict.score
                assert score > 0 if is_missed else score < 0
                assert moves_to_end(score, len(board.moves)) <= (len(cause.line) + 1) // 2 + 1

    assert len(kinds) == 6


def test_the_best_line_ends_as_the_score_says(values):
    for board in late_positions(40):
        score, line = values.best_score(board), values.best_line(board)

        winner = Board.after(board.moves + line).outcome().winner
        assert winner == (
            None if not score else board.to_move if score > 0 else board.to_move.other
        )
        assert not score or (len(line) + 1) // 2 == moves_to_end(score, len(board.moves))
