import subprocess
import sys

import pytest

from dropfour_bots.engine.ntuple.agent import learn_from_games
from dropfour_bots.engine.ntuple.network import Network, save_network
from dropfour_bots.players.dumb import DumbBot
from dropfour_bots.players.ntuple import NTupleBot
from dropfour_bots.registry import WEIGHTS
from dropfour_bots.thinking import make_turn
from dropfour_protocol import Board, DropfourError


def bot_after(games, **options):
    network = Network.untrained(1)
    learn_from_games(network, range(games))
    save_network(network, WEIGHTS.default_path())
    return NTupleBot(**options)


def wins_against_dumb(bot):
    wins = 0
    for game in range(200):
        board, seat = Board(), game % 2
        while not (outcome := board.outcome()):
            mover = bot if board.to_move == seat else DumbBot()
            turn = make_turn(board, move_ms=100, seed=100 * game + len(board.moves))
            board = board.drop(mover.choose(turn))
        wins += outcome.winner == seat
    return wins


def test_self_play_teaches_it_to_beat_a_bot_that_it_has_never_met():
    assert wins_against_dumb(bot_after(0)) < 40
    assert wins_against_dumb(bot_after(5000)) > 150


def test_it_takes_a_win_without_being_taught():
    turn = make_turn(Board.after([6, 0, 6, 0, 6, 1]), move_ms=100)

    assert bot_after(0).choose(turn) == 6
    assert turn.reported["work"] == 7


def test_it_expands_no_more_than_it_may_and_stops_when_time_is_up():
    counted, hurried = make_turn(Board(), move_ms=600_000), make_turn(Board(), move_ms=1)

    bot_after(100, simulations=600).choose(counted)
    bot_after(100, simulations=10**9).choose(hurried)

    assert counted.reported["work"] == 600
    assert hurried.reported["work"] < 20_000


def test_without_weights_it_says_how_to_train(tmp_path):
    with pytest.raises(DropfourError, match="dropfour train ntuple --minutes"):
        NTupleBot()
    with pytest.raises(DropfourError, match=r"dropfour train 'ntuple:weights=.*my net' --minutes"):
        NTupleBot(weights=tmp_path / "my net")


def test_training_and_play_load_no_solver_and_no_book():
    code = (
        "import sys, dropfour_bots.players.ntuple, dropfour_bots.engine.ntuple.learning;"
        "print([name for name in sys.modules if 'solv' in name and 'dropfour' in name"
        " or 'bitbully' in name])"
    )

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
