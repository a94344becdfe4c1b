import pytest

from dropfour_protocol.messages import (
    Challenge,
    End,
    Move,
    Position,
    Ready,
    Resign,
    Start,
    Turn,
)
from tests.server.arena.room import start_game


def ending(guest):
    return guest.last(End).winner, guest.last(End).reason


def test_nobody_sees_a_result_or_its_last_move_before_the_commit(room):
    a, b, game = start_game(room)
    spectator = room.join()
    room.arena.active_games.watch(spectator, room.arena.active_games.by_id[game])

    room.play(game, "1212121")
    assert not any(guest.heard(End) for guest in (a, b, spectator))
    assert len(spectator.last(Position).moves) == 6

    room.commit()
    end = End(game, (0, 1, 0, 1, 0, 1, 0), "four", winner=0)
    assert a.heard(End) == b.heard(End) == spectator.heard(End) == [end]


def test_only_the_mover_gets_a_turn(room):
    a, b, game = start_game(room)
    room.play(game, "44")

    assert [turn.moves for turn in a.heard(Turn)] == [(), (3, 3)]
    assert [(t.moves, t.move_ms, t.bank_ms) for t in b.heard(Turn)] == [((3,), 2000, 60000)]


def test_a_full_board_is_a_draw(room):
    a, _, game = start_game(room)
    room.play(game, "455714637617614767242476316455122212535333")
    room.commit()

    assert ending(a) == (None, "full")


@pytest.mark.parametrize("cause", [None, "crashed", "illegal", "timeout"])
def test_a_player_may_resign_out_of_turn_with_a_cause(room, cause):
    a, b, game = start_game(room)
    b.says(Resign(game, cause))
    room.commit()

    assert ending(a) == (0, cause or "resigned")


def test_a_bad_column_loses_for_a_bot_and_is_refused_for_a_human(room):
    human, bot, game = start_game(room, "human")

    human.says(Move(game, 0, 7))
    human.says(Move(game, 0, 3))
    bot.says(Move(game, 1, 7))
    room.commit()

    assert (human.errors, ending(human)) == (["illegal_move"], (0, "illegal"))


def test_a_move_sent_twice_drops_one_disc_and_nobody_moves_for_another(room):
    a, b, game = start_game(room)
    others = [room.join("c"), room.join()]

    a.says(Move(game, 0, 3))
    a.says(Move(game, 0, 3))
    a.says(Move(game, 1, 3))
    for other in others:
        other.says(Move(game, 1, 3))
        other.says(Resign(game))
    b.says(Move(game, 1, 4))

    assert a.errors == ["stale_move", "not_your_turn"]
    assert [other.errors for other in others] == [["not_your_game"] * 2] * 2
    assert a.last(Turn).moves == (3, 4)


@pytest.mark.parametrize(("leaves", "reason"), [(False, "timeout"), (True, "abandoned")])
def test_a_clock_runs_out_after_its_grace_even_through_a_disconnect(room, leaves, reason):
    a, b, _ = start_game(room, move_ms=500)
    if leaves:
        a.leaves()

    room.wait(600)
    assert not b.heard(End)
    room.wait(1)
    assert ending(b) == (1, reason)


def test_an_untimed_human_may_think_for_ever_but_not_stay_away(room):
    human, bot, game = start_game(room, "human", rated=False)
    room.play(game, "44")

    room.wait(10**9)
    human.leaves()
    room.wait(59_000)
    human = room.join("a", "human")
    room.wait(10**9)
    assert not bot.heard(End)

    human.leaves()
    room.wait(60_001)
    assert ending(bot) == (None, "aborted")


def test_a_second_login_replaces_the_first_and_takes_over_with_the_time_left(room):
    a, _, game = start_game(room)
    room.play(game, "44")
    room.wait(2500)

    again = room.join("a")
    a.says(Move(game, 2, 0))

    assert a.errors == ["replaced", "not_your_game"]
    assert again.inbox[1:] == [
        Start(game, 0, "b", (3, 3), False, 0),
        Turn(game, (3, 3), 0, 59_500, a.last(Turn).seed),
    ]


def test_time_spent_on_a_move_stays_spent_through_restarts(room):
    *_, game = start_game(room, move_ms=1000, bank_ms=5000)
    room.wait(2500)

    room = room.restarted()
    room.wait(10_000)
    room = room.restarted()
    a = room.join("a")

    assert (a.last(Turn).move_ms, a.last(Turn).bank_ms) == (0, 3500)
    room.wait(3601)
    assert room.stored[game].reason == "timeout"


def test_a_long_thought_is_saved_each_second_for_a_kill(room):
    start_game(room, move_ms=1000, bank_ms=5000)
    saves = []
    for _ in range(5):
        saves += room.arena.active_games.take_changed()
        room.wait(600)

    assert [saved.thinking_ms for saved in saves] == [0, 1200, 2400]


def test_after_a_restart_each_clock_waits_for_its_player(room):
    *_, game = start_game(room, move_ms=500)
    room.play(game, "44")
    room = room.restarted()

    room.wait(29_000)
    a = room.join("a")
    assert (a.last(Turn).moves, a.last(Turn).move_ms) == ((3, 3), 500)
    room.play(game, "5")
    room.wait(29_000)
    b = room.join("b")
    assert b.last(Turn).move_ms == 500
    room.wait(601)
    assert ending(a) == (0, "timeout")


def test_a_mover_who_never_returns_after_a_restart_aborts_the_game(room):
    start_game(room)
    room = room.restarted()
    b = room.join("b")

    room.wait(30_001)

    assert ending(b) == (None, "aborted")


def test_a_slot_is_held_until_ready_for_a_client_that_asks(room):
    a, b = room.join("a"), room.join("b", sends_ready=True)
    a.says(Challenge("b"))
    a.says(Challenge("b"))
    game = b.last(Start).game

    b.says(Ready(game))
    b.says(Resign(game))
    room.commit()
    assert (b.errors, len(b.heard(Start))) == (["game_running"], 1)

    b.says(Ready(game))
    assert len(b.heard(Start)) == 2
