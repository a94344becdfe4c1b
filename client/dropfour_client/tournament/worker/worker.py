"""A worker's own process, which checks entries and plays games on a server of its own."""

import dataclasses
import hashlib
import itertools
import threading
import time
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from functools import partial

from msgspec.structs import replace

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.warm_up import trial_position, typical_move_ms
from dropfour_bots.faults import Fault, Forfeit
from dropfour_bots.isolation import parent_link
from dropfour_bots.isolation.confinement import is_enforced
from dropfour_bots.spec import Spec
from dropfour_bots.submissions.bundles import unpack
from dropfour_bots.submissions.items import Unusable
from dropfour_bots.thinking import decide, make_turn
from dropfour_client.games.cache import BotCache
from dropfour_client.games.driver import Driver, private_driver
from dropfour_client.games.loaded import BotLaunch, CannotLoad, LoadedBot, LoadedOutsideBot
from dropfour_client.games.practice import start_game
from dropfour_client.tournament.model import UNPLAYED, Check, PlayedGame
from dropfour_client.tournament.worker import messages
from dropfour_client.tournament.worker.messages import Checked, Fixture, GameReport, Job
from dropfour_client.workers.worker_link import WorkerLink, run_worker
from dropfour_protocol import Reason, Rules
from dropfour_protocol.messages import Schedule
from dropfour_protocol.names import nearest_name
from dropfour_protocol.temporary import private_folder
from dropfour_protocol.threads import in_thread


class Worker:
    def __init__(self, driver: Driver, link: WorkerLink) -> None:
        self._driver = driver
        self._link = link
        self._cache = BotCache(messages.CACHED_BOTS + 1)
        self._core = threading.Lock()
        self._run = ""
        self._logins: dict[str, str] = {}
        self._game_ids = map(str, itertools.count(1))

    async def work(self) -> None:
        async with aclosing(self._cache):
            while job := await self._link.next_job(Job):
                if job.run != self._run:
                    await self._cache.aclose()
                    self._run = job.run
                confined = is_enforced(job.limits)
                for name in () if job.fixtures else job.entries:
                    parent_link.send(await self._check(job, name))
                sitting = None
                for fixture in job.fixtures:
                    if sitting != (sitting := fixture.sitting):
                        await self._cache.forget(job.fresh)
                    played = await self._play(job, fixture)
                    job.strikes.add(played.game)
                    parent_link.send(replace(played, game=replace(played.game, confined=confined)))
                self._link.finish()

    @asynccontextmanager
    async def _loaded(self, job: Job, name: str) -> AsyncIterator[LoadedBot]:
        """Start the entry in a fresh copy of its files."""
        entry = job.entries[name]
        bundle = await self._link.fetch(entry.digest)
        # The number keeps apart two names that the server would take for one, or for its own.
        login = nearest_name(f"{nearest_name(name)[:24]} {len(self._logins) + 1}")
        login = self._logins.setdefault(name, login)
        with private_folder() as folder:
            spec = Spec(entry.kind, entry.target, entry.options, folder, adapted=entry.adapted)
            try:
                unpack(bundle, spec.working_folder)
            except Unusable as error:
                raise CannotLoad(login, Fault.of(error)) from error
            settings = job.settings
            conditions = Conditions(
                settings.move_ms,
                settings.bank_ms,
                str(settings.seed) if settings.draws_by_name else _hidden(settings.seed),
                warms_up=name not in job.cold,
                advised=not job.fixtures,
                rules=settings.rules,
            )
            # An opponent is the teacher's own.
            limits = job.limits
            if entry.in_gauntlet:
                limits = dataclasses.replace(limits, allow_solver=True)
            launch = BotLaunch(login, spec, limits=limits, core=self._core, conditions=conditions)
            async with self._driver.players(launch) as (bot,):
                yield bot

    async def _check(self, job: Job, name: str) -> Checked:
        began = time.monotonic()
        try:
            async with self._loaded(job, name) as bot:
                check = Check(name, load_ms=round((time.monotonic() - began) * 1000))
                check = await in_thread(partial(_with_trial, check, bot))
        except CannotLoad as error:
            return Checked(Check.failed(name, error.fault), error.printed)
        return Checked(check, bot.take_printed())

    async def _play(self, job: Job, fixture: Fixture) -> GameReport:
        players = fixture.players
        present = [seat for seat, name in enumerate(players) if not job.strikes.is_retired(name)]
        if len(present) < 2:
            return GameReport(_without_play(fixture, present[0] if present else None, UNPLAYED))
        try:
            first, second = await self._cache.ready(
                players, partial(self._loaded, job), job.entries
            )
        except CannotLoad as error:
            winner = int(error.name == self._logins[players[0]])
            game = _without_play(fixture, winner, Reason.CRASHED)
            return GameReport(replace(game, fault=_brief(error.fault)), fault=error.fault)
        record, fault = await self._driver.play_one(
            Schedule(
                next(self._game_ids),
                (first.launch.name, second.launch.name),
                fixture.opening,
                move_ms=job.settings.move_ms,
                bank_ms=job.settings.bank_ms,
                seed=fixture.seed,
            )
        )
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
        )
        return GameReport(game, (first.take_printed(), second.take_printed()), fault)


def _with_trial(check: Check, loaded: LoadedBot) -> Check:
    """Time one move, for the forecast. The bot may be unfit to play afterwards."""
    clock = loaded.launch.conditions
    move_ms = typical_move_ms(clock.move_ms, clock.bank_ms)
    if not isinstance(loaded, LoadedOutsideBot):
        return replace(check, move_ms=0 if loaded.launch.spec.is_instant else move_ms / 2)
    bot, fault = loaded.bot, None
    board = trial_position(clock.rules)
    start_game(bot, "trial", board.to_move, board)
    began = time.monotonic()
    try:
        decide(bot, make_turn(board, move_ms=move_ms, game="trial"))
    except Forfeit as forfeit:
        fault = _brief(forfeit.fault)
    used_ms = round(min((time.monotonic() - began) * 1000, move_ms), 1)
    return replace(check, move_ms=used_ms, trial=fault, warms_up=bot.warms_up, advice=bot.advice)


def _hidden(seed: int) -> str:
    """From the seed itself, a bot could work out every opening and its opponent's dice."""
    return hashlib.sha256(b"%d" % seed).hexdigest()


def _brief(fault: Fault) -> Fault:
    """The journal keeps no traceback for each game; the log has them."""
    return replace(fault, detail="")


def _without_play(fixture: Fixture, winner: int | None, reason: str) -> PlayedGame:
    players, number, opening = fixture.players, fixture.round, fixture.opening
    return PlayedGame(players, number, opening, len(opening), winner, reason, ended_at=time.time())


async def _work(link: WorkerLink, rules: Rules) -> None:
    async with private_driver(rules) as driver:
        await Worker(driver, link).work()


if __name__ == "__main__":
    run_worker(_work)
