"""A tournament worker's own process, which checks entries and plays games."""

import dataclasses
import itertools
import time
from collections import defaultdict
from contextlib import ExitStack, closing

from msgspec.structs import replace

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.outside import OutsideBot
from dropfour_bots.adapters.timed import TimedBot
from dropfour_bots.adapters.warm_up import trial_position, typical_move_ms
from dropfour_bots.faults import Fault, Forfeit
from dropfour_bots.isolation import parent_link
from dropfour_bots.isolation.confinement import is_enforced
from dropfour_bots.spec import Spec
from dropfour_client.games.cache import BotCache
from dropfour_client.games.loaded import Printed, loaded
from dropfour_client.games.replays import Replays, TooBusy
from dropfour_client.games.trial import Examiner
from dropfour_client.tournament.draws import loading_seed
from dropfour_client.tournament.model import (
    STRIKES_TO_RETIRE,
    UNPLAYED,
    Answers,
    Check,
    Exam,
    PlayedGame,
)
from dropfour_client.tournament.worker import messages
from dropfour_client.tournament.worker.messages import (
    Checked,
    Fixture,
    GameReport,
    Starved,
    TournamentJob,
)
from dropfour_client.workers.worker_link import WorkerLink, run_worker
from dropfour_protocol import Board, DropfourError, Reason
from dropfour_protocol.messages import Schedule


class TournamentWorker:
    def __init__(self, link: WorkerLink) -> None:
        self._link = link
        self._cache = BotCache[TimedBot](messages.CACHED_BOTS + 1)
        self._printed: dict[str, Printed] = defaultdict(Printed)
        self._run = ""
        self._game_ids = map(str, itertools.count(1))

    def work(self) -> None:
        with closing(self._cache):
            while job := self._link.next_job(TournamentJob):
                if job.run != self._run:
                    self._cache.close()
                    self._run = job.run
                    self._replays = Replays(lambda news: None, for_a_grade=job.needs_quiet)
                confined = is_enforced(job.limits)
                for name in () if job.fixtures else job.entries:
                    exam = job.exam
                    parent_link.send(self._sit(job, name, exam) if exam else self._check(job, name))
                self._play_all(job, confined=confined)
                self._link.finish()

    def _load(self, job: TournamentJob, name: str, held: ExitStack) -> TimedBot:
        """Start the entry in a fresh copy of its files, or raise DropfourError."""
        entry, limits = job.entries[name], job.limits
        if entry.in_gauntlet:  # It is the teacher's own.
            limits = dataclasses.replace(limits, allow_solver=True)
        self._printed.pop(name, None)
        return held.enter_context(
            loaded(
                Spec(entry.kind, entry.target, entry.options, adapted=entry.adapted),
                _conditions(job, name),
                limits,
                bundle=self._link.fetch(entry.digest),
                log=self._printed[name],
            )
        )

    def _check(self, job: TournamentJob, name: str) -> Checked:
        with ExitStack() as held:
            try:
                bot = self._load(job, name, held)
            except DropfourError as error:
                check = Check.failed(name, Fault.of(error))
            else:
                check = _tried(name, bot, _conditions(job, name))
        return Checked(check, self._printed[name].take())

    def _sit(self, job: TournamentJob, name: str, exam: Exam) -> Answers:
        """Nothing that the bot prints or raises is kept, since it could give the positions away."""
        self._cache.forget([name])
        with ExitStack() as held:
            try:
                bot = self._load(job, name, held)
            except DropfourError as error:
                return Answers(name, exam.digest, (None,) * len(exam.positions), Fault.of(error))
            answers = _answered(name, bot, exam, _conditions(job, name))
        self._printed.pop(name)
        return answers

    def _play_all(self, job: TournamentJob, *, confined: bool) -> None:
        for _, fixtures in itertools.groupby(job.fixtures, lambda fixture: fixture.sitting):
            self._cache.forget(job.fresh)
            for fixture in fixtures:
                try:
                    played = self._play(job, fixture)
                except TooBusy:
                    parent_link.send(Starved(fixture.players))
                    return
                job.strikes.add(played.game)
                parent_link.send(replace(played, game=replace(played.game, confined=confined)))

    def _play(self, job: TournamentJob, fixture: Fixture) -> GameReport:
        players, settings, bots = fixture.players, job.settings, []
        present = [seat for seat, name in enumerate(players) if not job.strikes.is_retired(name)]
        if len(present) < 2:
            return GameReport(_without_play(fixture, present[0] if present else None, UNPLAYED))
        for seat, name in enumerate(players):
            try:
                bots.append(self._cache.get(name) or self._keep(job, name, players))
            except DropfourError as error:
                game, cause = _without_play(fixture, 1 - seat, Reason.CRASHED), Fault.of(error)
                return GameReport(replace(game, fault=_brief(cause)), fault=cause)
        first, second = (_introduced(job, name) for name in players)
        order = Schedule(
            next(self._game_ids),
            (first, second),
            fixture.opening,
            settings.move_ms,
            settings.bank_ms,
            fixture.seed,
        )
        record, fault = self._replays.play(bots, order, settings.rules)
        game = PlayedGame(
            players,
            fixture.round,
            moves=record.moves,
            opening=record.opening,
            winner=record.winner,
            reason=record.reason,
            used_ms=(round(record.used_ms[0], 1), round(record.used_ms[1], 1)),
            ended_at=round(record.ended_at, 3),
            fault=fault and _brief(fault),
            # One that was drawn from the players' names would tell who is behind an alias.
            seed=None if settings.draws_by_name else fixture.seed,
            thoughts=record.thoughts,
        )
        printed = self._printed[players[0]].take(), self._printed[players[1]].take()
        return GameReport(game, printed, fault)

    def _keep(self, job: TournamentJob, name: str, playing: tuple[str, str]) -> TimedBot:
        self._cache.make_room(playing, job.entries)
        held = ExitStack()
        self._cache.add(name, bot := self._load(job, name, held), held)
        return bot


