"""Hosted bots, with the test in the place of the hosting process."""

from dataclasses import dataclass

import pytest

from dropfour_protocol import messages as wire
from dropfour_protocol.uploads import Hosted, Load
from dropfour_server.arena.hosted.bots import REST_MS
from dropfour_server.refusal import Refusal
from tests.server.arena.room import Guest, Room


@dataclass
class League:
    room: Room
    host: Guest

    def put(self, *names, version=1):
        for name in names:
            self.room.names.add(name)
            self.room.arena.hosted.put(Hosted(name, version, f"{name}-{version}"))
            self.room.now_ms += 1

    def loads(self):
        self.room.wait(50)
        loads, self.host.inbox = self.host.heard(Load), []
        return loads

    def log_in(self, load):
        workers = {bot.name: Guest(self.room) for bot in load.bots}
        for bot in load.bots:
            player = self.room.arena.hosting_jobs.holder_of(bot.name, bot.ticket)
            self.room.arena.join_hosted(workers[bot.name], player)
        return workers

    def finish(self, workers, loser, cause=None):
        game = workers[loser].last(wire.Start).game
        workers[loser].says(wire.Resign(game, cause))
        self.room.wait(50)
        for worker in workers.values():
            worker.says(wire.Ready(game))
        return self.room.stored[game]


def league(*names, cores=1, room=None):
    made = League(room := room or Room(), room.join())
    room.arena.hosting_jobs.set_host(made.host, cores)
    made.put(*names)
    return made


def test_the_ladder_loads_two_bots_for_a_rated_pair_and_then_unloads_them():
    made = league("a", "b")
    (load,) = made.loads()
    workers = made.log_in(load)
    first, second = made.finish(workers, "a"), made.finish(workers, "a")
    made.room.wait(50)
    assert first.rated and second.rated and first.players == second.players[::-1]
    assert workers["a"].errors == ["unloaded"]
    assert set(made.room.arena.players.online) == {"a", "b"}


def test_the_newest_upload_goes_first_and_no_more_pairs_load_than_there_are_cores():
    made = league(*(f"bot{number}" for number in range(200)), cores=2)
    first, _ = made.loads()
    assert "bot199" in [bot.name for bot in first.bots]
    assert not made.loads()


def test_a_ticket_is_for_one_login_and_the_author_cannot_log_in_beside_it():
    made = league("a", "b")
    (load,) = made.loads()
    jobs, bot = made.room.arena.hosting_jobs, load.bots[0]
    assert jobs.holder_of(bot.name, load.bots[1].ticket) is None
    made.log_in(load)
    assert jobs.holder_of(bot.name, bot.ticket) is None
    with pytest.raises(Refusal, match="played by its upload"):
        made.room.join("a")


@pytest.mark.parametrize("change", ["withdraw", "upload", "new token"])
def test_no_change_drops_a_game_or_the_rest_of_its_pair(change):
    made = league("a", "b")
    workers, arena = made.log_in(made.loads()[0]), made.room.arena
    if change == "withdraw":
        arena.hosted.withdraw("a")
    elif change == "upload":
        made.put("a", version=2)
    else:
        arena.expel("a", Refusal("bad_token", ""))
    made.finish(workers, "a")
    (second,) = arena.active_games.by_id.values()
    assert sorted(second.terms.versions) == ["a-1", "b-1"]
    assert made.finish(workers, "a").reason == "resigned"


@pytest.mark.parametrize("failure", ["worker", "host", "silence"])
def test_our_own_failure_calls_the_game_off(failure):
    made = league("a", "b")
    workers = made.log_in(made.loads()[0])
    if failure != "silence":
        (workers["a"] if failure == "worker" else made.host).leaves()
    for _ in range(100):
        made.room.wait(1_000)
    assert [game.reason for game in made.room.stored.values()] == ["aborted"]


def test_a_restarted_server_calls_a_hosted_game_off():
    made = league("a", "b")
    made.log_in(made.loads()[0])
    again = league("a", "b").room
    again.arena.restore(made.room.arena.active_games.take_changed(exactly=True))
    again.wait(50)
    assert [game.reason for game in again.stored.values()] == ["aborted"]


def test_a_bot_that_keeps_failing_rests_for_an_hour():
    made = league("a", "b")
    for _ in range(2):
        workers = made.log_in(made.loads()[0])
        made.finish(workers, "a", "crashed"), made.finish(workers, "a", "crashed")
    arena = made.room.arena
    assert "last time, it crashed" in arena.hosted[arena.players.named("a")].resting
    assert not made.loads()
    made.room.wait(REST_MS)
    assert made.loads()


