"""One run of the command, from its arguments to its results."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryFile

from dropfour_bots.isolation import usage
from dropfour_bots.isolation.cores import usable_cores
from dropfour_bots.isolation.limits import ConfineOptions, Limits
from dropfour_bots.submissions.archives import is_archive
from dropfour_bots.submissions.bundles import BundleStore
from dropfour_bots.submissions.course import Course
from dropfour_bots.submissions.items import Folder, on_disk
from dropfour_client.display.progress import note
from dropfour_client.display.words import counted
from dropfour_client.games.openings import Openings
from dropfour_client.tournament import outputs, wording
from dropfour_client.tournament.confining import confined_limits
from dropfour_client.tournament.copies.writing import write_copies
from dropfour_client.tournament.failures import require_sound_adapter
from dropfour_client.tournament.grading.exams import answer_keys
from dropfour_client.tournament.grading.grader import Grader
from dropfour_client.tournament.grading.options import GradingOptions
from dropfour_client.tournament.grading.outline import describe_time, outline
from dropfour_client.tournament.intake.entries import find_entries
from dropfour_client.tournament.journal import Journal, open_journal
from dropfour_client.tournament.lateness import too_slow
from dropfour_client.tournament.length import GradescopeBudget
from dropfour_client.tournament.model import Plan
from dropfour_client.tournament.publishing import publish
from dropfour_client.tournament.resuming import carried_over, describe_changes
from dropfour_client.tournament.scheduler import Scheduler
from dropfour_client.tournament.stages import Stages
from dropfour_client.tournament.standings import TournamentResults
from dropfour_client.tournament.terms import Terms
from dropfour_client.workers.choosing import open_workers
from dropfour_protocol.safety import printable


@dataclass(frozen=True, kw_only=True)
class TournamentRun:
    """One run of `dropfour tournament`.

    The fields are the command's arguments and options. Those that are None were not given.
    `secrets` are the course's files that no entry may read. A rehearsal is a student's own run.
    """

    entrants: tuple[str, ...]
    gauntlet: tuple[str, ...]
    main: str | None
    course: Course | None
    terms: Terms
    limits: Limits
    confining: ConfineOptions
    grading: GradingOptions
    out: Path | None
    parallel: int | None = None
    cluster: str | None = None
    update: bool = False
    restart: bool = False
    tie_break: bool = False
    secrets: tuple[Path, ...] = ()
    is_rehearsal: bool = False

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
        limits = self._confined(grader)
        if as_json:
            return outputs.found_as_json(grader.found)
        plan, _ = self._plan(grader, limits, None)
        lines += grader.preview()
        if plan.parts:
            time = describe_time(plan, usable_cores(self.parallel))
            lines += [*outline(plan, len(grader.absent)), time, wording.TRY_THE_RUBRIC]
        return "\n".join(lines)

    def run(self) -> TournamentResults:
        is_timed = self.grading.gradescope and self.terms.games is None
        budget = GradescopeBudget() if is_timed else None
        with TemporaryFile() as store:
            bundles = BundleStore(store)
            grader = self._read(bundles, note)
            limits = self._confined(grader)
            with open_journal(self.folder) as journal:
                if not self.is_rehearsal:
                    note("\n".join(grader.preview()))
                scheduler = self._take_up(grader, limits, journal, bundles)
                is_given = self.terms.games_a_pairing is not None
                stages = Stages(scheduler, journal, budget, is_given=is_given)
                self._play(scheduler, stages, limits)
                require_sound_adapter(scheduler.plan, scheduler.checks, journal.games())
                return self._conclude(grader, scheduler)

    def _read(self, bundles: BundleStore, say: Callable[[str], None]) -> Grader:
        grading, terms = self.grading, self.terms
        grading.require_gradable(terms.format)
        is_own_work = self.is_rehearsal and os.path.exists(self.entrants[0])  # noqa: PTH110
        found = find_entries(
            self.entrants,
            self.gauntlet or terms.opponents,
            bundles,
            main=self.main,
            rules=terms.rules,
            course=self.course,
            starter=grading.starter,
            is_one_submission=bool(grading.gradescope) or is_own_work,
            is_graded=bool(grading.roster or grading.points or grading.groups or terms.parts),
            has_rubric=bool(terms.parts),
            say=say,
        )
        grader = Grader(found, grading, self.folder)
        terms.require_few_enough_games(grader.entries)
        return grader

    def _is_graded(self, grader: Grader) -> bool:
        return grader.is_graded and self.terms.format == "round-robin"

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
            say=(lambda line: None) if self.is_rehearsal else note,  # `check` has said it.
            private=[*paths, self.folder, *filter(None, grades), *self.secrets],
            gauntlet=self.gauntlet or self.terms.opponents,
        )

    def _plan(self, grader: Grader, limits: Limits, old: Plan | None) -> tuple[Plan, Openings]:
        is_graded, is_timed = self._is_graded(grader), bool(self.grading.gradescope)
        return self.terms.plan(
            grader.entries, limits, old, is_graded=is_graded, has_time_limit=is_timed
        )

    def _take_up(
        self, grader: Grader, limits: Limits, journal: Journal, bundles: BundleStore
    ) -> Scheduler:
        old = None if self.restart else journal.plan()
        plan, openings = self._plan(grader, limits, old)
        records, kept = carried_over(journal, old, plan, update=self.update) if old else ((), set())
        if self.update or self.restart:
            journal.keep_copy()
        note("\n".join(outline(plan, len(grader.absent))))
        if not usage.REPORTS_WAITING and self.cluster is None:
            note(usage.CLOCK_WITHOUT_WAITING)
        if old and (changes := describe_changes(old, plan)):
            note(f"Updating ({changes})")
        is_graded = self._is_graded(grader)
        scheduler = Scheduler(
            plan,
            openings,
            limits,
            journal,
            records,
            kept,
            bundles.read,
            measures_lateness=is_graded and not self.terms.is_clock_given,
            # Gradescope gives every student the same share of a core, and a rehearsal binds nobody.
            needs_quiet=is_graded and not (self.grading.gradescope or self.is_rehearsal),
            keys=answer_keys(plan),
        )
        if old:
            done = counted(scheduler.played, "game")
            note(f"Resuming with {done} from {journal.folder}; --restart would start again")
        if plan.settings.draws_by_name and is_graded:
            note(wording.EARLIER_RELEASE)
        return scheduler

    def _play(self, scheduler: Scheduler, stages: Stages, limits: Limits) -> None:
        plan = scheduler.plan
        is_checked = len(scheduler.checks) == len(plan.entries)
        if is_checked and not (scheduler.exams_left or stages.has_more()):
            return
        outputs.remove_outputs(self.folder)
        try:
            with open_workers(
                self.cluster, self.parallel, if_lost=wording.RESUMES, limits=limits
            ) as workers:
                if plan.parts and not scheduler.played:
                    note(describe_time(plan, workers.count()))
                elif games := scheduler.games_left:
                    note(wording.first_estimate(games, plan.settings, workers.count()))
                scheduler.check(workers)
                scheduler.examine(workers)
                while stages.has_more():
                    scheduler.play(workers)
        except KeyboardInterrupt:
            if not self.is_rehearsal:
                done = counted(scheduler.played, "game")
                note(f"Stopped with {done} saved; the same command resumes")
            raise

    def _conclude(self, grader: Grader, scheduler: Scheduler) -> TournamentResults:
        results, games = scheduler.results(tie_break=self.tie_break)
        if self._is_graded(grader) and not self.terms.is_clock_given:
            doubts = too_slow(scheduler.plan, scheduler.checks, games, scheduler.answers.values())
            results = replace(results, doubts=doubts)
        if self.is_rehearsal:
            grader.write_grades(results, games)  # It refuses if an opponent is broken.
            return results
        results = publish(grader, results, games, self.title)
        write_copies(grader, self.course, games, self.terms.rules, note)
        return results
