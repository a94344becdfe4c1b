"""The schedule, the journal and resuming, with workers that make their results up."""

from collections import Counter
from itertools import permutations, product

import pytest
from msgspec.structs import replace

from dropfour_bots.isolation.limits import Limits
from dropfour_client.games.openings import Openings
from dropfour_client.tournament.forecast import Forecast, describe_duration
from dropfour_client.tournament.journal import JOURNAL, open_journal
from dropfour_client.tournament.model import (
    Check,
    Entry,
    Plan,
    PlayedGame,
    Strikes,
    TournamentSettings,
)
from dropfour_client.tournament.resuming import carried_over
from dropfour_client.tournament.scheduler import Scheduler
from dropfour_client.tournament.timetable import Timetable
from dropfour_client.tournament.worker.messages import CACHED_BOTS, Checked, GameReport
from dropfour_client.workers.jobs import WorkerLost
from dropfour_protocol import DropfourError

SETTINGS = TournamentSettings(
    1, 100, "random", seed=1, start_seconds=60, memory_mb=100, draws_by_name=False
)


def plan_of(names, gauntlet="", **settings):
    entries = [Entry(name, name, digest="1", in_gauntlet=name in gauntlet) for name in names]
    return Plan(replace(SETTINGS, **settings), tuple(entries))


class FakeWorkers:
    def __init__(self, *, broken="", slow="", lost_every=0, printed=""):
        self.broken, self.slow, self.lost_every, self.printed = broken, slow, lost_every, printed
        self.jobs, self.fixtures = [], []

    def count(self):
        return 1

    def run(self, kind, job, fetch):
        for name in () if job.fixtures else job.entries:
            yield Checked(Check(name, "bad" * (name in self.broken), 9000 * (name in self.slow)))
        self.jobs += [job] if job.fixtures else []
        for one in job.fixtures:
            self.fixtures.append(one)
            if self.lost_every and len(self.fixtures) % self.lost_every == 0:
                raise WorkerLost("gone")
            game = PlayedGame(one.players, one.round, (*one.opening, 0, 0), 4, 0, "four")
            yield GameReport(game, (self.printed, ""))


def play(folder, plan, workers=None, *, update=False):
    workers = workers or FakeWorkers()
    with open_journal(folder) as journal:
        old = journal.plan()
        records, kept = carried_over(journal, old, plan, update=update) if old else ((), set())
        scheduler = Scheduler(
            plan, Openings("random", 4), Limits(), journal, records, kept, fetch=None
        )
        scheduler.check(workers)
        scheduler.play(workers)
        workers.counted = Counter((*game.players, game.round) for game in journal.games())
    return workers


def once_each(names, rounds=1):
    return Counter((*pair, n + 1) for pair in permutations(names, 2) for n in range(rounds))


def test_a_round_robin_plays_each_opening_from_both_seats(tmp_path):
    names = "abcdefghijklmnopqrs"

    workers = play(tmp_path, plan_of(names, rounds=2))

    assert workers.counted == once_each(names, rounds=2)
    openings = {(one.players, one.round): one.opening for one in workers.fixtures}
    for players in permutations(names, 2):
        assert openings[players, 1] == openings[players[::-1], 1] != openings[players, 2]


def test_a_gauntlet_plays_only_against_its_bots(tmp_path):
    workers = play(tmp_path, plan_of("abcXY", gauntlet="XY", rounds=2))

    pairs = [pair for a in "abc" for b in "XY" for pair in ((a, b), (b, a))]
    assert workers.counted == Counter((*pair, n) for pair in pairs for n in (1, 2))


def test_a_job_needs_one_load_and_slow_loaders_stay_loaded(tmp_path):
    names = [f"s{number:02}" for number in range(40)]

    jobs = play(tmp_path, plan_of(names), FakeWorkers(slow=["s39"])).jobs

    assert max(len(job.entries) for job in jobs) == CACHED_BOTS + 1
    loads = Counter(
        name
        for before, job in zip([None, *jobs], jobs, strict=False)
        for name in job.entries.keys() - (before.entries if before else ())
    )
    assert loads["s39"] == 1
    assert loads.total() < 40 * 39 / 8


def test_a_pairings_games_follow_the_seed_and_not_the_field(tmp_path):
    def games(folder, plan):
        return {
            one for one in play(tmp_path / folder, plan).fixtures if set(one.players) == {*"bd"}
        }

    assert games("1", plan_of("bd")) == games("2", plan_of("abcd"))
    assert games("3", plan_of("bd")) != games("4", plan_of("bd", seed=2))


def test_a_lost_workers_job_is_finished_by_another(tmp_path):
    assert play(tmp_path, plan_of("abcdef"), FakeWorkers(lost_every=7)).counted == once_each(
        "abcdef"
    )


def test_a_job_that_keeps_failing_stops_the_tournament(tmp_path):
    with pytest.raises(DropfourError, match=r"a against b failed 3 times \(gone\)"):
        play(tmp_path, plan_of("ab"), FakeWorkers(lost_every=1))


def test_a_journal_cut_anywhere_resumes_to_each_game_once(tmp_path):
    play(tmp_path, plan_of("abc"))
    whole = (tmp_path / JOURNAL).read_bytes()

    for length in range(whole.index(b"\n"), len(whole), 23):
        (tmp_path / JOURNAL).write_bytes(whole[:length])
        workers = play(tmp_path, plan_of("abc"))
        assert workers.counted == once_each("abc")
        assert len(workers.fixtures) == 6 - max(0, whole[:length].count(b"}\n") - 4) - (
            whole[length : length + 1] == b"\n" and whole[:length].count(b"\n") >= 4
        )


