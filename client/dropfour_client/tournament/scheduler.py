"""Running a tournament: every entry is checked, and then the games that are left are played."""

import itertools
import secrets
import sys
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from functools import partial
from operator import attrgetter, itemgetter

from msgspec.structs import replace

from dropfour_bots.faults import Fault
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.registry import BUILT_IN
from dropfour_client.display.progress import note, progress
from dropfour_client.games.openings import Openings
from dropfour_client.tournament import wording
from dropfour_client.tournament.duels import RubricTimetable
from dropfour_client.tournament.forecast import Forecast
from dropfour_client.tournament.grading.exams import AnswerKey
from dropfour_client.tournament.grading.rubric import Evidence, marked
from dropfour_client.tournament.journal import Journal
from dropfour_client.tournament.logs import Logs
from dropfour_client.tournament.model import (
    Answers,
    Check,
    Exam,
    Plan,
    PlayedGame,
    Record,
    Strikes,
    TournamentError,
)
from dropfour_client.tournament.rounds import RoundsTimetable
from dropfour_client.tournament.standings import TournamentResults, tabulate
from dropfour_client.tournament.timetable import Timetable
from dropfour_client.tournament.worker.messages import (
    CACHED_BOTS,
    WORKER,
    Checked,
    Fixture,
    GameReport,
    News,
    Starved,
    TournamentJob,
)
from dropfour_client.workers.jobs import Fetch, JobFailed, Workers, run_jobs
from dropfour_protocol import Reason

# Load times this close are noise, and must not decide the order of play.
_LOAD_STEP_MS = 500
# A bot that loads more slowly stays loaded, or it could hold up the whole class.
_QUICK_LOAD_MS = 3000


