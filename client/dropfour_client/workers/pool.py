"""Workers from the outside. They start when needed, and end when their socket closes."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from msgspec import Struct

from dropfour_bots.isolation.process import ChildProcess
from dropfour_client.local.repeating import player_environment
from dropfour_client.workers.jobs import WorkerLost
from dropfour_protocol import Rules

Fetch = Callable[[str], bytes]


@dataclass(frozen=True)
class WorkerKind:
    """The `module` that a worker runs, and the type of the `news` that it sends."""

    module: str
    news: Any


class Job(Protocol):
    @property
    def rules(self) -> Rules: ...

    @property
    def digests(self) -> Iterable[str]:
        """The files that its worker may ask for."""


class Need(Struct, frozen=True, tag=True):
    """Answered by the bundle."""

    digest: str


class JobEnded(Struct, frozen=True, tag=True):
    """The job is done, or else the worker is about to stop because of `failure`."""

    failure: str = ""


class WorkerHandle(ChildProcess):
    """It plays one set of `rules`."""

    def __init__(self, module: str, rules: Rules) -> None:
        self.rules = rules
        super().__init__(module, [str(rules)], environment=player_environment())

    def run(self, job: Job, news_type: Any, fetch: Fetch) -> Iterator[Any]:
        self.send(job)
        while True:
            match self.receive(Need | JobEnded | news_type):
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

    def __init__(self, kind: WorkerKind) -> None:
        self._kind = kind
        self._lock = threading.Lock()
        self._idle: list[WorkerHandle] = []
        self._busy: set[WorkerHandle] = set()
        self._closed = False

    def run(self, job: Job, fetch: Fetch) -> Iterator[Any]:
        try:
            worker = self._take(job.rules)
            try:
                yield from worker.run(job, self._kind.news, fetch)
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

    def _take(self, rules: Rules) -> WorkerHandle:
        with self._lock:
            if self._closed:
                raise WorkerLost("the command has stopped")
            while self._idle and not (self._idle[-1].is_running and self._idle[-1].rules == rules):
                self._idle.pop().stop()
            worker = self._idle.pop() if self._idle else WorkerHandle(self._kind.module, rules)
            self._busy.add(worker)
            return worker


def _close(workers: list[WorkerHandle]) -> None:
    for worker in workers:
        worker.ask_to_stop()
    for worker in workers:
        worker.stop()
