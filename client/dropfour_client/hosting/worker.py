"""A hosting worker's own process, which tries uploads and plays them, one job at a time."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import cast

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.faults import Fault, Forfeit
from dropfour_bots.isolation import parent_link
from dropfour_bots.isolation.confinement import is_enforced
from dropfour_bots.isolation.limits import VARIABLES
from dropfour_bots.submissions.bundles import pack, unpack
from dropfour_client.display.words import one_line
from dropfour_client.games.cache import BotCache
from dropfour_client.games.loaded import BotLaunch, CannotLoad
from dropfour_client.hosting.jobs import COURSE, HostingJob, inspect_upload
from dropfour_client.hosting.uploaded_bot import UploadedBot
from dropfour_client.lab.check.checkup import play_trial
from dropfour_client.workers.worker_link import WorkerLink, run_worker
from dropfour_protocol import DropfourError, Rules
from dropfour_protocol.safety import printable
from dropfour_protocol.temporary import (
    describe_temporary_failure,
    private_folder,
    temporary_trouble,
)
from dropfour_protocol.threads import in_thread
from dropfour_protocol.uploads import LONGEST_LOG, Hosted, HostingReport

_CACHED_BOTS = 3
_LONGEST_SECONDS = 90  # For a whole trial, or for reading and loading an upload.
_LONGEST_LINE = 500
# A loaded bot's output is logged only up to a limit, so it is loaded afresh before that.
_PRINTED_TO_RELOAD = 200_000
_SETTINGS = dict.fromkeys(VARIABLES, "the operator")
_TOO_LONG = Fault("cannot_load", f"it took more than {_LONGEST_SECONDS} s in all")


class HostingWorker:
    def __init__(self, link: WorkerLink) -> None:
        self._link = link
        self._cache = BotCache(_CACHED_BOTS)
        self._run = ""
        self._printed = 0

    async def work(self) -> None:
        async with aclosing(self._cache):
            while job := await self._link.next_job(HostingJob):
                if job.run != self._run or self._printed > _PRINTED_TO_RELOAD:
                    await self._cache.aclose()
                    self._run, self._printed = job.run, 0
                is_enforced(job.limits)  # If it cannot be, that is no bot's fault.
                await (self._try(job) if job.load.trial else self._sit(job))
                self._link.finish()

    async def _try(self, job: HostingJob) -> None:
        (upload,), seconds = job.load.bots, job.load.seconds
        report = partial(_report, job, upload)
        sent = await self._link.fetch(upload.key), await self._link.fetch(COURSE)
        printed: list[str] = []
        try:
            async with (
                asyncio.timeout(seconds or _LONGEST_SECONDS),
                _loaded(job, upload, *sent) as bot,
            ):
                bot.think_ms, bot.on_game = job.load.think_ms, lambda *game: printed.append(game[2])
                try:
                    await in_thread(partial(play_trial, bot, upload.name, bot.launch.conditions))
                    remark = "; ".join(filter(None, [bot.remark, bot.bot.advice]))
                    news = report(None, None, "".join(printed), remark)
                except Forfeit as forfeit:
                    _require_room()
                    news = report(None, forfeit.fault, "".join(printed) + bot.take_printed())
        except CannotLoad as error:
            news = report(None, error.fault, error.printed)
        except TimeoutError:
            news = report(None, _TOO_LONG, "".join(printed))
            news.wants_time = seconds is not None
        parent_link.send(news)

    async def _sit(self, job: HostingJob) -> None:
        # Two names never share a process, though their files may be the same.
        uploads = {f"{upload.name} {upload.key}": upload for upload in job.load.bots}
        loop = asyncio.get_running_loop()
        bots: list[UploadedBot] = []
        sitting: list[asyncio.Task[None]] = []

        @asynccontextmanager
        async def load(name: str) -> AsyncIterator[UploadedBot]:
            sent = await self._link.fetch(uploads[name].key), await self._link.fetch(COURSE)
            async with _loaded(job, uploads[name], *sent) as bot:
                yield bot

        def tell(upload: Hosted, game: str | None, fault: Fault | None, printed: str) -> None:
            self._printed += len(printed)
            loop.call_soon_threadsafe(parent_link.send, _report(job, upload, game, fault, printed))

        # Each logs in as soon as it is loaded, so the server knows which was slow.
        for count, upload in enumerate(uploads.values(), 1):
            try:
                async with asyncio.timeout(_LONGEST_SECONDS):
                    ready = await self._cache.ready([*uploads][:count], load, uploads)
            except (CannotLoad, TimeoutError) as error:
                if isinstance(error, CannotLoad):
                    tell(upload, None, error.fault, error.printed)
                else:
                    tell(upload, None, _TOO_LONG, "")
                for task in sitting:
                    task.cancel()
                break
            bots.append(bot := cast(UploadedBot, ready[-1]))
            bot.think_ms, bot.on_game = job.load.think_ms, partial(tell, upload)
            sitting.append(asyncio.create_task(bot.sit(job.url, upload.ticket)))
        await asyncio.gather(*sitting, return_exceptions=True)
        if any(bot.is_in_game for bot in bots):
            await self._cache.aclose()
        await asyncio.sleep(0)  # The last reports go before the job's end.


@asynccontextmanager
async def _loaded(
    job: HostingJob, upload: Hosted, sent: bytes, course: bytes
) -> AsyncIterator[UploadedBot]:
    """Start the upload in a fresh copy of its files, or raise CannotLoad."""
    load = job.load
    _require_room()
    with private_folder() as folder:
        try:
            contents = await in_thread(partial(inspect_upload, sent, course))
            unpack(await in_thread(partial(pack, contents.files)), folder)
        except OSError as error:
            raise DropfourError(describe_temporary_failure(error.strerror)) from error
        except DropfourError as error:
            _require_room()
            raise CannotLoad(upload.name, Fault.of(error)) from error
        conditions = Conditions(load.move_ms, load.bank_ms, advised=load.trial, rules=job.rules)
        spec = replace(contents.spec, folder=folder)
        launch = BotLaunch(upload.name, spec, limits=job.limits, conditions=conditions)
        async with aclosing(UploadedBot(launch)) as bot:
            bot.remark = contents.remark
            try:
                await bot.load()
            except DropfourError as error:
                _require_room()
                raise CannotLoad(upload.name, Fault.of(error), bot.take_printed()) from error
            yield bot


def _require_room() -> None:
    """A bot that failed on a full disk is not to blame, so the job is given up and comes again."""
    if trouble := temporary_trouble():
        raise DropfourError(trouble)


def _report(
    job: HostingJob,
    upload: Hosted,
    game: str | None,
    fault: Fault | None,
    printed: str,
    remark: str = "",
) -> HostingReport:
    problem = one_line(fault.headline(_SETTINGS))[:_LONGEST_LINE] if fault else ""
    log = printable(printed + (fault.detail if fault else "")).rstrip()
    if len(log) > LONGEST_LOG:
        half = LONGEST_LOG // 2 - 40
        log = f"{log[:half]}\n[{len(log) - 2 * half:,} characters are left out]\n{log[-half:]}"
    return HostingReport(job.load.job, upload, game, problem, one_line(remark)[:_LONGEST_LINE], log)


async def _work(link: WorkerLink, rules: Rules) -> None:
    await HostingWorker(link).work()


if __name__ == "__main__":
    run_worker(_work)
