"""One run of the command, from its arguments to its results."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryFile

from dropfour_bots.isolation import usage
from dropfour_bots.isolation.limits import ConfineOptions, Limits
from dropfour_bots.submissions.archives import is_archive
from dropfour_bots.submissions.bundles import BundleStore
from dropfour_bots.submissions.course import Course
from dropfour_bots.submissions.items import Folder, on_disk
from dropfour_client.display.progress import note
from dropfour_client.display.words import counted
from dropfour_client.games.openings import DEFAULT_OPENINGS, Openings, parse_openings
from dropfour_client.local.repeating import new_seed
from dropfour_client.tournament import outputs, wording
from dropfour_client.tournament.confining import confined_limits
from dropfour_client.tournament.copies.writing import write_copies
from dropfour_client.tournament.draws import GRADING_SEED
from dropfour_client.tournament.failures import find_broken, require_sound_adapter
from dropfour_client.tournament.grading.grader import Grader
from dropfour_client.tournament.grading.options import GradingOptions
from dropfour_client.tournament.intake.entries import find_entries
from dropfour_client.tournament.journal import Journal, open_journal
from dropfour_client.tournament.lateness import too_slow
from dropfour_client.tournament.length import GradescopeBudget, rounds_for_grades
from dropfour_client.tournament.model import Entry, Plan, TournamentError, TournamentSettings
from dropfour_client.tournament.publishing import publish
from dropfour_client.tournament.resuming import carried_over, describe_changes
from dropfour_client.tournament.scheduler import Scheduler
from dropfour_client.tournament.standings import TournamentResults
from dropfour_client.workers.choosing import open_workers
from dropfour_protocol import Rules
from dropfour_protocol.messages import Format
from dropfour_protocol.safety import printable
from dropfour_server.events.competition import Competition
from dropfour_server.events.pairings import count_pairings

MOST_GAMES = 2_000_000


@dataclass(frozen=True, kw_only=True)
class TournamentRun:
    """The fields are the command's arguments and options. Those that are None were not given."""

    entrants: tuple[str, ...]
    gauntlet: tuple[str, ...]
    main: str | None
    course: Course | None
    games: int | None
    move_ms: int
    bank_ms: int
    is_clock_given: bool
    rules: Rules
    openings: Openings | None
    seed: int | None
    limits: Limits
    confining: ConfineOptions
    out: Path | None
    parallel: int | None
    cluster: str | None
    update: bool
    restart: bool
    tie_break: bool
    grading: GradingOptions
    format: Format = "round-robin"
    rounds: int | None = None

    @property
    def title(self) -> str:
        """The name of the first folder or archive."""
        for path in (Path(os.path.abspath(text)) for text in self.entrants):  # noqa: PTH100
            if isinstance(item := on_disk(path), Folder) or is_archive(item):
                is_only = sum(map(os.path.exists, self.entrants)) == 1
                return (printable(item.stem)[:100] if is_only else "") or "tournament"
        return "tournament"

    @property
    def folder(self) -> Path:
        """By default in the current folder, unless that is among the submissions."""
        if self.out:
            return self.out
        here = Path.cwd()
        paths = (Path(os.path.realpath(text)) for text in self.entrants)
        around = [path for path in paths if here.is_relative_to(path)]
        return (min(around).parent if around else Path()) / f"{self.title}-results"

    def preview(self, *, as_json: bool) -> str:
        """What `run` would say before its first game. Nothing is played or written."""
        lines: list[str] = []
        with TemporaryFile() as store:
            grader = self._read(BundleStore(store), note if as_json else lines.append)
        self._confined(grader)
        if as_json:
            return outputs.found_as_json(grader.found)
        return "\n".join([*lines, *grader.preview()])

    def run(self) -> TournamentResults:
        budget = GradescopeBudget() if self.grading.gradescope else None
        with TemporaryFile() as store:
            bundles = BundleStore(store)
            grader = self._read(bundles, note)
            limits = self._confined(grader)
            with open_journal(self.folder) as journal:
                note("\n".join(grader.preview()))
                scheduler = self._take_up(grader, limits, journal, bundles)
                self._play(scheduler, limits, journal, budget)
                require_sound_adapter(scheduler.plan, scheduler.checks, journal.games())
                standings, games = scheduler.results(tie_break=self.tie_break)
                if self._is_graded(grader) and not self.is_clock_given:
                    doubts = too_slow(scheduler.plan, scheduler.checks, games)
                    standings = replace(standings, doubts=doubts)
                standings = publish(grader, standings, games, self.title)
                write_copies(grader, self.course, games, self.rules, note)
                return standings

    def _read(self, bundles: BundleStore, say: Callable[[str], None]) -> Grader:
        self.grading.require_gradable(self.format)
        found = find_entries(
            self.entrants,
            self.gauntlet,
            bundles,
            main=self.main,
            rules=self.rules,
            course=self.course,
            starter=self.grading.starter,
            is_one_submission=bool(self.grading.gradescope),
            is_graded=bool(self.grading.roster or self.grading.points or self.grading.groups),
            say=say,
        )
        grader = Grader(found, self.grading, self.folder)
        self._require_few_enough_games(grader.entries)
        return grader

    def _is_graded(self, grader: Grader) -> bool:
        return grader.is_graded and self.format == "round-robin"

    def _confined(self, grader: Grader) -> Limits:
        paths = [Path(text) for text in self.entrants if os.path.exists(text)]  # noqa: PTH110
        grades = [self.grading.roster, self.grading.adjust, self.grading.gradescope]
        return confined_limits(
            self.limits,
            self.confining,
            is_class=any(path.is_dir() or is_archive(on_disk(path)) for path in paths),
            is_graded=self._is_graded(grader),
            on_gradescope=bool(self.grading.gradescope),
            on_cluster=self.cluster is not None,
            private=[*paths, self.folder, *filter(None, grades)],
            gauntlet=self.gauntlet,
        )

    def _require_few_enough_games(self, entries: tuple[Entry, ...]) -> None:
        gauntlet = {entry.name for entry in entries if entry.in_gauntlet}
        names = [entry.name for entry in entries]
        whole = Competition(self.format, names, self.games or 2, self.rounds or 0)
        games = whole.games * (count_pairings(names, gauntlet) if gauntlet else whole.pairings)
        if games > MOST_GAMES:
            raise TournamentError(
                f"that would be {games:,} games, and the limit is {MOST_GAMES:,}; lower --games"
            )

    def _take_up(
        self, grader: Grader, limits: Limits, journal: Journal, bundles: BundleStore
    ) -> Scheduler:
        old = None if self.restart else journal.plan()
        draws_by_name = old is not None and old.settings.draws_by_name
        # An earlier release's journal is finished on the terms that it began with.
        is_graded = self._is_graded(grader) and not draws_by_name
        usual_openings = "balanced" if is_graded and self.rules.is_standard else DEFAULT_OPENINGS
        openings = self.openings or parse_openings(usual_openings, self.rules)
        usual_seed = old.settings.seed if old else GRADING_SEED if is_graded else new_seed()
        usual_rounds = 1
        if is_graded:
            least = 1 if self.grading.gradescope else rounds_for_grades(grader.entries)
            usual_rounds = max(least, old.settings.rounds if old else 1)
        settings = TournamentSettings(
            rounds=self.games // 2 if self.games else usual_rounds,
            move_ms=self.move_ms,
            bank_ms=self.bank_ms,
            rules=self.rules,
            format=self.format,
            swiss_rounds=self.rounds or 0,
            openings=_describe(openings),
            seed=usual_seed if self.seed is None else self.seed,
            start_seconds=limits.start_seconds,
            memory_mb=limits.memory_mb,
            is_graded=is_graded,
            allow_solver=limits.allow_solver or draws_by_name,
            draws_by_name=draws_by_name,
        )
        plan = Plan(settings, grader.entries)
        records, kept = carried_over(journal, old, plan, update=self.update) if old else ((), set())
        if self.update or self.restart:
            journal.keep_copy()
        note(wording.rules(plan))
        if not usage.REPORTS_WAITING and self.cluster is None:
            note(usage.CLOCK_WITHOUT_WAITING)
        if old and (changes := describe_changes(old, plan)):
            note(f"Updating ({changes})")
        scheduler = Scheduler(
            plan,
            openings,
            limits,
            journal,
            records,
            kept,
            bundles.read,
            measures_lateness=self._is_graded(grader) and not self.is_clock_given,
            # Gradescope gives every student the same share of a core.
            needs_quiet=self._is_graded(grader) and not self.grading.gradescope,
        )
        if old:
            done = counted(scheduler.played, "game")
            note(f"Resuming with {done} from {journal.folder}; --restart would start again")
        if draws_by_name and self._is_graded(grader):
            note(wording.EARLIER_RELEASE)
        return scheduler

    def _play(
        self,
        scheduler: Scheduler,
        limits: Limits,
        journal: Journal,
        budget: GradescopeBudget | None,
    ) -> None:
        def lengthen() -> bool:
            """Make up for the games that broken entries have voided, and say if any are left."""
            plan = scheduler.plan
            is_mid_stage = budget and scheduler.games_left
            if plan.settings.is_graded and self.games is None and not is_mid_stage:
                broken = find_broken(scheduler.checks, journal.games())
                rounds = rounds_for_grades(plan.entries, broken)
                most = budget.affordable(plan.settings.rounds) if budget else rounds
                scheduler.lengthen(min(rounds, most))
            return scheduler.games_left > 0

        is_checked = len(scheduler.checks) == len(scheduler.plan.entries)
        if is_checked and not lengthen():
            return
        outputs.remove_outputs(journal.folder)
        try:
            with open_workers(
                self.cluster, self.parallel, if_lost=wording.RESUMES, limits=limits
            ) as workers:
                if games := scheduler.games_left:
                    note(wording.first_estimate(games, scheduler.plan.settings, workers.count()))
                scheduler.check(workers)
                while lengthen():
                    scheduler.play(workers)
        except KeyboardInterrupt:
            done = counted(scheduler.played, "game")
            note(f"Stopped with {done} saved; the same command resumes")
            raise


def _describe(openings: Openings) -> str:
    if not openings.lines:
        return str(openings)
    return f"{openings} ({hashlib.sha256(repr(openings.lines).encode()).hexdigest()[:8]})"
