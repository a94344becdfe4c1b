import pytest

from dropfour_protocol import Outcome, Reason, Seat, parse_moves
from dropfour_server.clock import Clock, TimeControl
from dropfour_server.fair_time import FairTime
from dropfour_server.referee import GameState, play
from dropfour_server.refusal import Refusal


def game_after(moves, move_ms=500, bank_ms=0, grace_ms=0):
    clock = Clock.start(TimeControl(move_ms, bank_ms), grace_ms)
    return GameState.begin("g", parse_moves(moves), (clock, clock), now_ms=0)


def test_a_winning_move_that_arrives_late_loses_on_time():
    game = game_after("414141")

    assert play(game, Seat.FIRST, 6, 3, now_ms=500).outcome == Outcome(Seat.FIRST, Reason.FOUR)
    assert play(game, Seat.FIRST, 6, 3, now_ms=501).outcome == Outcome(Seat.SECOND, Reason.TIMEOUT)


def test_only_time_beyond_the_move_and_the_grace_comes_out_of_the_bank():
    game = game_after("", bank_ms=1000, grace_ms=100)

    game = play(game, Seat.FIRST, 0, 3, now_ms=900)
    game = play(game, Seat.SECOND, 1, 3, now_ms=1500)

    assert [(c.bank_ms, c.used_ms) for c in game.clocks] == [(700, 900), (1000, 600)]
    assert play(game, Seat.FIRST, 2, 3, now_ms=2800).outcome is None
    assert play(game, Seat.FIRST, 2, 3, now_ms=2801).outcome.reason == Reason.TIMEOUT


def test_a_clock_shows_what_is_left_without_the_grace():
    clock = Clock.start(TimeControl(500, 1000), grace_ms=100)

    assert [clock.left(ms) for ms in (200, 700, 1550)] == [(300, 1000), (0, 800), (0, 0)]
    assert Clock.start(None, grace_ms=100).left(10**9) == (None, None)


@pytest.mark.parametrize("column", [3, 7, -1, 2**63])
def test_an_illegal_column_loses_unless_it_is_forgiven(column):
    game = game_after("444444")

    assert play(game, Seat.FIRST, 6, column, 0).outcome == Outcome(Seat.SECOND, Reason.ILLEGAL)
    with pytest.raises(Refusal) as refusal:
        play(game, Seat.FIRST, 6, column, 0, forgiving=True)
    assert refusal.value.error.code == "illegal_move"


@pytest.mark.parametrize(
    ("seat", "ply", "code"), [(Seat.FIRST, 0, "stale_move"), (Seat.SECOND, 2, "not_your_turn")]
)
def test_a_stale_or_out_of_turn_move_is_refused_even_in_a_bad_column(seat, ply, code):
    with pytest.raises(Refusal) as refusal:
        play(game_after("44"), seat, ply, 9, now_ms=0)

    assert (refusal.value.error.code, refusal.value.error.game) == (code, "g")


def test_a_freeze_of_the_server_counts_as_one_short_step():
    real = [100.0]
    time = FairTime(lambda: real[0])

    real[0] += 0.01
    assert time.tick() == pytest.approx(10)
    real[0] += 2
    assert time.now_ms() == time.tick() == pytest.approx(35)
