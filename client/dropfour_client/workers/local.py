"""This machine's cores as `Workers`."""

import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from dropfour_bots.isolation.cores import usable_cores
from dropfour_client.workers.pool import Pool

T = TypeVar("T")

_STOP_SECONDS = 3


class LocalWorkers(Pool):
    """A call runs on the thread that makes it."""

    def __init__(self, most_at_once: int | None = None) -> None:
        super().__init__()
        self._count = usable_cores(most_at_once)
        self.stop = threading.Event()
        self._calling: set[threading.Thread] = set()

    def count(self) -> int:
        return self._count

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        self._calling.add(thread := threading.current_thread())
        try:
            return function(*arguments)
        finally:
            self._calling.remove(thread)

    def close(self) -> None:
        """A kernel that still runs as Python exits would crash it."""
        self.stop.set()
        super().close()
        give_up = time.monotonic() + _STOP_SECONDS
        for thread in list(self._calling):
            thread.join(max(give_up - time.monotonic(), 0))