def test_damaged_and_repeated_lines_count_for_nothing(tmp_path):
    play(tmp_path, plan_of("abc"))
    *lines, last = (tmp_path / JOURNAL).read_bytes().splitlines(keepends=True)
    (tmp_path / JOURNAL).write_bytes(b"".join([*lines, b"\0\xff\n", lines[-1], last[9:]]))

    workers = play(tmp_path, plan_of("abc"))

    assert (len(workers.fixtures), workers.counted) == (1, once_each("abc"))


def test_changed_entries_are_refused_until_updated(tmp_path):
    play(tmp_path, plan_of("abcd"))
    a, b, c, e = plan_of("abce").entries
    changed = Plan(SETTINGS, (a, b, replace(c, digest="2"), e))

    with pytest.raises(DropfourError, match=r"\(new: e; gone: d; edited: c\); add --update"):
        play(tmp_path, changed)
    workers = play(tmp_path, changed, update=True)

    assert (len(workers.fixtures), workers.counted) == (10, once_each("abce"))
    assert sorted(path.stem for path in (tmp_path / "logs").iterdir()) == [*"abce"]


def test_an_update_adds_rounds_and_tries_the_broken_again(tmp_path):
    assert play(tmp_path, plan_of("abc"), FakeWorkers(broken="c")).counted == once_each("ab")
    assert play(tmp_path, plan_of("abc")).fixtures == []

    workers = play(tmp_path, plan_of("abc", rounds=2), update=True)

    assert (len(workers.fixtures), workers.counted) == (10, once_each("abc", rounds=2))


def test_games_under_other_rules_are_never_mixed(tmp_path):
    play(tmp_path, plan_of("ab"))
    before = (tmp_path / JOURNAL).read_bytes()

    with pytest.raises(DropfourError, match="--move-ms was 100 and is now 50"):
        play(tmp_path, plan_of("ab", move_ms=50), update=True)
    assert (tmp_path / JOURNAL).read_bytes() == before


def test_a_folder_in_use_or_with_other_files_is_refused(tmp_path):
    with open_journal(tmp_path / "out"), pytest.raises(DropfourError, match="another tournament"):
        play(tmp_path / "out", plan_of("ab"))
    with pytest.raises(DropfourError, match="holds other files"):
        play(tmp_path, plan_of("ab"))


def test_a_log_stops_taking_output_at_its_cap(tmp_path):
    play(tmp_path, plan_of("ab", rounds=20), FakeWorkers(printed="x" * 100_000 + "\n"))

    log = (tmp_path / "logs" / "a.log").read_text()
    assert 1 << 20 < len(log) < (1 << 20) + 110_000
    assert (log.count("Won against b"), log.count("has reached 1 MB")) == (20, 1)


def test_only_ten_losses_in_a_row_without_a_move_retire_a_bot():
    silent = PlayedGame(("a", "b"), 1, (3, 3, 3, 3), 3, 1, "timeout")
    after_a_move = replace(silent, moves=(3, 3, 3, 3, 2, 2))
    strikes = Strikes()

    for game in [silent] * 9 + [after_a_move] + [silent] * 9:
        strikes.add(game)
    assert strikes.counts == {"a": 9}
    strikes.add(silent)
    assert strikes.is_retired("a")


def test_time_left_allows_for_the_slow_games_coming_first(monkeypatch):
    checks = {name: Check(name, move_ms=ms) for name, ms in {"a": 0, "b": 0, "slow": 165}.items()}
    times = iter([0, 3])
    monkeypatch.setattr("time.monotonic", lambda: next(times))
    forecast = Forecast(checks, [("slow", "a"), *[("a", "b")] * 200])

    forecast.add(("slow", "a"))
    said = forecast.time_left()
    monkeypatch.undo()

    assert said == "about 6 s left"
    assert [describe_duration(s) for s in (0, 600, 7260)] == ["1 s", "10 min", "2 h 1 min"]


def test_openings_come_from_anywhere_in_a_long_file():
    openings = Openings("file", lines=tuple(product(range(7), repeat=4)))

    firsts = [Timetable(plan_of("ab", seed=n), openings).fixture(("a", "b"), 1) for n in range(40)]

    assert {fixture.opening[0] for fixture in firsts} == set(range(7))


@pytest.mark.parametrize("gauntlet", ["", "XY"])
def test_every_entrant_gets_the_same_openings_and_dice_in_a_round(tmp_path, gauntlet):
    fixtures = play(tmp_path, plan_of("abcXY", gauntlet, rounds=3)).fixtures

    def draws(name):
        games = [one for one in fixtures if name in one.players]
        return {(one.round, one.players.index(name), one.opening, one.seed) for one in games}

    assert draws("a") == draws("b") == draws("c")
    assert len(draws("a")) == 6


def test_a_gauntlets_bot_never_has_dice_that_the_entry_has_seen(tmp_path):
    one, other = play(tmp_path, plan_of("aX", "X")).fixtures

    assert one.opening == other.opening
    assert one.seed != other.seed


def test_a_graded_entry_starts_each_sitting_afresh_unless_it_loads_slowly(tmp_path):
    plan = plan_of("abX", "X", rounds=25, is_graded=True)

    jobs = play(tmp_path, plan, FakeWorkers(slow="b")).jobs

    assert {name for job in jobs for name in job.fresh} == {"a", "X"}
    sittings = [one for job in jobs for one in {fixture.sitting for fixture in job.fixtures}]
    assert len(sittings) == len(set(sittings)) == 6
