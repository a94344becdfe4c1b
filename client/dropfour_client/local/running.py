"""Running a command's main coroutine."""

import asyncio
import signal
import sys
from collections.abc import Coroutine
from contextlib import suppress
from threading import Event
from typing import Any, TypeVar

from dropfour_client.local.interrupts import HANG_UP, STOP_SIGNALS

if sys.platform == "win32":
    from asyncio import run as _run_loop
else:
    from uvloop import run as _run_loop

T = TypeVar("T")

_hung_up = Event()


def has_hung_up() -> bool:
    """Whether the terminal's window was closed, which is nobody's wish to quit."""
    return _hung_up.is_set()


def run(main: Coroutine[Any, Any, T]) -> T:
    """Ctrl-C or SIGTERM cancels `main`, lets it clean up, and raises KeyboardInterrupt."""
    handlers = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    try:
        return _run_loop(_cancelled_by_signals(main))
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    finally:
        # uvloop leaves its own in place, which would swallow every later signal.
        for number, handler in handlers.items():
            signal.signal(number, handler)


def run_until_stopped(main: Coroutine[Any, Any, None]) -> None:
    """For a service, being stopped is the normal end."""
    with suppress(KeyboardInterrupt):
        run(main)


async def until_one_ends(*jobs: Coroutine[Any, Any, object]) -> None:
    """The others are then cancelled and waited for. Of several failures, the first is raised."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    for task in filter(done.__contains__, tasks):
        task.result()


async def _cancelled_by_signals(main: Coroutine[Any, Any, T]) -> T:
    task = asyncio.ensure_future(main)

    def stop(number: int) -> None:
        if number == HANG_UP:
            _hung_up.set()
        # A second signal must not cut the clean-up short.
        if not task.cancelling():
            task.cancel()

    loop = asyncio.get_running_loop()
    for number in STOP_SIGNALS:
        if sys.platform == "win32":
            signal.signal(number, lambda number, frame: loop.call_soon_threadsafe(stop, number))
        # Under nohup, a hang-up stays ignored.
        elif number != HANG_UP or signal.getsignal(number) != signal.SIG_IGN:
            loop.add_signal_handler(number, stop, number)
    return await task
