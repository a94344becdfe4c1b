"""Worker processes, seen from their parent. Each starts when needed, and ends with its socket."""

import threading
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from dropfour_bots.isolation.process import ChildProcess
from dropfour_client.local.repeating import player_environment
from dropfour_client.workers.jobs import Fetch, WorkerJob, WorkerKind, WorkerLost


class Need(Struct, frozen=True, tag=True):
    """Answered by the bundle."""

    digest: str


class JobEnded(Struct, frozen=True, tag=True):
    """The job is done, or else the worker is about to stop because of `failure`."""

    failure: str = ""


class _Worker(ChildProcess):
    def __init__(self, kind: WorkerKind) -> None:
        self.kind = kind
        super().__init__(kind.module, [], environment=player_environment())

    def run(self, job: WorkerJob, fetch: Fetch) -> Iterator[Any]:
        self.send(job)
        while True:
            match self.receive(Need | JobEnded | self.kind.news):
                case Need(digest):
                    self.send(fetch(digest))
                case JobEnded(""):
                    return
                case JobEnded(failure):
                    raise WorkerLost(failure)
                case None:
                    raise WorkerLost("its process ended")
                case news:
                    yield news


class Pool:
    """Threads share it, and each job that runs has a worker to itself."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._closed = False

    def run(self, kind: WorkerKind, job: WorkerJob, fetch: Fetch) -> Iterator[Any]:
        try:
            worker = self._take(kind)
            try:
                yield from worker.run(job, fetch)
            except BaseException:
                worker.stop()
                raise
            finally:
                with self._lock:
                    self._busy.remove(worker)
                    self._idle.append(worker)
        except OSError as error:
            raise WorkerLost(error.strerror or str(error)) from error

    def close_idle(self) -> None:
        with self._lock:
            workers, self._idle = self._idle, []
        _close(workers)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            workers = [*self._idle, *self._busy]
        _close(workers)

    def _take(self, kind: WorkerKind) -> _Worker:
        with self._lock:
            if self._closed:
                raise WorkerLost("the command has stopped")
            while self._idle and not (self._idle[-1].is_running and self._idle[-1].kind == kind):
                self._idle.pop().stop()
            worker = self._idle.pop() if self._idle else _Worker(kind)
            self._busy.add(worker)
            return worker


def _close(workers: list[_Worker]) -> None:
    for worker in workers:
        worker.ask_to_stop()
    for worker in workers:
        worker.stop()
