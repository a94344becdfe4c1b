import pytest

from dropfour_protocol import parse_moves
from dropfour_protocol.coaching import (
    Analyse,
    Analysis,
    AnalysisJob,
    GetHint,
    Hint,
    JobDone,
    TakeJobs,
)
from dropfour_protocol.messages import Challenge, Resign, Start
from tests.server.arena.room import start_game
from tests.server.arena.test_events import begin

ANSWER = Analysis((), (), (), "an answer")


@pytest.fixture
def analyst(room):
    guest = room.join()
    guest.is_operator = True
    guest.says(TakeJobs())
    return guest


def moves(text):
    return parse_moves(text).moves


def test_only_the_operator_may_answer(room):
    stranger = room.join("a", "human")

    for message in (TakeJobs(), JobDone(ANSWER), Analyse()):
        stranger.says(message)

    assert stranger.errors == ["not_operator", "not_allowed", "no_analysis"]


def test_a_flood_under_many_names_delays_another_address_by_one_question(room, analyst):
    flooders = [room.join(f"flood {n}", "human") for n in range(30)]
    for flooder in flooders * 20:
        flooder.says(Analyse())
    honest = room.join()
    honest.address = "192.0.2.1"

    honest.says(Analyse((3,)))
    analyst.says(JobDone(ANSWER))
    analyst.says(JobDone(ANSWER))

    assert honest.inbox[-1] == ANSWER
    assert sum(len(flooder.errors) for flooder in flooders) == 600 - 256


def test_users_at_one_address_take_turns(room, analyst):
    a, b = room.join("a", "human"), room.join("b", "human")
    for asker, column in [(a, 0), (a, 1), (a, 2), (b, 6)]:
        asker.says(Analyse((column,)))

    for _ in range(3):
        analyst.says(JobDone(ANSWER))

    assert [job.question.moves[0] for job in analyst.heard(AnalysisJob)] == [0, 6, 1, 2]


def test_everyone_is_answered_when_the_process_dies(room, analyst):
    a = room.join("a", "human")
    a.says(Analyse())
    a.says(Analyse())

    analyst.leaves()
    assert a.errors == ["no_analysis"]
    room.wait(91_000)
    assert a.errors == ["no_analysis"] * 2


@pytest.mark.parametrize("asked", ["44553312", "33445512", "44335576", "445533127"])
def test_a_rated_game_is_closed_to_all_until_it_ends(room, analyst, asked):
    a, _, game = start_game(room, "human")
    room.play(game, "44553312")
    friend = room.join("friend", "human")

    friend.says(Analyse(moves(asked)))
    friend.says(Challenge("b", moves=moves(asked)))
    a.says(Analyse())
    a.says(GetHint(game))
    assert (friend.errors, a.errors) == (["in_play"] * 2, ["in_play", "not_allowed"])
    assert not analyst.heard(AnalysisJob)

    a.says(Resign(game))
    friend.says(Analyse(moves(asked)))
    assert analyst.heard(AnalysisJob)


def test_an_events_game_is_closed_although_it_is_unrated(room, analyst):
    a, _ = room.join("a", "human"), room.join("b", "human")
    begin(room, "ab", kind="human")
    room.play(a.last(Start).game, "44553312")
    friend = room.join("friend", "human")

    friend.says(Analyse(moves("44553312")))

    assert friend.errors == ["in_play"]


def test_a_hint_against_a_person_is_shown_to_both(room, analyst):
    a, b, game = start_game(room, "human", "human", rated=False)

    a.says(Analyse())
    b.says(GetHint(game))
    a.says(GetHint(game))
    analyst.says(JobDone(ANSWER))

    assert (a.errors, b.errors) == (["in_play"], ["not_your_turn"])
    assert a.heard(Hint) == b.heard(Hint) == [Hint(game, ANSWER)]
