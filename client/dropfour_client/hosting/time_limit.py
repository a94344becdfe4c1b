"""A limit on a whole trial or loading, by the clock that times a bot's moves."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import psutil

from dropfour_bots.isolation import usage
from dropfour_bots.isolation.stopwatch import Stopwatch, Usage
from dropfour_protocol import DropfourError
from dropfour_protocol.uploads import LONGEST_LOADING_MS

_STEP_SECONDS = 0.5
# The server must hear from us before it gives up itself.
_LONGEST_REAL_MS = 0.8 * LONGEST_LOADING_MS
_MOST_SLOWDOWN = 20


@asynccontextmanager
async def time_limit(seconds: float, stopwatch: Stopwatch | None = None) -> AsyncIterator[None]:
    """As `asyncio.timeout`, but waiting for a core is free.

    If the waiting goes on too long, this raises DropfourError, so that no bot is blamed.
    """
    clock = stopwatch or Stopwatch(_reader_of_our_processes())
    longest_real_ms = min(_MOST_SLOWDOWN * 1000 * seconds, _LONGEST_REAL_MS)

    async def watch() -> None:
        while clock.look() < 1000 * seconds and clock.real_ms < longest_real_ms:
            await asyncio.sleep(_STEP_SECONDS)
        timeout.reschedule(0)

    clock.start()
    try:
        async with asyncio.timeout(None) as timeout:
            watching = asyncio.create_task(watch())
            try:
                yield
            finally:
                watching.cancel()
    except TimeoutError:
        if clock.real_ms >= longest_real_ms:
            raise DropfourError("the machine is too busy to load or try a bot") from None
        raise


def _reader_of_our_processes() -> Callable[[], Usage]:
    """This worker and its bots. Their threads take turns at one job, so they count as one."""
    worker = psutil.Process()
    awake: dict[int, float] = {}  # With the threads that have ended.

    def read() -> Usage:
        now = usage.of_processes(one.pid for one in [worker, *worker.children(recursive=True)])
        if now.awake is None:
            return now
        awake.update(now.awake)
        return Usage(now.processor, {0: sum(awake.values())})

    return read
