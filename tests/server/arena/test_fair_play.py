"""Nobody holds another's bot, and nobody chooses its own games."""

from collections import Counter

import pytest

from dropfour_protocol.coaching import TakeBack
from dropfour_protocol.messages import (
    Cancel,
    Challenge,
    End,
    Ready,
    Resign,
    Seek,
    Start,
    Turn,
    Waiting,
)

HOUR = 3_600_000


def seeker(room, name, **hello):
    guest = room.join(name, **hello)
    guest.says(Seek())
    return guest


def running(room):
    return [game for game in room.arena.active_games.by_id.values() if not game.game.outcome]


def run(room, seconds, *, silent=(), step_ms=500):
    """Let time pass. Every game ends at once, unless one of `silent` is in it."""
    for _ in range(round(1000 * seconds / step_ms)):
        for active in running(room):
            if not any(player.name in silent for player in active.players):
                active.mover.peer.says(Resign(active.game.id))
            elif active.mover.name not in silent:
                room.play(active.game.id, str(1 + active.game.board.open_columns[0]))
        room.wait(step_ms)


def ladder_games(guest):
    return [start for start in guest.heard(Start) if start.opening]


def held_bot(room, kind):
    bot, pest = seeker(room, "bot"), room.join("pest", kind)
    pest.says(Challenge("bot", move_ms=HOUR))
    seeker(room, "partner")
    return bot, pest


@pytest.mark.parametrize("kind", ["bot", "human"])
@pytest.mark.parametrize("moves", ["", "4"])
def test_a_bot_is_back_within_30_seconds_when_its_challenger_has_gone(room, kind, moves):
    bot, pest = held_bot(room, kind)
    room.play(pest.last(Start).game, moves)
    pest.leaves()

    run(room, 22, silent={"pest", "bot"})

    ending = ("aborted", None) if kind == "human" else ("abandoned", 1)
    assert (bot.heard(End)[0].reason, bot.heard(End)[0].winner) == ending
    assert ladder_games(bot)


def test_a_bot_is_back_within_90_seconds_when_a_bot_stays_silent_however_it_reconnects(room):
    bot, pest = held_bot(room, "bot")
    assert (pest.last(Turn).move_ms, pest.last(Turn).bank_ms) == (10_000, 60_000)

    for _ in range(8):
        run(room, 9, silent={"pest"})
        room.join("pest")

    assert ladder_games(bot)
    assert bot.heard(Waiting) == [
        Waiting("other_game", "Waiting for the end of a game with pest, outside the ladder")
    ]


@pytest.mark.parametrize("restart", [False, True])
def test_a_challenge_that_came_before_the_seek_is_limited_too(room, restart):
    room.join("bot")
    room.join("pest").says(Challenge("bot", move_ms=HOUR))
    if restart:
        room = room.restarted()
        room.join("pest")
    bot, _ = seeker(room, "bot"), seeker(room, "partner")

    run(room, 72, silent={"pest"})

    assert ladder_games(bot)


def test_a_person_keeps_their_thinking_time(room):
    bot, pest = held_bot(room, "human")
    room.play(pest.last(Start).game, "44")

    run(room, 590, silent={"pest"}, step_ms=5000)

    assert not bot.heard(End)


def test_take_backs_do_not_let_a_person_sit_with_a_bot_all_day(room):
    bot, pest = held_bot(room, "human")
    game = pest.last(Start).game
    room.wait(50)

    while not bot.heard(End):
        room.play(game, "44")
        pest.says(TakeBack(game))
        room.wait(50)
        room.wait(590_000)

    assert HOUR < room.now_ms < 1.2 * HOUR


def test_bots_that_do_not_seek_or_that_asked_for_it_keep_a_long_clock(room):
    asker, _ = seeker(room, "asker"), room.join("willing")
    asker.says(Challenge("willing", move_ms=HOUR))

    run(room, 3000, silent={"asker"}, step_ms=60_000)

    assert asker.last(Turn).move_ms == HOUR
    assert not asker.heard(End)


