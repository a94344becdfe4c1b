"""Kernels side by side. They release the GIL, so Python's own threads are enough."""

import sys
from collections.abc import Callable, Generator, Sequence
from threading import Event, Semaphore, Thread
from time import perf_counter_ns
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from dropfour_bots.engine.deadline import deadline_after
from dropfour_bots.isolation.cores import usable_cores
from dropfour_bots.options import require_between

Answer = TypeVar("Answer")

_MOST_THREADS = 256
_WATCH_SECONDS = 0.02
_GATHERING_MS = 1.5


class Worker(NamedTuple):
    """Which thread this is, and one word that turns nonzero when it should stop."""

    number: int
    stop_flag: NDArray[np.int64]


class Threads:
    """As many as are wanted, up to the cores: any more would only make each other late."""

    def __init__(self, label: str, wanted: int) -> None:
        require_between(label, wanted, 1, _MOST_THREADS)
        self.count = 1 if wanted == 1 else min(wanted, usable_cores())

    def deadline_within(self, milliseconds: float) -> int:
        """Several stop early, since a move waits for the last of them, whose core may be paused."""
        return deadline_after(milliseconds - (_GATHERING_MS if self.count > 1 else 0))

    def run(
        self,
        jobs: Sequence[Callable[[Worker], Answer]],
        *,
        deadline: int,
        watch: bool,
        stop: Event | None = None,
    ) -> Generator[Answer, None, None]:
        """The answers in order. After the deadline or a stop, no job but the first is begun.

        Compiled code sees neither Ctrl-C nor `stop`, so for long kernels the caller must `watch`
        for them. Otherwise it is one of the workers. Closing the generator stops them all.
        """
        stop_flag, queued = np.zeros(1, np.int64), enumerate(jobs)
        if len(jobs) == 1 and not watch:  # The rest would add a fifth to a short move.
            yield jobs[0](Worker(0, stop_flag))
            return
        answers: dict[int, Answer] = {}
        errors: list[Exception] = []
        ended = Semaphore(0)

        def serve(number: int) -> None:
            try:
                for index, job in queued:
                    if index and (stop_flag[0] or perf_counter_ns() > deadline):
                        break
                    answers[index] = job(Worker(number, stop_flag))
            except Exception as error:
                errors.append(error)
            ended.release()

        working, given = min(self.count, len(jobs)), 0
        numbers = range(0 if watch else 1, working)
        threads = [Thread(target=serve, args=[n], name="search", daemon=True) for n in numbers]
        try:
            for thread in threads:
                thread.start()
            if not watch:
                serve(0)
            while working:
                # Waking for each answer would take a core from the workers.
                working -= ended.acquire(timeout=_WATCH_SECONDS)
                if errors:
                    raise errors[0]
                if stop and stop.is_set():
                    stop_flag[0] = True
                while given in answers:
                    yield answers.pop(given)
                    given += 1
        finally:
            stop_flag[0] = True
            # The next search will use their memory. At exit they are frozen, and would never end.
            for thread in threads:
                if thread.is_alive() and not sys.is_finalizing():
                    thread.join()
