"""A worker's end of its link to the `Pool`."""

import os
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeVar

import msgspec

from dropfour_bots.isolation import parent_link
from dropfour_bots.isolation.fork_server import FORK_SERVER
from dropfour_client.local.interrupts import INTERRUPTS
from dropfour_client.workers.pool import JobEnded, Need
from dropfour_protocol import DropfourError
from dropfour_protocol.safety import printable

Job = TypeVar("Job")

# A cluster's worker cannot tell that its client was killed, so ours lets itself go.
_IDLE_SECONDS = 60
_GLANCE_SECONDS = 0.2


class WorkerLink:
    def __init__(self) -> None:
        self._inbox: SimpleQueue[bytes] = SimpleQueue()
        parent_link.attach(self._inbox.put)

    def next_job(self, kind: type[Job]) -> Job | None:
        # In short waits, since on Windows a signal does not interrupt one.
        for _ in range(round(_IDLE_SECONDS / _GLANCE_SECONDS)):
            with suppress(Empty):
                return msgspec.json.decode(self._inbox.get(timeout=_GLANCE_SECONDS), type=kind)
        return None

    def fetch(self, digest: str) -> bytes:
        parent_link.send(Need(digest))
        return msgspec.json.decode(self._inbox.get(), type=bytes)

    def finish(self) -> None:
        parent_link.send(JobEnded())


def run_worker(work: Callable[[WorkerLink], None]) -> None:
    try:
        with INTERRUPTS.by_any_signal(), FORK_SERVER.in_use():
            work(WorkerLink())
    except (DropfourError, OSError) as error:
        parent_link.send(JobEnded(printable(str(error))))
    except KeyboardInterrupt:
        pass
    os._exit(0)  # A thread may still be waiting for a bot.