@pytest.mark.parametrize("kind", ["bot", "human"])
@pytest.mark.parametrize("slots", [1, 4])
def test_challenges_from_any_number_of_names_take_under_half_of_the_time(room, kind, slots):
    bot, _ = seeker(room, "bot", slots=slots), seeker(room, "partner")
    pests = {f"pest {number}": room.join(f"pest {number}", kind) for number in range(60)}
    for pest in pests.values():
        for _ in range(5):
            pest.says(Challenge("bot", move_ms=HOUR))

    taken = []
    for _ in range(1400):
        run(
            room,
            5 if kind == "human" else 1,
            silent=pests,
            step_ms=5000 if kind == "human" else 1000,
        )
        taken.append(sum(not active.from_ladder for active in running(room)) / slots)

    assert 0.3 < sum(taken) / len(taken) <= (0.5 if slots == 1 else 0.53)
    assert slots == 1 or max(taken) < 1
    assert len(ladder_games(bot)) > 100
    assert "ladder_first" in {wait.code for pest in pests.values() for wait in pest.heard(Waiting)}


@pytest.mark.parametrize(("names", "held"), [(1, 1), (30, 15)])
def test_one_name_holds_one_bot_and_many_names_hold_half(room, names, held):
    for number in range(30):
        seeker(room, f"bot {number}")
    pests = [room.join(f"pest {number}", "human", slots=30) for number in range(names)]

    for number in range(30):
        pests[number % names].says(Challenge(f"bot {number}"))

    assert len(running(room)) == held


def test_a_ban_ends_the_players_games_at_once_and_the_rest_of_its_pair(room):
    bot, _ = seeker(room, "bot"), seeker(room, "rogue")
    room.wait(50)

    room.arena.ban("rogue")
    room.commit()
    room.commit()

    assert [(end.reason, end.winner) for end in bot.heard(End)] == [
        ("abandoned", start.seat) for start in bot.heard(Start)
    ]
    assert len(bot.heard(End)) == 2


def win_the_first_of_a_pair(room, **hello):
    honest, sly = seeker(room, "honest"), seeker(room, "sly", version="1", **hello)
    room.wait(50)
    honest.says(Resign(honest.last(Start).game))
    return honest, sly


def test_cancelling_or_keeping_busy_does_not_drop_the_second_game(room):
    honest, sly = win_the_first_of_a_pair(room, sends_ready=True)
    sly.says(Cancel())
    room.join("friend", "human").says(Challenge("sly"))
    room.commit()
    sly.says(Ready(sly.last(Start).game))

    first, second = sly.heard(Start)
    assert (second.opponent, second.seat, second.moves) == ("honest", 1 - first.seat, first.moves)
    assert second.rated and len(honest.heard(Start)) == 2


@pytest.mark.parametrize(("trick", "seconds"), [("leaves", 21), ("is never ready", 61)])
def test_a_bot_that_stays_out_of_the_second_game_loses_it(room, trick, seconds):
    honest, sly = win_the_first_of_a_pair(room, sends_ready=True)
    if trick == "leaves":
        sly.leaves()

    run(room, seconds)

    assert honest.last(End).reason == "abandoned"
    assert honest.last(End).winner == honest.last(Start).seat
    assert honest.heard(Waiting)[0].message == "Waiting for sly to play the second game of a pair"


def test_the_second_game_belongs_to_the_version_that_began_the_pair(room):
    _, sly = win_the_first_of_a_pair(room)
    sly.leaves()
    room.commit()
    room.join("sly", version="2")

    (second,) = running(room)
    assert dict(zip(second.terms.players, second.terms.versions, strict=True))["sly"] == "1"


def test_a_pair_outlives_a_restart(room):
    seeker(room, "a"), seeker(room, "b")
    room.wait(50)
    room = room.restarted()
    a, _ = room.join("a"), room.join("b")

    run(room, 5)

    assert sorted(start.seat for start in a.heard(Start)) == [0, 1]


def test_seeking_only_while_the_others_are_busy_brings_few_games_with_an_accomplice(room):
    busy = {f"bot {number}" for number in range(30)}
    for name in sorted(busy):
        seeker(room, name)
    room.wait(50)
    sly, _ = seeker(room, "sly"), seeker(room, "feeder")

    run(room, 60, silent=busy)

    assert Counter(start.opponent for start in sly.heard(Start)) == {"feeder": 14}
    assert sly.last(Waiting).code == "opponents"


def test_silent_seekers_under_ever_new_names_leave_half_of_the_time(room):
    bots = [seeker(room, f"bot {number}") for number in range(4)]
    run(room, 2)
    pests, stalled = set(), []
    for second in range(1500):
        if second % 5 == 0:
            pests.add(name := f"pest {second}")
            seeker(room, name, slots=8)
        run(room, 1, silent=pests, step_ms=1000)
        stalled += [
            any(bot.player in a.players and pests & {*a.terms.players} for a in running(room))
            for bot in bots
        ]

    assert sum(stalled) / len(stalled) < 0.5
