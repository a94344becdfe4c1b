"""Take-backs, aborts, and playing on from a position."""

import pytest

from dropfour_protocol import messages as wire
from dropfour_protocol.coaching import Abort, AnswerTakeBack, TakeBack, TakeBackNews
from tests.server.arena.room import start_game


@pytest.mark.parametrize(("played", "left"), [("4455", (3, 3)), ("445", (3, 3)), ("4", ())])
def test_a_bot_gives_a_move_back_at_once(room, played, left):
    a, _, game = start_game(room, "human", rated=False)
    room.play(game, played)

    a.says(TakeBack(game))

    assert a.last(TakeBackNews) == TakeBackNews(game, 0, "done", left)
    assert a.last(wire.Turn).moves == left


def test_a_person_must_agree_and_is_asked_once_in_a_position(room):
    a, b, game = start_game(room, "human", "human", rated=False)
    room.play(game, "445")

    a.says(TakeBack(game))
    a.says(AnswerTakeBack(game, agree=True))
    b.says(AnswerTakeBack(game, agree=False))
    a.says(TakeBack(game))
    b.says(AnswerTakeBack(game, agree=True))
    room.play(game, "5")
    a.says(TakeBack(game))
    b.says(AnswerTakeBack(game, agree=True))

    assert (a.errors, b.errors) == (["no_offer", "not_allowed"], ["no_offer"])
    assert [news.state for news in b.heard(TakeBackNews)] == ["asked", "declined", "asked", "done"]
    assert a.last(wire.Turn).moves == (3, 3)


def test_a_take_back_returns_no_time_and_is_saved(room):
    a, b, game = start_game(room, "human", "human", rated=False, bank_ms=60_000)
    room.play(game, "44")
    room.arena.active_games.take_changed()
    room.wait(10_100)

    a.says(TakeBack(game))
    b.says(AnswerTakeBack(game, agree=True))
    assert a.last(wire.Turn).bank_ms == 50_000
    room.play(game, "11")

    assert [saved.moves for saved in room.arena.active_games.take_changed()] == [(0, 0)]


def test_no_take_back_in_a_rated_game_or_for_a_bot(room):
    a, b, game = start_game(room, "human")
    room.play(game, "44")

    a.says(TakeBack(game))
    b.says(TakeBack(game))

    assert a.errors == b.errors == ["not_allowed"]


@pytest.mark.parametrize(
    ("played", "may"), [("", [True, True]), ("4", [False, True]), ("44", [False, False])]
)
@pytest.mark.parametrize("seat", [0, 1])
def test_a_person_may_abort_before_their_first_disc(room, played, may, seat):
    *players, game = start_game(room, "human", "human")
    room.play(game, played)

    players[seat].says(Abort(game))
    room.commit()

    assert [end.reason for end in players[1 - seat].heard(wire.End)] == ["aborted"] * may[seat]


def test_resigning_at_once_still_loses_but_going_away_aborts(room):
    a, b, game = start_game(room, "human")
    a.says(wire.Resign(game))
    room.commit()
    a.says(wire.Challenge("b", seat=0))
    a.leaves()
    room.wait(400_000)

    assert [end.reason for end in b.heard(wire.End)] == ["resigned", "aborted"]


def test_a_bot_cannot_abort_its_half_of_a_pair(room):
    a, b = room.join("a"), room.join("b")
    a.says(wire.Seek())
    b.says(wire.Seek())
    room.wait(100)

    a.says(Abort(a.last(wire.Start).game))

    assert a.errors == ["not_allowed"]


def test_repeated_aborts_wait_longer_and_longer(room):
    a, _ = room.join("a", "human"), room.join("b")
    waits = []
    for _ in range(5):
        began = room.now_ms
        a.inbox.clear()
        a.says(wire.Challenge("b"))
        while not a.heard(wire.Start):
            room.wait(1000)
        waits.append(room.now_ms - began)
        a.says(Abort(a.last(wire.Start).game))
        room.commit()

    assert waits == [0, 0, 0, 30_000, 60_000]
    assert a.last(wire.Waiting).message == "Waiting 60 s, since you left several games"


def test_playing_on_from_a_position_is_unrated_and_shown_in_the_offer(room):
    a, b, game = start_game(room, "human", "human", moves=(3, 3, 4), rated=True)

    assert b.last(wire.Offer).moves == (3, 3, 4)
    assert a.last(wire.Start) == wire.Start(game, 0, "b", (3, 3, 4), rated=False, opening=3)
    a.says(TakeBack(game))
    assert a.errors == ["not_allowed"]


@pytest.mark.parametrize("moves", [(9,), (0,) * 7, (0, 1, 0, 1, 0, 1, 0)])
def test_there_is_no_playing_on_from_an_impossible_or_finished_game(room, moves):
    a, _ = room.join("a", "human"), room.join("b")

    a.says(wire.Challenge("b", moves=moves))

    assert a.errors == ["bad_position"]
