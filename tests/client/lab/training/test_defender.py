from random import Random

import pytest

from dropfour_bots.solver import Solver
from dropfour_client.lab.training.defender import perfect_defender, play_test
from dropfour_protocol import Board


@pytest.fixture(scope="module")
def solver():
    return Solver()


def defences_by_the_rule(board, scores):
    scores = {column: score for column, score in enumerate(scores) if score is not None}
    best, plies = max(scores.values()), len(board.moves)
    lasting = [column for column, score in scores.items() if 2 * (22 + score) - 1 - plies >= 12]
    if best < 0 and plies < 12 and lasting:
        return lasting
    return [column for column, score in scores.items() if score == best]


def test_defender_follows_its_rule(solver):
    defender, kinds = perfect_defender(solver), set()
    for seed in range(40):
        rng, board = Random(seed), Board()
        while len(board.moves) < (9, 11, 21)[seed % 3] and not board.outcome():
            board = board.drop(rng.choice(board.open_columns))
        if board.outcome():
            continue
        best = solver.score(board)
        expected = [] if best > 0 else defences_by_the_rule(board, solver.scores(board))
        assert defender(board) == expected
        kinds.add((best > 0, len(board.moves) < 12))

    assert len(kinds) == 4


def test_defender_varies_its_reply_to_the_winning_first_move(solver):
    assert perfect_defender(solver)(Board.after([3])) == [0, 1, 2, 3, 4, 5, 6]


def test_defender_holds_a_draw_and_claims_a_win(solver):
    defender = perfect_defender(solver)

    assert all(solver.score(Board.after([2, c])) == 0 for c in defender(Board.after([2])))
    assert defender(Board.after([2])) != []
    assert play_test(lambda board: 0, defender, 0) == 0


@pytest.mark.parametrize(
    ("moves", "points"),
    [("1212121", 1), ("12121232", 0), ("547125662261271266215743771576315353334444", 0.5)],
)
def test_win_scores_one_and_draw_a_half(moves, points):
    def scripted(board):
        return int(moves[len(board.moves)]) - 1

    assert play_test(scripted, lambda board: [scripted(board)], 0) == points
