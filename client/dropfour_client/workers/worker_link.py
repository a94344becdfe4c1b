"""A worker's end of its link to the `Pool`."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

import msgspec

from dropfour_bots.isolation import parent_link
from dropfour_bots.isolation.fork_server import FORK_SERVER
from dropfour_client.local.running import run
from dropfour_client.workers.pool import JobEnded, Need
from dropfour_protocol import DropfourError, Rules
from dropfour_protocol.safety import printable

Job = TypeVar("Job")

# A cluster's worker cannot tell that its client was killed, so ours lets itself go.
_IDLE_SECONDS = 60


class WorkerLink:
    def __init__(self) -> None:
        self._inbox: asyncio.Queue[bytes] = asyncio.Queue()
        loop = asyncio.get_running_loop()
        parent_link.attach(lambda line: loop.call_soon_threadsafe(self._inbox.put_nowait, line))

    async def next_job(self, kind: type[Job]) -> Job | None:
        with suppress(TimeoutError):
            line = await asyncio.wait_for(self._inbox.get(), _IDLE_SECONDS)
            return msgspec.json.decode(line, type=kind)
        return None

    async def fetch(self, digest: str) -> bytes:
        parent_link.send(Need(digest))
        return msgspec.json.decode(await self._inbox.get(), type=bytes)

    def finish(self) -> None:
        parent_link.send(JobEnded())


def run_worker(work: Callable[[WorkerLink, Rules], Awaitable[None]]) -> None:
    async def main() -> None:
        link = WorkerLink()
        try:
            with FORK_SERVER.in_use():
                await work(link, Rules.parse(sys.argv[-1]))
        except (DropfourError, OSError) as error:
            parent_link.send(JobEnded(printable(str(error))))

    with suppress(KeyboardInterrupt):
        run(main())
    os._exit(0)  # A thread may still be waiting for a bot.
