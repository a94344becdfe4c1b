"""Keeping every worker busy, on this machine or on a cluster."""

import itertools
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, Protocol, TypeVar

from dropfour_bots.isolation.cores import usable_cores
from dropfour_protocol import DropfourError

Job = TypeVar("Job")
News = TypeVar("News")

_ATTEMPTS = 3
_LOOK_AROUND_SECONDS = 1
_STOP_SECONDS = 3


class WorkerLost(DropfourError):
    """A worker stopped in the middle of a job, whose rest another may do."""


class JobFailed(DropfourError):
    def __init__(self, job: Any, cause: Exception) -> None:
        self.job = job
        self.how = f"failed {_ATTEMPTS} times ({cause})"
        super().__init__(f"a job {self.how}")


class Workers(Protocol):
    @property
    def stop(self) -> threading.Event | None:
        """An argument for long calls, which should end soon after it is set."""

    def count(self) -> int:
        """How many calls may run at once just now."""

    def call(self, function: Callable[..., News], *arguments: Any) -> News:
        """Wait for the answer. After WorkerLost, another attempt may do better."""

    def close(self) -> None: ...


class Threads:
    """For calls that leave Python: to a kernel, or to a bot's own process."""

    def __init__(self, most_at_once: int | None = None) -> None:
        self._count = usable_cores(most_at_once)
        self.stop = threading.Event()
        self._busy: set[threading.Thread] = set()

    def count(self) -> int:
        return self._count

    def call(self, function: Callable[..., News], *arguments: Any) -> News:
        self._busy.add(thread := threading.current_thread())
        try:
            return function(*arguments)
        finally:
            self._busy.remove(thread)

    def close(self) -> None:
        """A kernel that still runs as Python exits would crash it."""
        self.stop.set()
        give_up = time.monotonic() + _STOP_SECONDS
        for thread in list(self._busy):
            thread.join(max(give_up - time.monotonic(), 0))


class _Ended(NamedTuple):
    job: Any
    attempt: int
    error: Exception | None


def run_jobs(
    run: Callable[[Job], Iterable[News]],
    jobs: Iterator[Job],
    workers: Callable[[], int],
    rest_of: Callable[[Job], Job | None] = lambda job: job,
) -> Iterator[News]:
    """Yield news as it comes. A job is drawn only when a worker is free, and has its own thread."""
    inbox: SimpleQueue[News | _Ended] = SimpleQueue()

    def attend(job: Job, attempt: int) -> None:
        try:
            for news in run(job):
                inbox.put(news)
        except Exception as error:
            inbox.put(_Ended(job, attempt, error))
        else:
            inbox.put(_Ended(job, attempt, None))

    def start(job: Job, attempt: int) -> None:
        threading.Thread(target=attend, args=(job, attempt), daemon=True).start()

    running = 0
    while True:
        while running < workers() and (job := next(jobs, None)):
            start(job, 1)
            running += 1
        if not running:
            return
        try:
            message = inbox.get(timeout=_LOOK_AROUND_SECONDS)
        except Empty:
            continue
        if not isinstance(message, _Ended):
            yield message
            continue
        error = message.error
        if error and not isinstance(error, WorkerLost):
            raise error
        if not error or not (rest := rest_of(message.job)):
            running -= 1
        elif message.attempt < _ATTEMPTS:
            start(rest, message.attempt + 1)
        else:
            raise JobFailed(rest, error)


def in_order(
    workers: Workers, function: Callable[..., News], jobs: Iterable[Any], *shared: Any
) -> Iterator[News]:
    """Yield `function(job, *shared)` for each job, so that no result depends on the workers."""

    def run(numbered: tuple[int, Any]) -> list[tuple[int, News]]:
        return [(numbered[0], workers.call(function, numbered[1], *shared))]

    early: dict[int, News] = {}
    numbers = itertools.count()
    due = next(numbers)
    for number, answer in run_jobs(run, enumerate(jobs), workers.count):
        early[number] = answer
        while due in early:
            yield early.pop(due)
            due = next(numbers)
