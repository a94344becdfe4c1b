"""One person in several tabs, and what watchers hear of a player who has gone."""

from dropfour_protocol.messages import (
    Accept,
    Away,
    Challenge,
    Decline,
    Move,
    Offer,
    Position,
    Seek,
    Start,
    Turn,
    Withdrawn,
)
from dropfour_server import limits
from tests.server.arena.room import start_game


def tab(room, name="a"):
    return room.join(name, "human", shared=True)


def watch(room, game):
    spectator = room.join()
    room.arena.active_games.watch(spectator, room.arena.active_games.by_id[game])
    return spectator


def test_both_tabs_hear_of_a_game_and_either_moves(room):
    one, two, b = tab(room), tab(room), room.join("b")
    one.says(Challenge("b"))
    game = two.last(Start).game

    two.says(Move(game, 0, 3))
    b.says(Move(game, 1, 3))
    assert one.last(Turn).moves == two.last(Turn).moves == (3, 3)
    one.leaves()
    two.says(Move(game, 2, 0))

    assert b.last(Turn).moves == (3, 3, 0)
    assert one.errors == two.errors == []


def test_a_seek_lapses_with_its_own_tab_only(room):
    one, two, three = tab(room), tab(room), tab(room)
    two.says(Seek(humans_only=True))
    one.leaves()
    other = tab(room, "b")
    other.says(Seek())
    room.wait(50)
    assert three.last(Start).opponent == "b"

    asking, idle = tab(room, "c"), tab(room, "c")
    asking.says(Seek())
    asking.leaves()
    tab(room, "d").says(Seek())
    room.wait(50)
    assert not idle.heard(Start)


def test_an_offer_reaches_a_new_tab_and_goes_from_all(room):
    one, b = tab(room), tab(room, "b")
    b.says(Challenge("a"))
    two = tab(room)
    assert two.heard(Offer) == one.heard(Offer) != []

    two.says(Decline("b"))

    assert one.heard(Withdrawn) == [Withdrawn("b")]


def test_a_login_that_does_not_share_replaces_and_is_replaced(room):
    one, two = tab(room), tab(room)
    terminal = room.join("a", "human")
    tab(room)
    bot = room.join("bot", shared=True)
    room.join("bot", shared=True)

    assert one.errors == two.errors == terminal.errors == bot.errors == ["replaced"]


def test_one_tab_too_many_replaces_one(room):
    tabs = [tab(room) for _ in range(limits.SHARED_CONNECTIONS + 1)]

    assert [one.errors for one in tabs if one.errors] == [["replaced"]]


def test_a_player_is_away_only_when_the_last_tab_closes(room):
    one, two, b = tab(room), tab(room), tab(room, "b")
    one.says(Challenge("b", move_ms=10_000))
    b.says(Accept("a"))
    spectator = watch(room, game := b.last(Start).game)
    one.leaves()
    room.wait(4000)
    assert not spectator.heard(Away)

    two.leaves()
    tab(room)

    assert spectator.heard(Away) == [Away(game, (6100, None)), Away(game, (None, None))]


def test_an_untimed_player_has_a_minute_from_its_turn(room):
    a, _, game = start_game(room, "human", rated=False, seat=1)
    a.leaves()
    spectator = watch(room, game)
    room.wait(1000)
    room.play(game, "4")

    assert [away.left_ms for away in spectator.heard(Away)] == [(None, 60_000)] * 2


def test_after_a_restart_the_clock_waits_for_the_mover(room):
    *_, game = start_game(room)
    room = room.restarted()
    spectator = watch(room, game)
    room.join("a")

    assert spectator.heard(Away) == [
        Away(game, (30_000, 30_000), clock_waits=True),
        Away(game, (None, 30_000), clock_waits=False),
    ]


def test_the_last_position_names_the_winning_moves(room):
    *_, game = start_game(room)
    spectator = watch(room, game)
    room.play(game, "77112233")
    assert not spectator.last(Position).line

    room.play(game, "4")
    room.commit()

    assert spectator.last(Position).line == (2, 4, 6, 8)
