import pytest

from dropfour_protocol.messages import (
    Accept,
    Cancel,
    Challenge,
    Decline,
    Error,
    Offer,
    Resign,
    Result,
    Schedule,
    Seek,
    Start,
    Turn,
    Withdrawn,
)
from dropfour_server import limits
from tests.server.arena.room import start_game


def give_up(room, guest, cause=None):
    guest.says(Resign(guest.last(Start).game, cause))
    room.commit()


@pytest.mark.parametrize(
    ("kinds", "challenge", "rated", "clocks"),
    [
        (("human", "bot"), {}, True, [(30_000, 300_000), (2000, 60_000)]),
        (("human", "bot"), {"rated": False}, False, [(None, None), (2000, 60_000)]),
        (("human", "bot"), {"move_ms": 10, "rated": True}, False, [(None, None), (10, 0)]),
        (("human", "human"), {}, True, [(30_000, 300_000)] * 2),
        (("human", "human"), {"move_ms": 50, "bank_ms": 70}, False, [(50, 70)] * 2),
        (("bot", "bot"), {"rated": True}, False, [(2000, 60_000)] * 2),
        (("bot", "human"), {}, False, [(2000, 60_000), (None, None)]),
    ],
)
def test_the_clocks_and_the_rating_of_a_challenge(room, kinds, challenge, rated, clocks):
    a, b, game = start_game(room, *kinds, **challenge)
    room.play(game, "4")

    assert a.last(Start).rated is rated
    assert [(g.last(Turn).move_ms, g.last(Turn).bank_ms) for g in (a, b)] == clocks


def test_seats_alternate_between_the_same_two_unless_one_is_named(room):
    a, _ = room.join("a", slots=9), room.join("b", slots=9)
    for seat in (None, None, None, 0, None):
        a.says(Challenge("B", seat=seat))

    assert [start.seat for start in a.heard(Start)] == [0, 1, 0, 0, 1]


def test_a_busy_bot_takes_a_human_first_and_then_its_challengers_in_turn(room):
    bot, greedy, modest = room.join("bot"), room.join("greedy", slots=9), room.join("modest")
    for _ in range(3):
        greedy.says(Challenge("bot"))
    give_up(room, bot)
    greedy.says(Challenge("bot"))
    modest.says(Challenge("bot"))
    room.join("human", "human").says(Challenge("bot"))
    for _ in range(4):
        give_up(room, bot)

    opponents = [start.opponent for start in bot.heard(Start)]
    assert opponents == ["greedy", "greedy", "human", "greedy", "modest", "greedy"]


def test_a_slow_challenger_cannot_keep_a_ladder_bot_from_others(room):
    house, slow = room.join("house", slots=8), room.join("slow", "human", slots=8)
    house.says(Seek())
    for _ in range(8):
        slow.says(Challenge("house", rated=False))
    room.join("other").says(Seek())
    room.wait(50)

    assert [start.opponent for start in house.heard(Start)] == ["slow"] * 4 + ["other"]


def test_a_human_is_asked_and_may_decline(room):
    a, b = room.join("a", "human"), room.join("b", "human")

    a.says(Challenge("b"))
    b.says(Decline("a"))
    a.says(Challenge("b"))
    a.says(Cancel())
    b.says(Accept("a"))
    a.says(Challenge("b"))
    b.leaves()

    assert b.heard(Offer)[0] == Offer("a", 1, True, 30_000, 300_000)
    assert b.heard(Withdrawn) == [Withdrawn("a")]
    assert (a.errors, b.errors, a.heard(Start)) == (["declined", "offline"], ["no_offer"], [])


def test_two_humans_who_challenge_each_other_get_a_rematch(room):
    a, b, _ = start_game(room, "human", "human")
    give_up(room, a)

    a.says(Challenge("b"))
    b.says(Challenge("a"))

    assert [start.seat for start in a.heard(Start)] == [0, 1]


def test_challenges_that_cannot_be_played_are_refused(room):
    a, _ = room.join("a"), room.join("b")
    room.join("gone").leaves()
    for name in ("a", "gone", "nobody"):
        a.says(Challenge(name))
    a.says(Challenge("b", move_ms=0))
    a.says(Challenge("b", move_ms=3_600_001))
    for _ in range(1 + limits.OPEN_CHALLENGES + 1):
        a.says(Challenge("b"))

    assert a.errors == ["bad_opponent", "offline", "unknown_player", *["bad_clock"] * 2, "limit"]


def test_seeking_bots_play_a_rated_pair_from_one_opening(room):
    a, b = room.join("a"), room.join("b")
    a.says(Seek())
    b.says(Seek())
    room.wait(50)
    give_up(room, a)

    one, other = a.heard(Start)
    assert one.rated and other.rated and {one.seat, other.seat} == {0, 1}
    assert one.moves == other.moves and len(one.moves) == 4


def test_a_seeking_human_gets_a_human_at_once_or_a_bot_after_three_seconds(room):
    room.join("bot", slots=4).says(Seek())
    picky, a, b = (room.join(name, "human") for name in ("picky", "a", "b"))

    a.says(Seek())
    room.wait(2900)
    assert not a.heard(Start)
    room.wait(100)
    assert (a.last(Start).opponent, a.last(Start).moves, a.last(Start).rated) == ("bot", (), True)

    picky.says(Seek(humans_only=True))
    give_up(room, a)
    room.wait(10_000)
    b.says(Seek())
    room.wait(50)
    assert [start.opponent for start in picky.heard(Start)] == ["b"]
    assert len(a.heard(Start)) == 1


