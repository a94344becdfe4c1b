"""The server's side of hosting: the store and the arena agree on what plays, and what is tried."""

import asyncio
import logging
import secrets
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import IO, Any

from dropfour_protocol import uploads as wire
from dropfour_protocol.messages import ToServer
from dropfour_protocol.safety import printable
from dropfour_server.arena import Arena, Peer
from dropfour_server.arena.hosted.bots import REST_MS
from dropfour_server.clock import TimeControl
from dropfour_server.mentions import Mentions
from dropfour_server.refusal import Refusal
from dropfour_server.services.accounts import Accounts
from dropfour_server.store import uploads
from dropfour_server.store.database import Database
from dropfour_server.store.errors import StorageError

log = logging.getLogger(__name__)

_SAVE_SECONDS = 0.1
_MOST_UNSAVED_LOGS = 1_000
_LOSS_SHOWN_SECONDS = 60


class Hosting:
    def __init__(self, arena: Arena, accounts: Accounts, database: Database) -> None:
        self._arena = arena
        self._accounts = accounts
        self._database = database
        self._trials = arena.trials
        self._changing = asyncio.Lock()
        self._host: Peer | None = None
        self._is_standby = False
        self._verdicts: deque[wire.HostingReport] = deque()
        self._logs: deque[uploads.GameLog] = deque(maxlen=_MOST_UNSAVED_LOGS)
        self._last_loss: tuple[float, str] | None = None
        # Each with the first job that was ordered after the removal, and so cannot know the name.
        self._erased: list[tuple[int, Mentions]] = []
        self.handlers: dict[type[ToServer], Callable[[Peer, Any], None]] = {
            wire.Host: self._take_host,
            wire.HostingReport: self._report,
            wire.Lost: self._lost,
        }

    async def enable(self, clock: TimeControl) -> None:
        hosted = self._arena.hosted
        hosted.is_enabled, hosted.clock = True, clock
        hosted.is_banned = lambda name: not (one := self._accounts.find(name)) or one.banned
        await self._put_in_play(lambda name: True)

    @asynccontextmanager
    async def setting_aside(self, name: str, new_name: str) -> AsyncIterator[None]:
        """Afterwards its uploads play on, under whichever name the store then has them."""
        async with self._changing:
            self.forget(name)
            try:
                yield
            finally:
                if self._arena.hosted.is_enabled:
                    await self._put_in_play((name, new_name).__contains__)

    async def _put_in_play(self, is_wanted: Callable[[str], bool]) -> None:
        rests, hosted = await self._database.read(uploads.rests, time.time()), self._arena.hosted
        for upload in await self._database.read(uploads.playing):
            if is_wanted(upload.name):
                hosted.put(upload)
                if upload.name in rests:
                    why, seconds = rests[upload.name]
                    hosted.resume_rest(self._arena.players.named(upload.name), why, 1000 * seconds)
        for upload in await self._database.read(uploads.waiting):
            if is_wanted(upload.name):
                self._trials.add(upload, None, self._accounts.id_of(upload.name))

    def trouble(self) -> str | None:
        """Why uploads are not being tried or played, if the hosting process has lost workers."""
        at, cause = self._last_loss or (0, None)
        is_recent = time.monotonic() - at < _LOSS_SHOWN_SECONDS
        return self._trials.trouble or (cause if is_recent else None)

    def erase(self, erased: Mentions) -> None:
        """Have the workers drop a removed player's code, and mask its name in logs yet to come."""
        self._erased.append((next(self._arena.hosting_jobs.numbers), erased))
        self._logs = deque((_masked(one, erased) for one in self._logs), _MOST_UNSAVED_LOGS)
        if self._host is not None:
            self._host.answer(wire.Forget(), None)

    def require_enabled(self) -> None:
        if not self._arena.hosted.is_enabled:
            raise Refusal("no_uploads", "this server takes no uploads; it needs `serve --uploads`")

    async def add(
        self, name: str, file: str, content: IO[bytes], address: str | None, note: str, at: float
    ) -> wire.Hosted:
        async with self._changing:
            kept = self._arena.events.versions_of(name)
            upload = await self._database.write(uploads.add, name, file, content, at, note, kept)
            self._trials.add(upload, address, self._accounts.id_of(name))
        return upload

    async def use(self, name: str, version: int | None, at: float) -> bool:
        """With no version, withdraw. Return whether there is such a version."""
        async with self._changing:
            upload = await self._database.write(uploads.use, name, version, at)
            if upload is None and version is not None:
                return False
            self.forget(name)
            if upload is not None:
                self._arena.hosted.put(upload)
        return True

    def forget(self, name: str) -> None:
        """For a name whose uploads are no longer in play."""
        self._trials.cancel(name)
        self._arena.hosted.withdraw(name)

    def note_departure(self, peer: Peer) -> None:
        if peer is self._host:
            log.warning("The hosting process has left; its games are called off")
            self._host = None
            self._trials.forget_running()

    async def run(self) -> None:
        """Save what the hosting process reports, in groups, and again if storage is down."""
        while self._arena.hosted.is_enabled:
            await asyncio.sleep(_SAVE_SECONDS)
            with suppress(StorageError):
                while self._verdicts:
                    await self._judge(self._verdicts[0])
                    self._verdicts.popleft()
                await self._save_logs()
                await self._save_rests()

    async def _save_logs(self) -> None:
        logs, self._logs = self._logs, deque(maxlen=_MOST_UNSAVED_LOGS)
        try:
            if logs:
                await self._database.write(uploads.add_logs, logs)
        except StorageError:
            logs.extend(self._logs)
            self._logs = logs
            raise

    async def _save_rests(self) -> None:
        hosted = self._arena.hosted
        for player in [*hosted.unsaved_rests]:
            async with self._changing:
                if (bot := hosted[player]).upload and bot.resting:
                    until = time.time() + REST_MS / 1000
                    await self._database.write(uploads.rest, bot.upload, bot.resting, until)
            hosted.unsaved_rests.discard(player)

    async def _judge(self, report: wire.HostingReport) -> None:
        verdict: wire.Verdict = "refused" if report.problem else "accepted"
        summary, text = printable(report.problem or report.remark), printable(report.log)
        async with self._changing:
            kept = self._arena.events.versions_of(report.bot.name)
            if await self._database.write(uploads.judge, report.bot, verdict, summary, text, kept):
                log.info("Version %d of %s is %s", report.bot.version, report.bot.name, verdict)
                if verdict == "accepted":
                    self._arena.hosted.put(report.bot)

    def _take_host(self, peer: Peer, host: wire.Host) -> None:
        peer.require_operator()
        self.require_enabled()
        if host.standby and self._host not in (None, peer):
            return
        before, self._host = self._host, peer
        was_standby, self._is_standby = self._is_standby, host.standby
        self._arena.hosting_jobs.set_host(peer, host.cores)
        if before is not peer:
            log.info("A hosting process has joined, with %d cores", host.cores)
            if before is not None and not was_standby:
                before.send(Refusal("replaced", "another hosting process has taken over").error)
            self._trials.forget_running()
        self._trials.start_due()

    def _report(self, peer: Peer, report: wire.HostingReport) -> None:
        self._require_host(peer)
        self._last_loss = None
        if self._trials.is_running(report.job):
            if self._trials.finish(report.job, wants_time=report.wants_time):
                self._verdicts.append(report)
            return
        if report.game is None:
            self._arena.hosting_jobs.fail_to_load(report.job, report.bot.name)
        game, problem = report.game or f"load-{secrets.token_hex(4)}", printable(report.problem)
        entry = uploads.GameLog(report.bot, game, time.time(), problem, printable(report.log))
        for first_job_after, erased in self._erased:
            if report.job < first_job_after:
                entry = _masked(entry, erased)
        self._logs.append(entry)

    def _lost(self, peer: Peer, lost: wire.Lost) -> None:
        self._require_host(peer)
        cause = printable(lost.cause) or "a worker stopped"
        if self._trials.is_running(lost.job):
            self._trials.postpone(lost.job, cause)
        else:
            self._last_loss = time.monotonic(), cause
            self._arena.hosting_jobs.note_lost_worker(lost.job)

    def _require_host(self, peer: Peer) -> None:
        if peer is not self._host:
            raise Refusal("not_operator", "only the hosting process may send that")


def _masked(entry: uploads.GameLog, erased: Mentions) -> uploads.GameLog:
    return entry._replace(problem=erased.masked(entry.problem), log=erased.masked(entry.log))
