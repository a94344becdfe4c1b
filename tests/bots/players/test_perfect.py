from random import Random

import pytest

from dropfour_bots import Solver
from dropfour_bots.players.mcts import MctsBot
from dropfour_bots.players.perfect import PerfectBot
from dropfour_bots.thinking import make_turn
from dropfour_protocol import Rules, parse_moves
from tests.bots.playing import positions
from tests.bots.positions import best_of, quiet_position

AMPLE_MS = 600_000


@pytest.fixture(scope="module")
def bot():
    return PerfectBot()


def choice(bot, board, seed=0):
    return bot.choose(make_turn(board, move_ms=AMPLE_MS, seed=seed))


def test_plays_a_best_move_whether_winning_drawing_or_lost(bot):
    rng, solver, results = Random(2), Solver(table_mb=16), set()
    for discs in [*range(42), *range(14, 42)]:
        board = quiet_position(rng, discs)
        scores = solver.scores(board)
        assert scores[choice(bot, board, discs)] == best_of(scores), board
        results.add(max(-1, min(1, best_of(scores))))
    assert results == {-1, 0, 1}


def test_varies_among_equal_moves_and_repeats_for_a_seed(bot):
    board = parse_moves("4453")
    columns = [choice(bot, board, seed) for seed in range(30)]

    assert set(columns) == {2, 5, 6}
    fresh = PerfectBot()
    assert [choice(fresh, board, seed) for seed in range(30)] == columns


@pytest.mark.parametrize(
    ("moves", "sound"), [("121212", {0}), ("12121", {0}), ("2737", {3}), ("445", {2, 5})]
)
def test_with_no_time_it_still_wins_blocks_and_sees_a_double_threat(bot, moves, sound):
    turn = make_turn(parse_moves(moves), move_ms=1)
    turn.time_ms = 0
    assert bot.choose(turn) in sound


def test_stops_searching_when_time_is_up_and_reports_its_work(bot):
    board = parse_moves("1717717111774")
    hurried, patient = make_turn(board, move_ms=1), make_turn(board, move_ms=AMPLE_MS)
    hurried.time_ms = 0

    assert bot.choose(hurried) in board.open_columns
    bot.choose(patient)
    assert 0 < hurried.reported["work"] < 5000 < patient.reported["work"]


def test_plays_a_best_move_on_a_small_board():
    rules = Rules(5, 4, 3)
    bot, solver = PerfectBot(rules), Solver(rules=rules, table_mb=1)
    for board in positions(40, range(14), rules=rules):
        scores = solver.scores(board)
        assert scores[choice(bot, board)] == best_of(scores), board


def test_where_nothing_is_proved_it_follows_mcts_and_claims_no_proof():
    board = parse_moves("18", rules=(rules := Rules(8, 7)))
    turn = make_turn(board, move_ms=AMPLE_MS, seed=1)
    liked = MctsBot(rules, simulations=4001).choose(make_turn(board, move_ms=AMPLE_MS, seed=1))

    assert PerfectBot(rules, nodes=100_000).choose(turn) == liked
    assert turn.reported["text"].startswith("It could not prove")
    assert turn.reported["work"] < 110_000


def test_with_little_work_on_a_large_board_it_still_stops_a_double_threat():
    board = parse_moves("445", rules=(rules := Rules(8, 7)))

    assert choice(PerfectBot(rules, nodes=1), board) in (2, 5)
