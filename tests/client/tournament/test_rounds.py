"""A Swiss and a knockout, with an workers in which the earlier letter always wins."""

import pytest

from dropfour_bots.faults import Fault
from dropfour_bots.isolation.limits import Limits
from dropfour_client.games.openings import Openings
from dropfour_client.tournament.journal import JOURNAL, open_journal
from dropfour_client.tournament.model import Check, PlayedGame
from dropfour_client.tournament.resuming import carried_over
from dropfour_client.tournament.scheduler import Scheduler
from dropfour_client.tournament.worker.messages import Checked, GameReport
from dropfour_protocol import DropfourError
from tests.client.tournament.test_scheduler import plan_of

FORMATS = pytest.mark.parametrize("format", ["swiss", "knockout"])


class FakeWorkers:
    """`X` does not load, and `Y` loads and never moves."""

    def __init__(self, *, draws=False):
        self.draws, self.fixtures = draws, []

    def count(self):
        return 1

    def run(self, kind, job, fetch):
        for name in () if job.fixtures else job.entries:
            fault = Fault("cannot_load", "bad")
            yield Checked(Check.failed(name, fault) if name == "X" else Check(name))
        for one in job.fixtures:
            self.fixtures.append(one)
            if "Y" in one.players:
                ending = one.opening, 4, 1 - one.players.index("Y"), "crashed"
            else:
                winner = None if self.draws else one.players.index(min(one.players))
                ending = (*one.opening, 0, 0), 4, winner, "four"
            yield GameReport(PlayedGame(one.players, one.round, *ending))


def results_of(folder, plan, workers=None):
    with open_journal(folder) as journal:
        old = journal.plan()
        records, kept = carried_over(journal, old, plan, update=False) if old else ((), set())
        scheduler = Scheduler(
            plan, Openings("random", 4), Limits(), journal, records, kept, fetch=None
        )
        scheduler.check(workers := workers or FakeWorkers())
        scheduler.play(workers)
        return scheduler.results(tie_break=False)


def test_a_knockout_ranks_by_the_round_reached(tmp_path):
    results, games = results_of(tmp_path, plan_of("abcdef", format="knockout"))

    assert [row.rank for row in results.rows] == [1, 2, 3, 3, 5, 5]
    assert (results.rows[0].name, len(games)) == ("a", 10)


def test_a_level_pairing_plays_on_from_new_openings(tmp_path):
    results, games = results_of(tmp_path, plan_of("ab", format="knockout"), FakeWorkers(draws=True))

    assert [game.round for game in games] == [1, 1, 2, 2, 3, 3]
    assert len({game.moves for game in games}) == 3
    assert [row.rank for row in results.rows] == [1, 2]


def test_a_swiss_says_whose_wins_include_a_bye(tmp_path):
    results, games = results_of(tmp_path, plan_of("abcde", format="swiss", swiss_rounds=3))

    assert (len(games), {row.games for row in results.rows}) == (12, {6})
    assert sum("a bye in round" in row.note for row in results.rows) == 3
    assert (results.rows[0].name, results.rows[0].points) == ("a", 6)


@FORMATS
@pytest.mark.parametrize("seed", range(4))
def test_broken_entries_give_nobody_anything(tmp_path, format, seed):
    clean, clean_games = results_of(tmp_path / "1", plan_of("abcdef", format=format, seed=seed))
    mixed, games = results_of(tmp_path / "2", plan_of("abcdefXY", format=format, seed=seed))

    assert (mixed.rows[:6], games) == (clean.rows, clean_games)
    assert [(r.status, r.rank, r.games) for r in mixed.rows[6:]] == [("broken", None, 0)] * 2


@FORMATS
def test_resuming_after_any_game_gives_the_same_results(tmp_path, format):
    plan = plan_of("abcdeY", format=format, swiss_rounds=3 * (format == "swiss"))
    whole, _ = results_of(tmp_path, plan)
    lines = (tmp_path / JOURNAL).read_bytes().splitlines(keepends=True)

    for kept in range(7, len(lines) + 1):
        (tmp_path / JOURNAL).write_bytes(b"".join(lines[:kept]))
        resumed, _ = results_of(tmp_path, plan, workers := FakeWorkers())

        assert (resumed.rows, len(workers.fixtures)) == (whole.rows, len(lines) - kept)


def test_another_format_does_not_resume(tmp_path):
    results_of(tmp_path, plan_of("abc"))

    with pytest.raises(DropfourError, match="--format was round-robin and is now swiss"):
        results_of(tmp_path, plan_of("abc", format="swiss"))
