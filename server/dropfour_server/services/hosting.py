"""The server's side of hosting: the store and the arena agree on what plays, and what is tried."""

import asyncio
import logging
import secrets
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import IO, Any

from dropfour_protocol import uploads as wire
from dropfour_protocol.messages import ToServer
from dropfour_protocol.safety import printable
from dropfour_server.arena import Arena, Peer
from dropfour_server.arena.trials import Trials
from dropfour_server.clock import TimeControl
from dropfour_server.refusal import Refusal
from dropfour_server.services.accounts import Accounts
from dropfour_server.store import uploads
from dropfour_server.store.database import Database
from dropfour_server.store.errors import StorageError

log = logging.getLogger(__name__)

_SAVE_SECONDS = 0.1
_MOST_UNSAVED_LOGS = 1_000


class Hosting:
    def __init__(self, arena: Arena, accounts: Accounts, database: Database) -> None:
        self._arena = arena
        self._accounts = accounts
        self._database = database
        self._trials = Trials(arena.hosted, arena.hosting_jobs)
        self._changing = asyncio.Lock()
        self._host: Peer | None = None
        self._is_standby = False
        self._verdicts: deque[wire.Report] = deque()
        self._logs: deque[uploads.GameLog] = deque(maxlen=_MOST_UNSAVED_LOGS)
        self.handlers: dict[type[ToServer], Callable[[Peer, Any], None]] = {
            wire.Host: self._take_host,
            wire.Report: self._report,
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
        for upload in await self._database.read(uploads.playing):
            if is_wanted(upload.name):
                self._arena.hosted.put(upload)
        for upload in await self._database.read(uploads.waiting):
            if is_wanted(upload.name):
                self._trials.add(upload, None)

    def require_enabled(self) -> None:
        if not self._arena.hosted.is_enabled:
            raise Refusal("no_uploads", "this server takes no uploads; it needs `serve --uploads`")

    async def add(
        self, name: str, file: str, content: IO[bytes], address: str | None
    ) -> wire.Hosted:
        async with self._changing:
            upload = await self._database.write(uploads.add, name, file, content, time.time())
            self._trials.add(upload, address)
        return upload

    async def use(self, name: str, version: int | None) -> bool:
        """With no version, withdraw. Return whether there is such a version."""
        async with self._changing:
            upload = await self._database.write(uploads.use, name, version)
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
            logs, self._logs = self._logs, deque(maxlen=_MOST_UNSAVED_LOGS)
            try:
                while self._verdicts:
                    await self._judge(self._verdicts[0])
                    self._verdicts.popleft()
                if logs:
                    await self._database.write(uploads.add_logs, logs)
            except StorageError:
                logs.extend(self._logs)
                self._logs = logs

    async def _judge(self, report: wire.Report) -> None:
        verdict: wire.Verdict = "refused" if report.problem else "accepted"
        summary, text = printable(report.problem or report.remark), printable(report.log)
        async with self._changing:
            if await self._database.write(uploads.judge, report.bot, verdict, summary, text):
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

    def _report(self, peer: Peer, report: wire.Report) -> None:
        self._require_host(peer)
        if self._trials.is_running(report.job):
            if self._trials.finish(report.job, wants_time=report.wants_time):
                self._verdicts.append(report)
            return
        if report.game is None:
            self._arena.hosting_jobs.fail_to_load(report.job, report.bot.name)
        game, problem = report.game or f"load-{secrets.token_hex(4)}", printable(report.problem)
        self._logs.append(
            uploads.GameLog(report.bot, game, time.time(), problem, printable(report.log))
        )

    def _lost(self, peer: Peer, lost: wire.Lost) -> None:
        self._require_host(peer)
        if not self._trials.is_running(lost.job):
            self._arena.hosting_jobs.note_lost_worker(lost.job)
        elif upload := self._trials.finish(lost.job, lost=True):
            why = "the worker stopped in every attempt at its trial; tell the operator"
            self._verdicts.append(wire.Report(lost.job, upload, problem=why))

    def _require_host(self, peer: Peer) -> None:
        if peer is not self._host:
            raise Refusal("not_operator", "only the hosting process may send that")
