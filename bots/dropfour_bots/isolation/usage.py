"""Readings of the system's counters, for a `Stopwatch`."""

import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress

from dropfour_bots.isolation.stopwatch import Usage

_OWN_THREAD = "/proc/thread-self"
REPORTS_WAITING = os.path.exists(f"{_OWN_THREAD}/schedstat")  # noqa: PTH110
CLOCK_WITHOUT_WAITING = (
    "This system does not report a bot's wait for a core, so bots are timed by processor time, "
    "and by any quarter of a second in which they use none"
)
# In /proc/PID/stat, after the program's name.
_REAPED_CHILDREN = slice(13, 15)


def of_processes(pids: Iterable[int], reaper: int | None = None) -> Usage:
    """An outside bot's processes. Their `reaper` holds the time of orphans that have ended."""
    if sys.platform == "linux" and REPORTS_WAITING:
        processor, awake = _of_reaped(reaper) if reaper else 0.0, {}
        for pid in pids:
            with suppress(OSError):
                # The id of a process's own clock, as clock_getcpuclockid makes it.
                processor += time.clock_gettime(~pid << 3 | 2) + _of_reaped(pid)
                for thread in os.listdir(f"/proc/{pid}/task"):  # noqa: PTH208
                    with suppress(OSError):
                        awake[int(thread)] = _awake(f"/proc/{pid}/task/{thread}")
        return Usage(processor, awake, _awake(_OWN_THREAD))

    import psutil

    processor = 0.0
    for pid in pids:
        with suppress(psutil.Error):
            processor += sum(psutil.Process(pid).cpu_times()[:4])
    return Usage(processor)


def of_this_thread() -> Usage:
    """A bot that is called in this thread, and may sleep."""
    return Usage(time.process_time(), {0: _awake(_OWN_THREAD)} if REPORTS_WAITING else None)


def of_own_code() -> Usage:
    """A built-in bot in this process, which never sleeps."""
    return Usage(time.process_time(), {0: time.perf_counter()})


def _awake(folder: str) -> float:
    ran, waited, _ = _read(f"{folder}/schedstat").split()
    return (int(ran) + int(waited)) / 1e9


def _of_reaped(pid: int) -> float:
    if sys.platform == "linux":
        with suppress(OSError):
            fields = _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()
            return sum(map(int, fields[_REAPED_CHILDREN])) / os.sysconf("SC_CLK_TCK")
    return 0.0


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        return file.read(1024)
