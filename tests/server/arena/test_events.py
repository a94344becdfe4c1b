"""Live events, on an arena with no sockets and a clock that the test turns."""

import time
from collections import Counter

import msgspec
import pytest

from dropfour_protocol import coaching
from dropfour_protocol import messages as wire
from dropfour_protocol.uploads import Hosted
from dropfour_server.events.live_event import LiveEvent
from dropfour_server.refusal import Refusal
from tests.server.arena.room import Room
from tests.server.arena.test_hosted import league

WAIT_MS = 60_000


def create(room, names, format="knockout", kind="bot", **terms):
    terms = {"games": 1, "pause_ms": 0, "move_ms": 3_600_000} | terms
    event = room.arena.events.create(wire.EventTerms("Cup", format, **terms))
    for name in names:
        event.enter(name, kind)
    return event


def begin(room, names, *arguments, **terms):
    room.arena.events.start(event := create(room, names, *arguments, **terms))
    settle(room)
    return event


def settle(room, ms=50):
    for step in (ms, 50, 50, 50):
        room.arena.events.unsaved.clear()
        room.wait(step)


def running(room):
    return [active for active in room.arena.active_games.by_id.values() if active.terms.event]


def play_round(room):
    """The earlier letter wins."""
    for active in running(room):
        max(active.players, key=lambda player: player.name).peer.says(wire.Resign(active.game.id))
    settle(room)


def rows(event):
    return {row.name: (row.rank, row.points, row.status) for row in event.rows()}


@pytest.mark.parametrize(("format", "games"), [("round-robin", 20), ("swiss", 20), ("knockout", 8)])
def test_an_event_plays_to_its_winner_with_unrated_games_and_nobody_else(room, format, games):
    guests = {name: room.join(name) for name in "abcdez"}
    event = begin(room, "abcde", format, games=2)
    while event.state == "running":
        play_round(room)

    assert (event.summary().winners, len(room.stored)) == (("a",), games)
    assert not any(record.rated for record in room.stored.values())
    assert (guests["a"].last(wire.Start).event, guests["z"].heard(wire.Start)) == (1, [])


def test_bots_play_one_opening_from_both_seats_and_people_the_empty_board(room):
    a, _, c, _ = room.join("a"), room.join("b"), room.join("c", "human"), room.join("d", "human")
    begin(room, "ab", games=2)
    begin(room, "cd", kind="human", move_ms=7000)
    c.says(coaching.TakeBack(c.last(wire.Start).game))
    assert {clock.move_ms for clock in running(room)[1].game.clocks} == {7000}
    play_round(room)

    first, second = a.heard(wire.Start)
    assert (first.moves, first.seat) == (second.moves, 1 - second.seat)
    assert (bool(first.moves), c.last(wire.Start).moves, c.errors) == (True, (), ["not_allowed"])


def test_no_game_is_called_before_its_pairing_is_saved(room):
    room.join("a"), room.join("b")
    room.arena.events.start(create(room, "ab"))
    room.wait(1000)

    assert not running(room)


def test_a_no_show_forfeits_and_keeps_everyone_waiting_once(room):
    room.join("a"), room.join("b"), room.join("c")
    event = begin(room, "abcd", "round-robin", games=2)
    play_round(room), play_round(room)
    settle(room, WAIT_MS - 2000)
    assert len(event.competition.rounds) == 1
    assert room.arena.events.view(event).absent == (wire.Absence("d", "is not connected", True, 2),)

    settle(room, 2000)
    for _ in range(4):
        play_round(room)
    assert rows(event) == {
        "a": (1, 6, "in"),
        "b": (2, 4, "in"),
        "c": (3, 2, "in"),
        "d": (4, 0, "withdrawn"),
    }


def test_the_view_has_each_game_and_counts_down_the_breaks(room):
    for name in "abc":
        room.join(name, "human")
    event = begin(room, "abc", "round-robin", kind="human", games=2, pause_ms=5000)
    play_round(room)
    view = room.arena.events.view(event)
    pairing = view.pairings[0][0]
    assert pairing.games == (wire.PairingGame("event1-1-1-1", pairing.points.index(1)),)
    assert (view.absent, view.breaks) == ((), (wire.Break(pairing.players, 5),))

    settle(room, 5000)
    play_round(room)
    settle(room, 2000)
    assert room.arena.events.view(event).breaks == (wire.Break((), 3),)


def test_the_view_says_before_the_start_why_a_bot_cannot_play(room):
    hosted, event = room.arena.hosted, create(room, ["fit", "tired", "none"])
    hosted.is_enabled = True
    for name in ("fit", "tired"):
        hosted.put(Hosted(name, 1, name))
    hosted.rest(room.arena.players.named("tired"), "it failed")

    assert room.arena.events.view(event).absent == (
        wire.Absence("tired", "is resting after its failures"),
        wire.Absence("none", "is not connected, and has no upload in play"),
    )


