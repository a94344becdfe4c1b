"""The interface to workers, and the loop that keeps each of them busy with jobs."""

import itertools
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, Protocol, TypeVar

from dropfour_protocol import DropfourError

Job = TypeVar("Job")
News = TypeVar("News")
Fetch = Callable[[str], bytes]

_ATTEMPTS = 3
_LOOK_AROUND_SECONDS = 1


class WorkerLost(DropfourError):
    """A worker stopped in the middle of a job, whose rest another may do."""


class JobFailed(DropfourError):
    def __init__(self, job: Any, cause: Exception) -> None:
        self.job = job
        self.how = f"failed {_ATTEMPTS} times ({cause})"
        super().__init__(f"a job {self.how}")


@dataclass(frozen=True)
class WorkerKind:
    """The `module` that a worker runs, and the type of the `news` that it sends."""

    module: str
    news: Any


class WorkerJob(Protocol):
    """A job for a worker process."""

    @property
    def digests(self) -> Iterable[str]:
        """The files that its worker may ask for."""


class Workers(Protocol):
    """This machine's cores, or a cluster's. After WorkerLost, another attempt may do better."""

    @property
    def stop(self) -> threading.Event | None:
        """An argument for long calls, which should end soon after it is set."""

    def count(self) -> int:
        """How many calls or jobs may run at once just now."""

    def call(self, function: Callable[..., News], *arguments: Any) -> News:
        """Wait for the answer of a call that leaves Python: to a kernel, or to a bot's process."""

    def run(self, kind: WorkerKind, job: WorkerJob, fetch: Fetch) -> Iterator[Any]:
        """Yield the job's news from a worker process, which keeps its bots loaded for the next."""

    def close_idle(self) -> None:
        """End the worker processes that have no job, and with them the bots that they keep."""

    def close(self) -> None: ...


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
