"""Where jobs run, and keeping every worker there busy."""

import threading
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue
from typing import Protocol

from dropfour_bots.submissions.bundles import BundleStore
from dropfour_client.tournament.model import TournamentError
from dropfour_client.tournament.workers.messages import Job, News
from dropfour_client.tournament.workers.pool import Pool, WorkerLost

_ATTEMPTS = 3
_LOOK_AROUND_SECONDS = 1


class Executor(Protocol):
    def workers(self) -> int:
        """How many jobs may run at once just now."""

    def run(self, job: Job) -> Iterator[News]:
        """Called on a thread for each job. After WorkerLost, another attempt may do better."""

    def close(self) -> None: ...


class LocalExecutor:
    def __init__(self, bundles: BundleStore, workers: int) -> None:
        self._bundles = bundles
        self._workers = workers
        self._pool = Pool()

    def workers(self) -> int:
        return self._workers

    def run(self, job: Job) -> Iterator[News]:
        return self._pool.run(job, self._bundles.read)

    def close(self) -> None:
        self._pool.close()


def run_jobs(
    executor: Executor, jobs: Iterator[Job], rest_of: Callable[[Job], Job | None]
) -> Iterator[News]:
    """Yield news as it comes. A job is drawn only when a worker is free for it."""
    inbox: SimpleQueue[News | tuple[Job, int, Exception | None]] = SimpleQueue()

    def attend(job: Job, attempt: int) -> None:
        try:
            for news in executor.run(job):
                inbox.put(news)
        except Exception as error:
            inbox.put((job, attempt, error))
        else:
            inbox.put((job, attempt, None))

    def start(job: Job, attempt: int) -> None:
        threading.Thread(target=attend, args=(job, attempt), daemon=True).start()

    running = 0
    while True:
        while running < executor.workers() and (job := next(jobs, None)):
            start(job, 1)
            running += 1
        if not running:
            return
        try:
            message = inbox.get(timeout=_LOOK_AROUND_SECONDS)
        except Empty:
            continue
        if not isinstance(message, tuple):
            yield message
            continue
        job, attempt, error = message
        if error and not isinstance(error, WorkerLost):
            raise error
        if not error or not (rest := rest_of(job)):
            running -= 1
        elif attempt < _ATTEMPTS:
            start(rest, attempt + 1)
        else:
            names = " against ".join(rest.fixtures[0].players if rest.fixtures else rest.entries)
            raise TournamentError(
                f"running {names} failed {_ATTEMPTS} times ({error}); "
                "the games so far are kept, and the same command resumes"
            )
