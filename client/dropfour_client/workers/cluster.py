"""A Dask cluster as `Workers`. Bots travel as bytes, so no files need to be shared."""

import logging
import time
import uuid
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from typing import Any, TypeVar

from dropfour_bots.isolation import confinement
from dropfour_bots.isolation.cores import usable_cores
from dropfour_bots.isolation.limits import Limits
from dropfour_client.display.progress import note
from dropfour_client.workers.jobs import Fetch, WorkerJob, WorkerKind, WorkerLost
from dropfour_client.workers.pool import Pool
from dropfour_protocol import DropfourError

T = TypeVar("T")

_CONNECT_SECONDS = 10
_COUNT_SECONDS = 2

# On a Dask worker: our processes outlast a task, so that its bots are still loaded for the next.
_POOLS: dict[WorkerKind, Pool] = {}


class ClusterError(DropfourError):
    """The cluster cannot be used."""


class Cluster:
    """Dask runs a lost worker's tasks again, and workers may join at any time.

    `if_lost` tells the user what becomes of their work without the scheduler. A batch leaves its
    files on the cluster, and has Dask share out the cores. One that `is_service` does neither: its
    files are without number, and its jobs may wait for people.
    """

    stop = None  # A task runs to its end.

    def __init__(
        self,
        address: str,
        *,
        limits: Limits,
        most_at_once: int | None,
        if_lost: str,
        is_service: bool = False,
    ) -> None:
        self._is_service = is_service
        self._kinds: set[WorkerKind] = set()
        self._sent: dict[str, Any] = {}
        self._address = address
        self._most_at_once = most_at_once
        self._limits = limits
        self._if_lost = if_lost
        self._client = _connect(address)
        self._cores: dict[str, int] = {}
        self._workers: int | None = None
        self._next_count = 0.0

    def count(self) -> int:
        if time.monotonic() >= self._next_count:
            workers = self._count_workers()
            if not workers and self._workers != 0:
                note(f"The cluster at {self._address} has no workers; waiting for one")
            elif self._workers is not None and workers != self._workers:
                note(f"The cluster now runs {workers} at once")
            self._workers, self._next_count = workers, time.monotonic() + _COUNT_SECONDS
        # One waiting task is what makes an adaptive cluster start a worker.
        return self._workers or 1

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        try:
            answer: T = self._client.submit(function, *arguments, pure=False).result()
        except (Exception, CancelledError) as error:
            # A bot that cannot load would fail on any worker.
            if isinstance(error, DropfourError) and not isinstance(error, WorkerLost):
                raise
            raise _lost(error) from error
        return answer

    def run(self, kind: WorkerKind, job: WorkerJob, fetch: Fetch) -> Iterator[Any]:
        self._kinds.add(kind)
        if self._is_service:
            files = {digest: fetch(digest) for digest in job.digests}
        else:
            for digest in set(job.digests) - self._sent.keys():
                self._sent[digest] = self.send(fetch(digest))
            files = {digest: self._sent[digest] for digest in job.digests}
        return iter(self.call(_work, kind, job, files, self._is_service))

    def send(self, data: bytes) -> Any:
        """Return what stands for the data in the arguments of any later call."""
        try:
            # A task, where scattered data would be lost with the worker that held it.
            return self._client.submit(bytes, data, key=f"bundle-{uuid.uuid4().hex}")
        except Exception as error:
            raise _lost(error) from error

    def close_idle(self) -> None:
        """On every Dask worker that still answers."""
        release = partial(_release, self._kinds)
        with suppress(Exception):
            if self._kinds and self._client.status == "running":
                self._client.run(release, on_error="ignore", callback_timeout=_CONNECT_SECONDS)

    def close(self) -> None:
        self.close_idle()
        with suppress(Exception):
            self._client.close(timeout=_CONNECT_SECONDS)

    def _count_workers(self) -> int:
        """A worker for each thread, but on no machine more than it has cores."""
        try:
            threads: dict[str, int] = self._client.nthreads()
            if new := [worker for worker in threads if worker not in self._cores]:
                self._meet(self._client.run(_describe, workers=new, on_error="return"))
        except ClusterError:
            raise
        except Exception as error:
            raise ClusterError(
                f"lost the Dask scheduler at {self._address}; {self._if_lost}"
            ) from error
        offered: Counter[str] = Counter()
        cores: Counter[str] = Counter()
        for worker in threads.keys() & self._cores.keys():
            host = worker.rpartition(":")[0]
            offered[host] += threads[worker]
            cores[host] = max(cores[host], self._cores[worker])
        workers = (offered & cores).total()
        return min(workers, self._most_at_once or workers)

    def _meet(self, answers: dict[str, tuple[str, int] | Exception]) -> None:
        ours = version("dropfour")
        for worker, answer in answers.items():
            if isinstance(answer, OSError):
                continue  # It left just as we asked.
            if isinstance(answer, Exception) or answer[0] != ours:
                raise ClusterError(
                    f"the worker {worker} does not have Dropfour {ours}; "
                    "install it there, with the extra `cluster`"
                )
            if self._limits.confine != "off":
                self._ask_about_confinement(worker)
            self._cores[worker] = answer[1]

    def _ask_about_confinement(self, worker: str) -> None:
        (answer,) = self._client.run(
            confinement.promise, self._limits, workers=[worker], on_error="return"
        ).values()
        if isinstance(answer, str):
            note(f"On the worker {worker}, bots are {answer}")
        elif not isinstance(answer, OSError):
            raise ClusterError(f"on the worker {worker}: {answer}")


def _connect(address: str) -> Any:
    try:
        import distributed
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise ClusterError(
            "--cluster needs Dask; in Dropfour's source folder, run: pip install '.[cluster]'"
        ) from None
    # We explain failures ourselves, and an entry is as large as it is.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Sending large graph")
    client: Any = distributed.Client
    try:
        # A client that fails on a malformed address would hang as Python exits.
        get_address_host_port(address)
        return client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise ClusterError(
            f"no Dask scheduler answers at {address}; "
            "start one with `dask scheduler`, and write its address like tcp://host:8786"
        ) from error


def _lost(error: BaseException) -> WorkerLost:
    return WorkerLost(f"on the cluster: {str(error) or type(error).__name__}")


# These run on Dask's workers.


def _work(
    kind: WorkerKind, job: WorkerJob, files: dict[str, bytes], frees_thread: bool
) -> list[Any]:
    if frees_thread:
        import distributed

        distributed.secede()  # type: ignore[no-untyped-call]
    return list(_POOLS.setdefault(kind, Pool()).run(kind, job, files.__getitem__))


def _release(kinds: set[WorkerKind]) -> None:
    for kind in kinds & _POOLS.keys():
        _POOLS[kind].close_idle()


def _describe() -> tuple[str, int]:
    return version("dropfour"), usable_cores()
