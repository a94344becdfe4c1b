"""A game that was never begun, one that is paused, and what carries over to the next."""

import pytest

from dropfour_protocol import messages as wire
from dropfour_protocol.coaching import AnswerTakeBack, TakeBack, TakeBackNews
from dropfour_server.arena.games.sittings import LONGEST_BREAK_MS
from dropfour_server.refusal import Refusal
from tests.server.arena.room import start_game


def position(room, guest):
    return room.arena.active_games.by_id[guest.last(wire.Start).game].position(room.now_ms)


@pytest.mark.parametrize("played", ["", "4"])
@pytest.mark.parametrize("is_here", [True, False])
def test_a_person_who_drops_no_first_disc_in_a_minute_has_the_game_called_off(
    room, played, is_here
):
    *people, game = start_game(room, "human", "human")
    room.play(game, played)
    idle, other = people[len(played)], people[1 - len(played)]
    if not is_here:
        idle.leaves()

    room.wait(59_000)
    assert position(room, other).first_disc_ms == 1000
    room.wait(1001)

    assert (other.last(wire.End).reason, other.last(wire.End).winner) == ("aborted", None)


@pytest.mark.parametrize("moves_late", [True, False])
def test_a_shorter_clock_calls_it_off_too(room, moves_late):
    a, _, game = start_game(room, "human", "human", move_ms=5000)

    room.now_ms += 6000
    if moves_late:
        a.says(wire.Move(game, 0, 3))
    room.wait(0)

    assert a.last(wire.End).reason == "aborted"


def test_once_begun_a_game_is_lost_on_time_and_the_clock_reads_nothing(room):
    a, _, game = start_game(room, "human", "human")
    room.arena.active_games.watch(a, room.arena.active_games.by_id[game])
    room.play(game, "44")

    room.wait(330_000)
    assert not a.heard(wire.End)
    room.wait(101)

    last = a.last(wire.Position)
    assert (a.last(wire.End).reason, last.move_ms[0], last.bank_ms[0]) == ("timeout", 0, 0)


def test_a_scheduled_game_is_not_called_off(room):
    a, _ = room.join("a", "human"), room.join("b", "human")
    room.join().says(wire.Schedule("g", ("a", "b"), move_ms=90_000))

    room.wait(80_000)
    room.wait(20_000)

    assert a.last(wire.End).reason == "timeout"


@pytest.mark.parametrize(
    ("seeks", "moves", "is_called_off"),
    [(True, (), True), (True, (3, 3), False), (False, (), False)],
)
def test_an_untimed_person_must_begin_only_from_the_empty_board_against_a_ladder_bot(
    room, seeks, moves, is_called_off
):
    a, bot = room.join("a", "human"), room.join("b")
    if seeks:
        bot.says(wire.Seek())
    a.says(wire.Challenge("b", rated=False, moves=moves))

    room.wait(61_000)

    assert bool(a.heard(wire.End)) == is_called_off


def paused_game(room):
    a, bot, game = start_game(room, "human", move_ms=1000)
    room.play(game, "4455")
    a.leaves()
    room.wait(60_001)
    return bot, game


def test_an_untimed_game_frees_its_bot_and_is_taken_up_again_whole(room):
    bot, game = paused_game(room)
    assert (bot.last(wire.End).reason, bot.player.is_free) == ("aborted", True)

    a = room.join("a", "human")
    paused = a.last(wire.Pending).paused
    assert paused == wire.PausedGame(game, "b", 0, (3, 3, 4, 4), (1000, 0))
    a.says(wire.Challenge("b", paused.seat, False, *paused.clock, paused.moves))

    start = a.last(wire.Start)
    assert (start.moves, start.opening, a.last(wire.Pending).paused) == (paused.moves, 0, None)
    a.says(TakeBack(start.game))
    assert a.last(wire.Turn).moves == (3, 3)


def test_other_moves_are_given_and_leave_the_paused_game_until_it_is_discarded(room):
    paused_game(room)
    a = room.join("a", "human")

    a.says(wire.Challenge("b", seat=0, moves=(3, 3, 4, 5)))
    assert (a.last(wire.Start).opening, len(a.heard(wire.Pending))) == (4, 1)
    a.says(wire.Discard("paused"))

    assert a.last(wire.Pending) == wire.Pending()


def test_a_game_that_a_restart_calls_off_is_paused_and_goes_with_its_bots_name(room):
    *_, game = start_game(room, "human", rated=False)
    room.play(game, "44")
    room = room.restarted()
    room.wait(31_000)

    a = room.join("a", "human")
    assert a.last(wire.Pending).paused.game == game
    room.arena.release("b", Refusal("replaced", "b has been removed"))

    assert a.last(wire.Pending).paused is None


def test_a_rated_game_against_a_bot_is_still_lost_by_leaving(room):
    a, bot, game = start_game(room, "human")
    room.play(game, "44")
    a.leaves()

    room.wait(331_000)

    assert bot.last(wire.End).reason == "abandoned"


def test_the_score_runs_until_another_opponent_or_a_long_break(room):
    a, _, _ = room.join("a", "human"), room.join("b"), room.join("c")
    scores = []
    for opponent, rest_ms in (("b", 0), ("b", 0), ("b", 0), ("c", 0), ("c", LONGEST_BREAK_MS + 1)):
        room.wait(rest_ms)
        a.says(wire.Challenge(opponent))
        scores.append(position(room, a).score)
        a.says(wire.Resign(a.last(wire.Start).game))
        room.commit()

    assert scores == [(0, 0), (1, 0), (0, 2), (0, 0), (0, 0)]


def test_a_games_clock_outlasts_a_restart(room):
    start_game(room, "human", "human", bank_ms=180_000)
    room = room.restarted()

    assert position(room, room.join("a", "human")).clock == (0, 180_000)


def test_a_take_back_request_waits_for_an_opponent_who_reloads(room):
    a, b, game = start_game(room, "human", "human", rated=False)
    room.play(game, "445")
    a.says(TakeBack(game))
    b.leaves()

    b = room.join("b", "human")
    assert b.last(TakeBackNews) == TakeBackNews(game, 0, "asked", (3, 3, 4))
    b.says(AnswerTakeBack(game, agree=True))

    assert not room.join("b", "human").heard(TakeBackNews)


def test_a_take_back_that_is_sent_twice_undoes_one_move(room):
    a, _, game = start_game(room, "human", rated=False)
    room.play(game, "445566")

    a.says(TakeBack(game, ply=4))
    a.says(TakeBack(game, ply=4))

    assert (a.last(wire.Turn).moves, a.errors) == ((3, 3, 4, 4), ["stale_move"])


def test_a_challenger_is_told_when_the_other_is_playing_and_when_they_are_free(room):
    a, _, game = start_game(room, "human")
    c, d = room.join("c", "human"), room.join("d", "human")

    c.says(wire.Challenge("a"))
    d.says(wire.Challenge("b"))
    a.says(wire.Resign(game))
    room.commit()

    assert [news.message for news in c.heard(wire.Waiting) + d.heard(wire.Waiting)] == [
        "a is playing, and can accept after that game",
        "a is free, and sees your challenge",
        "b is playing; you are in the queue",
    ]
