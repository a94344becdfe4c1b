import pytest

from dropfour_bots import SearchStopped, Solver
from dropfour_bots.analysis.proofs import Proofs
from dropfour_protocol import IllegalMove, Seat, parse_moves


@pytest.fixture(scope="module")
def proofs():
    return Proofs(Solver(table_mb=16))


def test_only_moves_that_change_the_result_are_blunders(proofs):
    review = proofs.review_game(parse_moves("1212121"), seconds=1)

    first = review.moves[0]
    assert (first.ply, first.seat, first.column) == (0, Seat.FIRST, 0)
    assert (first.scores, first.best_columns) == ((-2, -1, 0, 1, 0, -1, -2), [3])
    assert [move.ply for move in review.moves if move.is_blunder] == [0, 5]
    assert (review.moves[5].best_columns, review.moves[6].played.score) == ([0], 18)


def test_a_slower_win_is_no_blunder(proofs):
    move = proofs.review(parse_moves("4455"), 3)
    assert 0 < move.played.score < move.best.score
    assert not move.is_blunder


def test_accuracy_leaves_out_moves_that_could_spoil_nothing(proofs):
    review = proofs.review_game(parse_moves("4441"), seconds=1)
    assert (review.accuracy(Seat.FIRST), review.accuracy(Seat.SECOND)) == (1, None)
    review = proofs.review_game(parse_moves("441"), seconds=1)
    assert review.accuracy(Seat.FIRST) == 0.5


def test_an_illegal_move_is_refused(proofs):
    with pytest.raises(IllegalMove):
        proofs.review(parse_moves("444444"), 3)


def test_a_review_can_be_stopped():
    stopped = Proofs(Solver(table_mb=1))
    stopped.stop.set()
    with pytest.raises(SearchStopped):
        stopped.review_game(parse_moves("44"), seconds=1)


def test_a_side_that_was_always_lost_has_a_costliest_move(proofs):
    review = proofs.review_game(parse_moves("414112414"), seconds=1)
    assert [review.was_always_lost(seat) for seat in Seat] == [False, True]
    move = review.costliest
    assert (move.ply, move.best.score, move.played.score) == (7, -10, -17)
    assert proofs.review_game(parse_moves("441"), seconds=1).costliest is None
