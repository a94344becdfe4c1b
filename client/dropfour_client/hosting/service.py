"""The hosting process: the server says what to load, and workers do it."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import aclosing

from dropfour_bots.isolation.limits import Limits
from dropfour_bots.submissions.course import Course
from dropfour_client.hosting.jobs import COURSE, WORKER, HostingJob, Sent
from dropfour_client.local.uploading import download
from dropfour_client.workers.jobs import Workers
from dropfour_protocol import DropfourError
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import Disconnected, Refused, Session, connected
from dropfour_protocol.rules import STANDARD
from dropfour_protocol.threads import in_thread
from dropfour_protocol.uploads import LONGEST_LOG, Forget, Host, Hosted, HostingReport, Load, Lost

log = logging.getLogger(__name__)

_OFFER_SECONDS = 1
_PAUSE_AFTER_LOSS_SECONDS = 1
_KEPT_BYTES = 64 << 20

# Each connection has its own, since a restarted server numbers its jobs afresh.
_Outbox = asyncio.Queue[HostingReport | Lost]


class HostingService:
    def __init__(
        self, url: str, token: str, workers: Workers, limits: Limits, course: Course
    ) -> None:
        self._url = url
        self._hello = wire.Hello(wire.PROTOCOL, token=token)
        self._session = Session(url, self._hello)
        self._workers = workers
        self._limits = limits
        self._course = Sent.of_course(course).encode()
        self._run = secrets.token_hex(8)
        self._rules = STANDARD
        self._files: dict[str, bytes] = {}  # The least lately used comes first.

    async def run(self, *, standby: bool, on_welcome: Callable[[], None]) -> None:
        """Host until cancelled. On `standby`, any other hosting process goes first."""
        outbox, last_trouble = _Outbox(), ""
        offering: list[asyncio.Task[None]] = []
        try:
            async with asyncio.TaskGroup() as tasks, aclosing(self._session.events()) as events:
                async for event in events:
                    match event:
                        case Load():
                            tasks.create_task(self._do(event, outbox))
                        case Forget():
                            await self._forget()
                        case wire.Welcome(operator=False):
                            raise DropfourError(
                                f"that is not the operator's token of {self._url}; "
                                "set DROPFOUR_OPERATOR_TOKEN to it"
                            )
                        case wire.Welcome():
                            log.info("Hosting for %s", self._url)
                            await self._forget()  # A player may have been removed meanwhile.
                            self._rules, outbox, last_trouble = event.rules, _Outbox(), ""
                            both = self._offer(standby), self._forward(outbox)
                            offering = list(map(tasks.create_task, both))
                            on_welcome()
                        case wire.Error(code="no_uploads"):
                            raise Refused(event)
                        case Disconnected(cause):
                            for task in offering:
                                task.cancel()
                            if cause != last_trouble:
                                log.warning("Trying again: %s", last_trouble := cause)
        except* DropfourError as errors:
            raise errors.exceptions[0] from None

    async def _forget(self) -> None:
        """Drop every copy of every upload. A busy worker's go when its job ends."""
        self._run = secrets.token_hex(8)
        self._files.clear()
        await in_thread(self._workers.close_idle)

    async def _offer(self, standby: bool) -> None:
        while True:
            self._session.send(Host(await in_thread(self._workers.count), standby))
            await asyncio.sleep(_OFFER_SECONDS)

    async def _forward(self, outbox: _Outbox) -> None:
        while True:
            self._session.send(await outbox.get())
            # One to a frame: several long logs would pass the server's limit.
            await asyncio.sleep(0)

    async def _do(self, load: Load, outbox: _Outbox) -> None:
        job = HostingJob(self._run, self._url, self._rules, self._limits, load)
        loop, uploads = asyncio.get_running_loop(), {bot.key: bot for bot in load.bots}

        def fetch(key: str) -> bytes:
            if key == COURSE:
                return self._course
            return asyncio.run_coroutine_threadsafe(self._file(uploads[key]), loop).result()

        def run() -> None:
            for report in self._workers.run(WORKER, job, fetch):
                loop.call_soon_threadsafe(outbox.put_nowait, report)

        try:
            await in_thread(run)
        except DropfourError as error:
            log.warning("Lost the worker of %s: %s", " and ".join(b.name for b in load.bots), error)
            await asyncio.sleep(_PAUSE_AFTER_LOSS_SECONDS)
            outbox.put_nowait(Lost(load.job, str(error)[:LONGEST_LOG]))
        if job.run != self._run:
            await in_thread(self._workers.close_idle)

    async def _file(self, upload: Hosted) -> bytes:
        if (sent := self._files.pop(upload.key, None)) is None:
            async with connected(self._url, self._hello) as connection:
                sent = Sent(await download(connection, upload.name, upload.version)).encode()
            while self._files and sum(map(len, self._files.values())) + len(sent) > _KEPT_BYTES:
                del self._files[next(iter(self._files))]
        self._files[upload.key] = sent
        return sent