def _conditions(job: TournamentJob, name: str) -> Conditions:
    settings = job.settings
    return Conditions(
        settings.move_ms,
        settings.bank_ms,
        loading_seed(settings),
        warms_up=name not in job.cold,
        advised=job.is_check,
        rules=settings.rules,
        patience_ms=round(settings.start_seconds * 1000) if name in job.unmeasured else 0,
    )


def _tried(name: str, bot: TimedBot, conditions: Conditions) -> Check:
    """Time one move, for the forecast."""
    move_ms = typical_move_ms(conditions.move_ms, conditions.bank_ms)
    if not isinstance(bot, OutsideBot):
        return Check(name)
    check = Check(name, load_ms=round(bot.load_ms), warms_up=bot.warms_up, advice=bot.advice)
    try:
        Examiner(bot, conditions, move_ms).answer(trial_position(conditions.rules))
    except Forfeit as forfeit:
        check = replace(check, trial=_brief(forfeit.fault))
    return replace(check, move_ms=round(min(bot.used_ms, move_ms), 1))


def _answered(name: str, bot: TimedBot, exam: Exam, conditions: Conditions) -> Answers:
    """A bot that fails time after time is asked no more."""
    examiner = Examiner(bot, conditions, typical_move_ms(conditions.move_ms, conditions.bank_ms))
    columns: list[int | None] = [None] * len(exam.positions)
    first, strikes = None, 0
    for number, moves in enumerate(exam.positions):
        try:
            columns[number], strikes = examiner.answer(Board.after(moves, conditions.rules)), 0
        except Forfeit as forfeit:
            fault, strikes = forfeit.fault, strikes + 1
            first = first or Fault(fault.kind, "", line=fault.line, needed_ms=fault.needed_ms)
            if strikes == STRIKES_TO_RETIRE:
                break
    return Answers(name, exam.digest, tuple(columns), first)


def _introduced(job: TournamentJob, name: str) -> str:
    """The name that its opponent is told. For a grade, nobody may go easy on a friend."""
    return "classmate" if job.settings.is_graded and not job.entries[name].in_gauntlet else name


def _brief(fault: Fault) -> Fault:
    """The journal keeps no traceback for each game; the log has them."""
    return replace(fault, detail="")


def _without_play(fixture: Fixture, winner: int | None, reason: str) -> PlayedGame:
    players, number, opening = fixture.players, fixture.round, fixture.opening
    return PlayedGame(players, number, opening, len(opening), winner, reason, ended_at=time.time())


if __name__ == "__main__":
    run_worker(lambda link: TournamentWorker(link).work())