def test_a_bot_whose_worker_keeps_stopping_on_its_move_rests():
    made, arena = (made := league("a", "b")), made.room.arena
    while loads := made.loads() or made.loads():
        made.log_in(loads[0])
        arena.hosting_jobs.note_lost_worker(loads[0].job)
    assert 3 <= len(made.room.stored) <= 5
    assert len(arena.players.online) == 1


def test_a_person_challenges_a_hosted_bot_which_keeps_its_own_clock():
    made = league("a")
    person = made.room.join("person", "human")
    person.says(wire.Challenge("a", seat=1, move_ms=60_000))
    worker = made.log_in(made.loads()[0])["a"]
    assert person.last(wire.Start).opponent == "a"
    assert (worker.last(wire.Turn).move_ms, worker.last(wire.Turn).bank_ms) == (100, 10_000)


@pytest.mark.parametrize(("names", "held"), [(1, 1), (6, 3)])
def test_one_name_has_one_hosted_bot_loaded_and_many_names_half(names, held):
    made = league(*"abcdef")
    pests = [made.room.join(f"pest {number}", "human", slots=6) for number in range(names)]
    for number, bot in enumerate("abcdef"):
        pests[number % names].says(wire.Challenge(bot))

    assert sorted(len(load.bots) for load in made.loads()) == [1] * held + [2]


def test_a_challenge_that_is_cancelled_while_its_bot_loads_takes_only_its_share():
    made = league("a", "b")
    pest = made.room.join("pest")
    pest.says(wire.Challenge("a"))
    (load,) = made.loads()
    made.room.wait(1_000)
    pest.says(wire.Cancel())
    pest.says(wire.Challenge("a"))
    made.log_in(load)

    assert [len(load.bots) for load in made.loads()] == [2]


def test_a_clock_stands_still_until_a_core_is_free():
    made = league("a", "b")
    ladder = made.log_in(made.loads()[0])
    made.put("c")
    made.room.join("person", "human").says(wire.Challenge("c", seat=1))
    worker = made.log_in(made.loads()[0])["c"]
    made.room.wait(5_000)
    assert not worker.heard(wire.Turn)
    made.finish(ladder, "a")
    assert (worker.last(wire.Turn).move_ms, worker.last(wire.Turn).bank_ms) == (100, 10_000)


def test_an_ordered_game_comes_before_the_ladder_and_is_lost_by_a_bot_that_does_not_load():
    made = league("a", "b", "c", "d")
    made.host.says(wire.Schedule("final", ("a", "b")))
    load = made.loads()[0]
    assert [bot.name for bot in load.bots] == ["a", "b"]
    made.room.arena.hosting_jobs.fail_to_load(load.job, "a")
    made.room.wait(50)
    assert (made.room.stored["final"].winner, made.room.stored["final"].reason) == (1, "crashed")


def test_a_connected_bot_cannot_swap_its_ladder_pair_for_a_challenge():
    made = league("a")
    connected = made.room.join("laptop")
    connected.says(wire.Seek())
    (load,) = made.loads()
    connected.says(wire.Challenge("a"))
    made.log_in(load)
    assert connected.last(wire.Start).rated


def test_slow_trials_take_few_places_and_addresses_take_turns():
    made = league(cores=2)
    trials = made.room.arena.trials
    for number in range(10):
        trials.add(Hosted(f"slow{number}", 1, ""), "10.0.0.1")
    trials.add(Hosted("honest", 1, ""), "10.0.0.2")
    loads = made.loads()
    assert [load.seconds for load in loads] == [None, None, 6]
    assert trials.finish(loads[2].job, wants_time=True) is None
    assert [load.bots[0].name for load in made.loads()] == ["honest"]


def test_a_trial_that_hosting_loses_is_never_given_up_and_waits_at_most_a_minute():
    made = league(cores=2)
    made.room.arena.trials.add(Hosted("sound", 1, ""), None)

    for _ in range(10):
        (load,) = made.loads()
        made.room.arena.trials.postpone(load.job, "the disk is full")
        made.room.wait(60_000)

    assert made.room.arena.trials.trouble == "the disk is full"


