"""Workers from the outside. They start when needed, and end when their socket closes."""

import threading
from collections.abc import Callable, Iterator

from dropfour_bots.isolation.process import ChildProcess
from dropfour_client.lab.jobs import WorkerLost
from dropfour_client.lab.repeating import player_environment
from dropfour_client.tournament.workers.messages import (
    Finished,
    FromWorker,
    Job,
    Need,
    News,
)
from dropfour_protocol import Rules


class WorkerHandle(ChildProcess):
    """Its server plays one set of `rules`."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        super().__init__(f"{__package__}.worker", [str(rules)], environment=player_environment())

    def run(self, job: Job, bundle: Callable[[str], bytes]) -> Iterator[News]:
        self.send(job)
        while True:
            match self.receive(FromWorker):
                case Need(digest):
                    self.send(bundle(digest))
                case Finished(""):
                    return
                case Finished(failure):
                    raise WorkerLost(failure)
                case None:
                    raise WorkerLost("its process ended")
                case news:
                    yield news


class Pool:
    """Threads share it, and each job that runs has a worker to itself."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[WorkerHandle] = []
        self._busy: set[WorkerHandle] = set()
        self._closed = False

    def run(self, job: Job, bundle: Callable[[str], bytes]) -> Iterator[News]:
        try:
            worker = self._take(job.settings.rules)
            try:
                yield from worker.run(job, bundle)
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
                raise WorkerLost("the tournament has stopped")
            while self._idle and not (self._idle[-1].is_running and self._idle[-1].rules == rules):
                self._idle.pop().stop()
            worker = self._idle.pop() if self._idle else WorkerHandle(rules)
            self._busy.add(worker)
            return worker


def _close(workers: list[WorkerHandle]) -> None:
    for worker in workers:
        worker.ask_to_stop()
    for worker in workers:
        worker.stop()
