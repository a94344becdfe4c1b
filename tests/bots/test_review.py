from threading import Event

import pytest

from dropfour_bots import SearchStopped, Solver
from dropfour_bots.review import review_game, review_move
from dropfour_protocol import IllegalMove, Seat, parse_moves


@pytest.fixture(scope="module")
def solver():
    return Solver(table_mb=16)


def test_only_moves_that_change_the_result_are_blunders(solver):
    review = review_game(parse_moves("1212121").moves, solver)

    first = review.moves[0]
    assert (first.ply, first.seat, first.column) == (0, Seat.FIRST, 0)
    assert (first.scores, first.best_columns) == ((-2, -1, 0, 1, 0, -1, -2), [3])
    assert [move.ply for move in review.moves if move.is_blunder] == [0, 5]
    assert (review.moves[5].best_columns, review.moves[6].score) == ([0], 18)


def test_a_slower_win_is_no_blunder(solver):
    move = review_move(parse_moves("4455"), 3, solver)
    assert 0 < move.score < move.best_score
    assert not move.is_blunder


def test_accuracy_leaves_out_moves_that_could_spoil_nothing(solver):
    review = review_game(parse_moves("4441").moves, solver)
    assert (review.accuracy(Seat.FIRST), review.accuracy(Seat.SECOND)) == (1, None)
    review = review_game(parse_moves("441").moves, solver)
    assert review.accuracy(Seat.FIRST) == 0.5


def test_an_illegal_move_is_refused(solver):
    with pytest.raises(IllegalMove):
        review_move(parse_moves("444444"), 3, solver)


def test_a_review_can_be_stopped(solver):
    stop = Event()
    stop.set()
    with pytest.raises(SearchStopped):
        review_game([3, 3], solver, stop=stop)


def test_a_side_that_was_always_lost_has_a_costliest_move(solver):
    review = review_game(parse_moves("414112414").moves, solver)
    assert [review.was_always_lost(seat) for seat in Seat] == [False, True]
    move = review.costliest
    assert (move.ply, move.best_score, move.score) == (7, -10, -17)
    assert review_game(parse_moves("441").moves, solver).costliest is None