def test_one_may_come_back_after_one_no_show_but_not_after_two(room):
    event = begin(room, "abcd", "swiss")
    event.note_no_show("a")
    event.enter("a", "bot")
    event.note_no_show("a")

    with pytest.raises(Refusal, match="after missing 2 games"):
        event.enter("a", "bot")
    with pytest.raises(Refusal, match="no new entrants"):
        event.enter("z", "bot")


def test_a_challenger_cannot_make_a_bot_miss_its_game(room):
    room.join("a"), room.join("b")
    holder = room.join("holder", "human")
    holder.says(wire.Challenge("a", rated=False, seat=0))
    event = begin(room, "ab")
    settle(room, WAIT_MS)

    assert (holder.last(wire.End).reason, len(running(room))) == ("aborted", 1)
    holder.says(wire.Challenge("a"))
    assert (holder.errors, rows(event)["a"][2]) == (["offline"], "in")


def test_an_entrant_that_is_busy_by_its_own_choice_is_a_no_show(room):
    a, _, _ = room.join("a"), room.join("b"), room.join("other")
    a.says(wire.Challenge("other", move_ms=3_000_000))
    event = begin(room, "ab")
    settle(room, WAIT_MS)

    assert event.summary().winners == ("b",)


def test_a_ladder_pair_is_finished_first_and_the_ladder_resumes_afterwards(room):
    a, b, other = room.join("a"), room.join("b"), room.join("other")
    for bot in (a, other):
        bot.says(wire.Seek())
    room.wait(50)
    event = begin(room, "ab", wait_ms=1000)
    for _ in range(2):
        settle(room, 20_000)
        other.says(wire.Resign(other.last(wire.Start).game))
        settle(room)

    assert [(s.opponent, s.rated) for s in a.heard(wire.Start)] == [
        *[("other", True)] * 2,
        ("b", False),
    ]
    b.says(wire.Resign(b.last(wire.Start).game))
    for _ in range(60):
        if len(a.heard(wire.Start)) == 3:
            settle(room, 10_000)
    assert (event.state, a.last(wire.Start).opponent) == ("finished", "other")


def test_hosted_bots_are_waited_for_and_a_lost_worker_costs_nobody_a_game():
    made = league("a", "b")
    made.room.arena.hosting_jobs.set_host(None)
    event = begin(made.room, "ab")
    settle(made.room, 10 * WAIT_MS)
    made.room.arena.hosting_jobs.set_host(made.host)
    made.log_in(made.loads()[-1])["a"].leaves()
    settle(made.room)
    made.finish(made.log_in(made.loads()[-1]), "b")
    settle(made.room)

    assert [record.reason for record in made.room.stored.values()] == ["aborted", "resigned"]
    assert rows(event) == {"a": (1, 1, "in"), "b": (2, 0, "out")}


def test_a_ban_withdraws_and_cancelling_calls_the_games_off(room):
    guests = [room.join(name) for name in "abcd"]
    event = begin(room, "abcd", "swiss", games=2)
    room.arena.ban("a")
    settle(room)
    assert rows(event)["a"][1:] == (0, "withdrawn")

    room.arena.events.cancel(event)
    settle(room)
    assert [game.reason for game in room.stored.values()] == ["abandoned", "aborted"]
    assert not any(guest.player.is_reserved for guest in guests[1:])


def test_at_its_time_an_event_starts_or_lacking_entrants_is_cancelled(room):
    now = time.time()
    events = [create(room, "ab", starts_at=now), create(room, "a", starts_at=now)]
    events.append(create(room, "ab", starts_at=now + 3600))
    settle(room)

    assert [event.state for event in events] == ["running", "cancelled", "open"]


def test_an_old_save_and_the_stored_games_give_the_same_event():
    room = Room()
    room.join("a"), room.join("b")
    event = begin(room, "ab", "swiss", games=4)
    saved = msgspec.msgpack.encode(event)
    play_round(room), play_round(room)

    after = Room().arena.events
    after.by_number[1] = msgspec.msgpack.decode(saved, type=LiveEvent)
    for _ in range(3):
        after.count(room.stored.values())

    assert after.by_number[1] == event
    assert rows(event)["a"] == (1, 2, "in")


def test_every_pairing_of_a_round_robin_gets_the_same_openings_and_dice(room):
    for name in "abcd":
        room.join(name)
    event, draws = begin(room, "abcd", "round-robin", games=4), Counter()

    while event.state == "running":
        draws.update((active.game.board.moves, active.terms.seed) for active in running(room))
        play_round(room)

    assert list(draws.values()) == [12, 12]