class Scheduler:
    """Takes up the `records` of the entrants in `kept`, and makes the journal hold only those.

    If it `measures_lateness`, each entry's first late move is waited for. If it `needs_quiet`, it
    stops rather than count a game that a busy machine has spoiled. `keys` are for the rubric's
    parts on positions.
    """

    def __init__(
        self,
        plan: Plan,
        openings: Openings,
        limits: Limits,
        journal: Journal,
        records: Iterable[Record],
        kept: Set[str],
        fetch: Fetch,
        *,
        measures_lateness: bool = False,
        needs_quiet: bool = False,
        keys: Mapping[str, AnswerKey] | None = None,
    ) -> None:
        self._keys = keys or {}
        self._needs_quiet = needs_quiet
        self._unmeasured = {entry.name for entry in plan.entries if measures_lateness}
        self._entries = {entry.name: entry for entry in plan.entries}
        self._openings = openings
        self._journal = journal
        self._limits = limits
        self._fetch = fetch
        self._run = secrets.token_hex(8)
        self._retired: set[str] = set()
        self._take_up(plan, records)
        self._logs = Logs(journal.folder, plan.entries, plan.settings.rules, kept=kept)

    def lengthen(self, rounds: int) -> None:
        """Give every pairing at least this many rounds."""
        if rounds > self.plan.settings.rounds:
            settings = replace(self.plan.settings, rounds=rounds)
            self._take_up(replace(self.plan, settings=settings), self._journal.records())

    def limit_duels(self, rounds: int) -> None:
        assert self._duels
        self._duels.most_rounds = rounds

    def _take_up(self, plan: Plan, records: Iterable[Record]) -> None:
        self.plan = plan
        self.checks: dict[str, Check] = {}
        self.answers: dict[tuple[str, str], Answers] = {}
        self._strikes: dict[Hashable, Strikes] = defaultdict(Strikes)
        self.played = 0
        is_round_robin = plan.settings.format == "round-robin"
        self._rounds = (
            None if is_round_robin else RoundsTimetable(plan, self._openings, self.checks)
        )
        self._duels = RubricTimetable(plan, self._openings) if plan.parts else None
        self._timetable = self._rounds or self._duels or Timetable(plan, self._openings)
        self._journal.rewrite(plan, filter(self._accept, records))

    @property
    def games_left(self) -> int:
        """An entry counts as working until its check says otherwise."""
        return self._timetable.left(self._working())

    @property
    def exams_left(self) -> list[tuple[str, Exam]]:
        """Each with the student who has yet to sit it."""
        exams = {key.exam.digest: key.exam for key in self._keys.values()}
        students = (name for name in self._working() if not self._entries[name].in_gauntlet)
        return [(n, exams[one]) for n in students for one in exams if (n, one) not in self.answers]

    def results(self, *, tie_break: bool) -> tuple[TournamentResults, Iterable[PlayedGame]]:
        """The standings, and the games behind them. None may be left to play."""
        games: Iterable[PlayedGame]
        if duels := self._duels:
            games = self._journal.games(duels.counts())
            evidence = Evidence(duels.points, self.answers, self._keys)
            results = tabulate(self.plan, self.checks, games)
            return marked(results, games, evidence, tie_break=tie_break), games
        if (rounds := self._rounds) is None:
            games = self._journal.games()
            return tabulate(self.plan, self.checks, games, tie_break=tie_break), games
        results = tabulate(
            self.plan,
            self.checks,
            rounds.games,
            tie_break=tie_break,
            competition=rounds.competition,
            broken=rounds.broken,
        )
        return results, rounds.games

    def check(self, workers: Workers) -> None:
        for entry in self.plan.entries:
            if entry.problem and entry.name not in self.checks:
                fault = Fault("cannot_load", entry.problem)
                self._record_check(Checked(Check.failed(entry.name, fault)))
        unchecked = [name for name in self._entries if name not in self.checks]
        jobs = (self._job([name], []) for name in unchecked)
        with progress("entries checked", len(unchecked)) as meter:
            for news in self._execute(workers, jobs):
                assert isinstance(news, Checked)
                self._record_check(news)
                meter.advance()

    def examine(self, workers: Workers) -> None:
        if not (left := self.exams_left):
            return
        jobs = (replace(self._job([name], []), exam=exam) for name, exam in left)
        with progress("entries asked the positions", len(left)) as meter:
            for news in self._execute(workers, jobs):
                assert isinstance(news, Answers)
                if self._accept(news):
                    self._journal.add(news)
                    meter.advance()

    def play(self, workers: Workers) -> None:
        while total := self.games_left:
            self._play_waiting(workers, total)

    def _play_waiting(self, workers: Workers, total: int) -> None:
        # The first are loaded least often, so those are the slowest to load.
        names = sorted(self._working(), key=lambda n: -(self.checks[n].load_ms // _LOAD_STEP_MS))
        forecast = Forecast(self.checks, map(itemgetter(1), self._timetable.waiting(names)))
        seconds = forecast.worker_seconds / min(workers.count(), total)
        note(self._timetable.stage + wording.estimate(total, seconds))
        # A terminal's bar has a countdown of its own.
        with progress("games", total, str if sys.stderr.isatty() else forecast.time_left) as meter:
            for news in self._execute(workers, self._jobs(names, total, workers)):
                if isinstance(news, Starved):
                    raise TournamentError(wording.too_busy(news.players))
                assert isinstance(news, GameReport)
                if self._record_game(news):
                    forecast.add(news.game.players)
                    meter.advance()

    def _execute(self, workers: Workers, jobs: Iterator[TournamentJob]) -> Iterator[News]:
        run = partial(workers.run, WORKER, fetch=self._fetch)
        try:
            yield from run_jobs(run, jobs, workers.count, self._rest_of)
        except JobFailed as failure:
            rest: TournamentJob = failure.job
            names = " against ".join(rest.fixtures[0].players if rest.fixtures else rest.entries)
            raise TournamentError(f"running {names} {failure.how}; {wording.RESUMES}") from failure

    def _working(self) -> list[str]:
        broken = {name for name, check in self.checks.items() if check.problem}
        return [e.name for e in self.plan.entries if not e.problem and e.name not in broken]

    def _jobs(self, names: list[str], left: int, workers: Workers) -> Iterator[TournamentJob]:
        for _, waiting in itertools.groupby(self._timetable.waiting(names), key=itemgetter(0)):
            games = (self._timetable.fixture(players, round) for _, players, round in waiting)
            sittings = (list(some) for _, some in itertools.groupby(games, attrgetter("sitting")))
            for fixtures in sittings:
                # Jobs shrink towards the end, so that no worker is left with a long one.
                size = 2 * min(left // (4 * workers.count()), CACHED_BOTS)
                while len(fixtures) < size and (more := next(sittings, None)):
                    fixtures += more
                left -= len(fixtures)
                yield self._job((name for one in fixtures for name in one.players), fixtures)

    def _job(self, names: Iterable[str], fixtures: list[Fixture]) -> TournamentJob:
        entries = {name: self._entries[name] for name in names}
        checks = [self.checks[name] for name in entries if name in self.checks]
        heat = self._timetable.heat(fixtures[0].players) if fixtures else None
        return TournamentJob(
            self._run,
            self.plan.settings,
            self._limits,
            entries,
            fixtures,
            self._strikes[heat].of(entries),
            cold=[check.name for check in checks if not check.warms_up],
            fresh=[check.name for check in checks if self._starts_afresh(check, heat)],
            unmeasured=[name for name in entries if name in self._unmeasured],
            needs_quiet=self._needs_quiet,
        )

    def _starts_afresh(self, check: Check, heat: Hashable) -> bool:
        """A built-in bot remembers nothing. A rubric's duel must owe nothing to other games."""
        is_outside = self._entries[check.name].kind not in BUILT_IN
        is_worth_it = heat is not None or check.load_ms <= _QUICK_LOAD_MS
        return self.plan.settings.is_graded and is_outside and is_worth_it

    def _rest_of(self, job: TournamentJob) -> TournamentJob | None:
        if job.exam:
            is_done = all((name, job.exam.digest) in self.answers for name in job.entries)
            return None if is_done else job
        if not job.fixtures:
            return None if job.entries.keys() <= self.checks.keys() else job
        left = [one for one in job.fixtures if not self._timetable.is_done(one.players, one.round)]
        return self._job(job.entries, left) if left else None

    def _accept(self, record: Record) -> bool:
        """Count a record, unless it has been counted or has no place in the plan."""
        if isinstance(record, Answers):
            return self.answers.setdefault((record.name, record.exam), record) is record
        if isinstance(record, Check):
            if record.trial and record.trial.kind == "timeout":
                self._unmeasured.discard(record.name)
            return self.checks.setdefault(record.name, record) is record
        # A check's line may have been damaged, and the entry may fail the next one.
        is_checked = all(name in self.checks for name in record.players)
        if not (is_checked and self._timetable.mark(record)):
            return False
        if record.reason == Reason.TIMEOUT:
            self._unmeasured.discard(record.players[record.winner == 0])
        self.played += 1
        self._strikes[self._timetable.heat(record.players)].add(record)
        return True

    def _record_check(self, checked: Checked) -> None:
        check, entry = checked.check, self._entries[checked.check.name]
        if self._accept(check):
            self._logs.add_check(entry, checked)
            self._journal.add(check)
            if check.problem and not entry.problem:  # The list of entries has named the rest.
                note(f"{entry.name} is broken; the results will say why")
            elif entry.remark:
                note(f"{entry.name}: {entry.remark}")
            if check.advice:
                note(f"{entry.name}: {check.advice}")

    def _record_game(self, played: GameReport) -> bool:
        if not self._accept(played.game):
            return False
        self._journal.add(played.game)
        self._logs.add_game(played)
        strikes = self._strikes[self._timetable.heat(played.game.players)]
        for name in set(filter(strikes.is_retired, played.game.players)) - self._retired:
            self._retired.add(name)
            note(f"{name} is retired: {wording.RETIREMENT}")
        return True
