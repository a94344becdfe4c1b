from functools import cache
from itertools import islice

import pytest

from dropfour_client.games import openings
from dropfour_client.games.openings import OpeningsError, parse_openings, usual_openings
from dropfour_client.games.solvable import (
    Judge,
    Unsolvable,
    is_quiet,
    solvable_choices,
    solvable_plies,
)
from dropfour_protocol import Board, Rules, parse_moves

SMALL, LARGE = Rules(5, 4, 3), Rules(8, 7)


def result_after(board, column):
    """For the mover, by trying every line of play."""
    return -_result(board.drop(column))


@cache
def _result(board):
    if outcome := board.outcome():
        return 0 if outcome.winner is None else -1
    if board.winning_columns(board.to_move):
        return 1
    best = -1
    for column in board.winning_columns(board.to_move.other) or board.open_columns:
        if (best := max(best, result_after(board, column))) == 1:
            break
    return best


def test_the_right_columns_are_those_that_keep_the_result():
    for solved in islice(solvable_choices(SMALL, seed=1), 40):
        results = {c: result_after(solved.board, c) for c in solved.board.open_columns}

        assert solved.right_columns == {c for c in results if results[c] == max(results.values())}
        assert len(set(results.values())) > 1


def test_a_seed_gives_the_same_distinct_quiet_positions():
    first, again, other = (list(islice(solvable_choices(LARGE, seed), 10)) for seed in (1, 1, 2))

    assert first == again != other
    assert len({one.board.moves for one in first}) == 10
    assert all(is_quiet(one.board) for one in first)


def test_what_is_settled_does_not_depend_on_what_was_asked_before():
    judge = Judge(LARGE, 2000)
    boards = [one.board for one in islice(solvable_choices(LARGE, 1), 20)]

    answers = [judge.solve(board) for board in boards]

    assert [judge.solve(board) for board in reversed(boards)] == answers[::-1]
    assert {answer is None for answer in answers} == {True, False}


def test_a_small_board_is_solvable_from_its_start_and_a_large_one_later():
    assert solvable_plies(SMALL)[0] == 0
    assert 12 < solvable_plies(LARGE)[0] < 32


def test_a_position_that_is_too_early_is_refused_with_the_stage_that_is_not():
    with pytest.raises(Unsolvable, match=r"after '45' on 8x7; .* positions of \d\d discs or more"):
        Judge(LARGE, 1000).require(parse_moves("45", rules=LARGE))


def test_balanced_openings_on_a_small_board_are_drawn(monkeypatch):
    monkeypatch.setattr(openings, "_TRIAL_OPENINGS", 2)
    balanced = parse_openings("balanced:7", SMALL)

    found = list(islice(balanced.stream(1), 3))

    assert [_result(Board.after(moves, SMALL)) for moves in found] == [0] * 3
    assert list(islice(balanced.stream(1), 3)) == found


@pytest.mark.parametrize(("rules", "cause"), [(SMALL, "too few"), (LARGE, "too long to prove")])
def test_balanced_openings_that_cannot_be_had_are_refused(rules, cause, monkeypatch):
    monkeypatch.setattr(openings, "_TRIAL_DRAWS", 50)
    monkeypatch.setattr(openings, "_TRIAL_NODES", 1_000_000)

    with pytest.raises(OpeningsError, match=cause):
        parse_openings("balanced:2", rules)


@pytest.mark.parametrize(
    ("rules", "is_graded", "kind"),
    [
        (Rules(), True, "balanced"),
        (Rules(), False, "random"),
        (Rules(5, 4), True, "balanced"),
        (SMALL, True, "random"),  # Too few of its openings are drawn.
        (LARGE, True, "random"),
    ],
)
def test_grades_get_balanced_openings_where_they_can_be_had(rules, is_graded, kind):
    assert usual_openings(rules, is_graded=is_graded).kind == kind
