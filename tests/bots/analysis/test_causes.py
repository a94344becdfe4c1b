from random import Random

import pytest

from dropfour_bots.analysis.deep_causes import open_fours
from dropfour_bots.review import moves_to_end
from dropfour_protocol import Board, parse_moves

FORCED = "lets the opponent force a win: column"


@pytest.mark.parametrize(
    ("moves", "column", "sentence"),
    [
        ("121212", 7, "misses a win at once in column 1"),
        ("12121", 7, "does not block the four in column 1"),
        ("44556", 3, "cannot stop all the fours, in columns 3 and 7"),
        ("445", 5, f"{FORCED} 3 makes two threats at once, in columns 2 and 6"),
        ("56443226726754553441643326335216512177", 1, "is right under the opponent's winning cell"),
        (
            "7711137267673",
            3,
            f"{FORCED} 4, then 4, then 4, then 6 makes two threats at once, in columns 5 and 6",
        ),
        (
            "47465732377274",
            6,
            "misses a forced win: column 5 makes two threats stacked in column 6",
        ),
        (
            "444444351233325612221132356",
            1,
            "leaves too few safe moves. With best play they run out, "
            "and a disc must go under the opponent's winning cell in column 6",
        ),
        (
            "1353633647",
            7,
            "lets the opponent build a trap, starting in column 5. "
            "Best play ends with two threats at once, in columns 2 and 5",
        ),
        (
            "5444",
            5,
            "gives up the centre. Column 4 held the game, and its cell is part of more fours",
        ),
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


def verdicts_with_causes(values):
    openings = [parse_moves(moves) for moves in ("5444", "6114344", "2332533", "44444")]
    for board in (*openings, *late_positions(300)):
        for column in board.open_columns:
            if (verdict := values.verdict(board, column)).cause:
                yield board, column, verdict


def test_the_solver_agrees_with_every_cause(values):
    kinds = set()
    for board, column, verdict in verdicts_with_causes(values):
        cause, mover, ply = verdict.cause, board.to_move, len(board.moves)
        kinds.add(cause.kind)
        end = Board.after(board.moves + cause.play)
        if cause.kind == "wasted_threat":
            assert not verdict.keeps
            assert board.drop(column).winning_columns(mover) == [column]
            assert values.review(board.drop(column), column).keeps
            continue
        is_missed = cause.kind == "missed_win"
        score = values.best(board).score if is_missed else verdict.score
        assert score > 0 if is_missed else score < 0
        assert end.outcome().winner == (mover if is_missed else mover.other)
        assert moves_to_end(score, ply, board.rules) <= (len(cause.play) + 1) // 2
        if cause.kind == "off_centre":
            assert (values.review(board, 3).keeps, verdict.keeps) == (True, False)
        else:
            assert end.winning_cells() & set(cause.cells)

    assert len(kinds) == 11


def test_a_line_of_threats_leaves_no_choice_and_a_deep_one_is_best_play(values):
    for board, _, verdict in verdicts_with_causes(values):
        cause, loser = verdict.cause, board.to_move
        steps = [Board.after(board.moves + cause.play[:n]) for n in range(len(cause.play))]
        if cause.kind in ("double_threat", "forced_line"):
            assert all(step.winning_columns(loser.other) for step in steps[2::2])
            assert not any(step.winning_columns(loser) for step in steps[2::2])
        elif cause.kind in ("trap", "no_safe_move", "far_threat"):
            for step, column in zip(steps[1:], cause.play[1:], strict=True):
                assert column in values.review(step, column).best_columns
            last_turn = steps[-2]
            assert all(
                last_turn.drop(c).winning_columns(loser.other) for c in last_turn.open_columns
            )
            if cause.kind != "far_threat":
                threats = last_turn.winning_columns(loser.other)
                assert threats == (list(cause.wins) if cause.kind == "trap" else [])


def test_fours_through_a_cell_are_counted():
    assert [open_fours(Board(), (5, column)) for column in range(7)] == [3, 4, 5, 7, 5, 4, 3]
    assert open_fours(parse_moves("4"), (5, 0)) == 2


def test_the_best_line_ends_as_the_score_says(values):
    for board in late_positions(40):
        score, line = values.best(board).score, values.analyse(board).best_line

        winner = Board.after(board.moves + line).outcome().winner
        assert winner == (
            None if not score else board.to_move if score > 0 else board.to_move.other
        )
        assert not score or (len(line) + 1) // 2 == moves_to_end(
            score, len(board.moves), board.rules
        )