def test_three_forfeits_in_a_row_bench_a_bot_until_it_reconnects(room):
    a, b = room.join("a"), room.join("b")
    a.says(Seek())
    b.says(Seek())
    for cause in ("crashed", "illegal", None, "crashed", "timeout", "illegal"):
        assert not a.errors
        room.wait(100_000 if not room.arena.active_games.by_id else 0)
        give_up(room, a, cause)

    assert "three games in a row, the last as illegal" in a.last(Error).message
    a.says(Seek())
    room.wait(100_000)
    assert len(a.heard(Start)) == 6

    a = room.join("a")
    a.says(Seek())
    room.wait(100_000)
    assert a.heard(Start)


@pytest.mark.parametrize("cause", ["timeout", "crashed", "illegal"])
@pytest.mark.parametrize("kind", ["bot", "human"])
def test_a_challenger_cannot_bench_a_bot_by_repeating_what_trips_it(room, kind, cause):
    a, victim = room.join("a", kind), room.join("victim")
    for _ in range(5):
        a.says(Challenge("victim", seat=1))
        give_up(room, victim, cause)

    assert (len(room.stored), victim.errors) == (5, [])


def test_a_scheduled_game_waits_for_its_players_and_is_played_once(room):
    operator = room.join()
    order = Schedule("one", ("B", "a"), opening=(3,), move_ms=70, seed=5)
    operator.says(order)
    operator.says(order)
    a, b = room.join("a"), room.join("b")
    operator.says(order)
    give_up(room, b)
    operator.says(order)

    assert a.heard(Start) == [Start("one", 1, "b", (3,), False, opening=1)]
    assert a.last(Turn).move_ms == 70
    assert operator.heard(Result) == [Result(room.stored["one"])] * 2


def test_seeds_follow_the_order_and_humans_scheduled_without_a_clock_are_untimed(room):
    a, _ = room.join("a", "human", slots=3), room.join("b", "human", slots=3)
    for game, seed in (("x", 1), ("y", 1), ("z", 2)):
        room.join().says(Schedule(game, ("a", "b"), seed=seed))

    x, y, z = a.heard(Turn)
    assert x.seed == y.seed != z.seed
    assert x.move_ms is None


@pytest.mark.parametrize(
    "order",
    [
        Schedule("g", ("a", "A")),
        Schedule("g", ("a", "[b]")),
        Schedule("g", ("a", "b"), opening=(9,)),
        Schedule("g", ("a", "b"), opening=(0, 1, 0, 1, 0, 1, 0)),
        Schedule("g\0", ("a", "b")),
    ],
)
def test_an_impossible_order_is_refused(room, order):
    operator = room.join()
    operator.says(order)

    assert operator.errors == ["bad_schedule"]


def test_a_partner_held_by_a_slow_human_does_not_keep_a_bot_from_other_partners(room):
    house, partner = room.join("house", slots=8), room.join("partner")
    house.says(Seek())
    partner.says(Seek())
    room.wait(50)
    room.join("slow", "human").says(Challenge("partner", rated=False))
    give_up(room, partner)
    give_up(room, partner)

    room.join("other").says(Seek())
    room.wait(50)

    assert [start.opponent for start in house.heard(Start)] == ["partner", "partner", "other"]


def test_an_untimed_human_cannot_sit_in_a_ladder_bots_last_slot_for_ever(room):
    bot = room.join("bot")
    bot.says(Seek())
    room.join("idle", "human").says(Challenge("bot", rated=False))
    room.play(bot.last(Start).game, "44")

    room.wait(600_000)
    assert not room.stored
    room.wait(1)
    assert [(game.winner, game.reason) for game in room.stored.values()] == [(None, "aborted")]


def test_a_house_bot_is_never_benched(room):
    house, other = room.join("house"), room.join("other")
    house.is_operator = True
    house.says(Seek())
    other.says(Seek())
    for _ in range(4):
        room.wait(100_000 if not room.arena.active_games.by_id else 0)
        give_up(room, house, "crashed")

    assert (len(room.stored), house.errors) == (4, [])


def test_pestering_a_human_with_offers_soon_runs_up_a_debt(room):
    pest, _ = room.join("pest"), room.join("human", "human")
    for number in range(21):
        pest.says(Challenge("human", seat=number % 2))

    assert pest.budget.in_debt


@pytest.mark.parametrize("repeater_stays", [True, False])
def test_a_waiting_order_lives_as_long_as_an_operator_who_gave_it(room, repeater_stays):
    first, repeater = room.join(), room.join()
    for operator in (first, repeater):
        operator.says(Schedule("g", ("a", "b")))
    if not repeater_stays:
        repeater.leaves()
    first.leaves()

    room.arena.scheduled_games.confirm(dict(room.arena.scheduled_games.unconfirmed), {})
    a, _ = room.join("a"), room.join("b")

    assert len(a.heard(Start)) == repeater_stays
