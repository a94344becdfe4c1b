"""A hosting worker's own process, which tries uploads and plays them, one job at a time."""

import asyncio
from contextlib import ExitStack, closing
from functools import partial
from math import inf

from msgspec.structs import replace

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.faults import Fault, FaultError, LoadError
from dropfour_bots.isolation import parent_link
from dropfour_bots.isolation.confinement import is_enforced
from dropfour_bots.isolation.limits import VARIABLES
from dropfour_bots.submissions.bundles import pack
from dropfour_client.display.words import one_line
from dropfour_client.games.cache import BotCache
from dropfour_client.games.loaded import Printed, loaded
from dropfour_client.games.trial import Examiner
from dropfour_client.hosting.jobs import COURSE, HostingJob, inspect_upload
from dropfour_client.hosting.time_limit import time_limit
from dropfour_client.hosting.uploaded_bot import UploadedBot
from dropfour_client.local.running import run
from dropfour_client.workers.worker_link import WorkerLink, run_worker
from dropfour_protocol import DropfourError
from dropfour_protocol.safety import printable
from dropfour_protocol.temporary import (
    describe_temporary_failure,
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
        self._cache = BotCache[UploadedBot](_CACHED_BOTS)
        self._run = ""
        self._printed = 0

    async def work(self) -> None:
        with closing(self._cache):
            while job := await in_thread(partial(self._link.next_job, HostingJob)):
                if job.run != self._run or self._printed > _PRINTED_TO_RELOAD:
                    self._cache.close()
                    self._run, self._printed = job.run, 0
                is_enforced(job.limits)  # If it cannot be, that is no bot's fault.
                await (self._try(job) if job.load.trial else self._sit(job))
                self._link.finish()

    async def _try(self, job: HostingJob) -> None:
        (upload,), seconds = job.load.bots, job.load.seconds
        report, printed = partial(_report, job, upload), Printed()
        sent = await self._fetch(upload)
        with ExitStack() as held:
            try:
                async with time_limit(seconds or _LONGEST_SECONDS):
                    bot = await _load(job, sent, printed, held)
                    examiner = Examiner(bot.bot, _conditions(job), job.load.think_ms or inf)
                    await in_thread(examiner.play_trial)
                remark = "; ".join(filter(None, [bot.remark, bot.bot.advice]))
                news = report(None, None, printed.take(), remark)
            except FaultError as error:
                _require_room()
                news = report(None, error.fault, printed.take())
            except TimeoutError:
                news = report(None, _TOO_LONG, printed.take())
                news.wants_time = seconds is not None
        parent_link.send(news)

    async def _sit(self, job: HostingJob) -> None:
        # Two names never share a process, though their files may be the same.
        uploads = {f"{upload.name} {upload.key}": upload for upload in job.load.bots}
        loop = asyncio.get_running_loop()
        bots: list[UploadedBot] = []
        sitting: list[asyncio.Task[None]] = []

        async def keep(name: str, printed: Printed) -> UploadedBot:
            sent = await self._fetch(uploads[name])
            await in_thread(partial(self._cache.make_room, uploads))
            with ExitStack() as held:
                async with time_limit(_LONGEST_SECONDS):
                    bot = await _load(job, sent, printed, held)
                self._cache.add(name, bot, held.pop_all())
            return bot

        def tell(upload: Hosted, game: str | None, fault: Fault | None, printed: str) -> None:
            self._printed += len(printed)
            loop.call_soon_threadsafe(parent_link.send, _report(job, upload, game, fault, printed))

        # Each logs in as soon as it is loaded, so the server knows which was slow.
        for name, upload in uploads.items():
            printed = Printed()
            try:
                bots.append(bot := self._cache.get(name) or await keep(name, printed))
            except (FaultError, TimeoutError) as error:
                _require_room()
                fault = error.fault if isinstance(error, FaultError) else _TOO_LONG
                tell(upload, None, fault, printed.take())
                for task in sitting:
                    task.cancel()
                break
            bot.think_ms, bot.on_game = job.load.think_ms, partial(tell, upload)
            sitting.append(asyncio.create_task(bot.sit(job.url, upload, job.rules)))
        await asyncio.gather(*sitting, return_exceptions=True)
        if trouble := next((bot.trouble for bot in bots if bot.trouble), None):
            raise DropfourError(trouble)
        if any(bot.is_in_game for bot in bots):
            self._cache.close()
        await asyncio.sleep(0)  # The last reports go before the job's end.

    async def _fetch(self, upload: Hosted) -> tuple[bytes, bytes]:
        """The upload, and the course's files."""
        return await in_thread(lambda: (self._link.fetch(upload.key), self._link.fetch(COURSE)))


async def _load(
    job: HostingJob, sent: tuple[bytes, bytes], printed: Printed, held: ExitStack
) -> UploadedBot:
    """Start the upload in a fresh copy of its files, or raise LoadError."""
    _require_room()
    try:
        contents = await in_thread(partial(inspect_upload, *sent))
        bundle = await in_thread(partial(pack, contents.files))
        bot = held.enter_context(
            loaded(
                contents.spec, _conditions(job), job.limits, bundle=bundle, log=printed, start=False
            )
        )
        await in_thread(bot.start)
    except OSError as error:
        raise DropfourError(describe_temporary_failure(error.strerror)) from error
    except DropfourError as error:
        raise LoadError(Fault.of(error)) from error
    return UploadedBot(bot, printed, contents.remark)


def _conditions(job: HostingJob) -> Conditions:
    load = job.load
    return Conditions(load.move_ms, load.bank_ms, advised=load.trial, rules=job.rules)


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
    fault = fault and replace(fault, cure="")  # Its author has no flags to give here.
    problem = one_line(fault.headline(_SETTINGS))[:_LONGEST_LINE] if fault else ""
    log = printable(printed + (fault.detail if fault else "")).rstrip()
    if len(log) > LONGEST_LOG:
        half = LONGEST_LOG // 2 - 40
        log = f"{log[:half]}\n[{len(log) - 2 * half:,} characters are left out]\n{log[-half:]}"
    return HostingReport(job.load.job, upload, game, problem, one_line(remark)[:_LONGEST_LINE], log)


if __name__ == "__main__":
    run_worker(lambda link: run(HostingWorker(link).work()))