def against_a_rival(seat):
    """The hosted bot has 100 ms and a bank of 10 s, and its rival 2 s and a bank of 60 s."""
    made = league("a")
    rival = made.room.join("rival")
    rival.says(wire.Challenge("a", seat=seat))
    worker = made.log_in(made.loads()[0])["a"]
    return made.room, rival, worker, rival.last(wire.Start).game


@pytest.mark.parametrize(
    ("real_ms", "used_ms", "bank_ms"),
    [(30_000, 15, 10_000), (30_000, 1_200, 9_000), (700, 5_000, 9_500), (700, None, 9_500)],
)
def test_a_hosted_bot_pays_what_its_worker_measured_and_never_more_than_has_passed(
    real_ms, used_ms, bank_ms
):
    room, rival, worker, game = against_a_rival(seat=1)
    room.wait(real_ms)
    worker.says(wire.Move(game, 0, 3, used_ms))
    assert (rival.last(wire.Turn).move_ms, rival.last(wire.Turn).bank_ms) == (2_000, 60_000)
    rival.says(wire.Move(game, 1, 3))
    assert worker.last(wire.Turn).bank_ms == bank_ms


def test_a_hosted_bot_that_was_measured_as_late_loses():
    room, _, worker, game = against_a_rival(seat=1)
    room.wait(30_000)
    worker.says(wire.Move(game, 0, 3, used_ms=10_201))
    room.commit()
    assert (room.stored[game].winner, room.stored[game].reason) == (1, "timeout")


def test_nobody_else_is_believed_about_time():
    room, rival, worker, game = against_a_rival(seat=0)
    room.wait(12_100)
    rival.says(wire.Move(game, 0, 3, used_ms=0))
    worker.says(wire.Move(game, 1, 3, used_ms=0))
    assert rival.last(wire.Turn).bank_ms == 50_000


def test_a_bank_is_not_shown_as_spent_while_its_bot_may_be_waiting_for_a_core():
    room, rival, _, game = against_a_rival(seat=1)
    room.wait(30_000)
    active = room.arena.active_games.by_id[game]
    assert active.position(room.now_ms).bank_ms == (10_000, 60_000)
    rival.says(wire.Resign(game))
    room.commit()
    assert room.stored[game].used_ms == (100, 0)


def test_a_hosted_bot_that_loads_again_slowly_still_plays_its_return_game():
    made = league("a", "b")
    workers = made.log_in(made.loads()[0])
    game = workers["a"].last(wire.Start).game
    workers["a"].says(wire.Resign(game, "crashed"))
    made.room.wait(50)
    workers["b"].says(wire.Ready(game))
    made.room.wait(120_000)
    workers["a"].says(wire.Ready(game))
    made.room.wait(50)
    assert (len(made.room.stored), len(workers["a"].heard(wire.Start))) == (1, 2)


def test_one_accounts_bots_are_never_paired():
    room = Room()
    room.arena.players.account_of = lambda name: name[0]
    made = league("a1", "a2", room=room)
    assert made.loads() == []
    made.put("b1")
    assert "b1" in [bot.name for bot in made.loads()[0].bots]


def test_an_event_plays_the_versions_that_were_in_play_when_it_began():
    made = league("a", "b")
    arena = made.room.arena
    event = arena.events.create(wire.EventTerms("Final", "round-robin", 100))
    for name in "ab":
        event.enter(name, "bot")
    arena.events.start(event)
    arena.events.unsaved.clear()
    made.put("a", version=2)
    arena.hosted.withdraw("b")

    (load,) = made.loads()

    assert sorted(bot.key for bot in load.bots) == ["a-1", "b-1"]
    assert arena.events.versions_of("a") == {1}


def test_an_idle_challenger_gives_up_a_place_that_another_waits_for():
    room = Room()
    room.arena.players.account_of = lambda name: "bots" if name.startswith("bot") else name
    made = league(*(f"bot{number}" for number in range(20)), room=room)
    people = [room.join(f"person{number}", "human") for number in range(9)]
    workers = {}
    for number, person in enumerate(people):
        person.says(wire.Challenge(f"bot{number}", seat=0))
        for load in made.loads():
            workers |= made.log_in(load)
    assert people[8].last(wire.Waiting).code == "places"

    room.wait(10_000)
    for person in people[:8]:
        assert [end.reason for end in person.heard(wire.End)] == ["aborted"] * (person is people[0])
    workers["bot0"].says(wire.Ready(people[0].last(wire.End).game))
    room.wait(50)
    assert [load.bots[0].name for load in made.host.heard(Load)] == ["bot8"]
