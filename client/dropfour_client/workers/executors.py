"""Where the jobs of a tournament or of hosting run: in a `Pool` here, or in one on each machine."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Protocol

from dropfour_bots.isolation.cores import usable_cores
from dropfour_client.workers.cluster import Cluster
from dropfour_client.workers.pool import Fetch, Job, Pool, WorkerKind

# On a Dask worker: ours outlast a task, so that its bots are still loaded for the next.
_POOLS: dict[WorkerKind, Pool] = {}


class Executor(Protocol):
    def workers(self) -> int:
        """How many jobs may run at once just now."""

    def run(self, job: Job, fetch: Fetch) -> Iterator[Any]:
        """Called on a thread for each job. After WorkerLost, another attempt may do better."""

    def close_idle(self) -> None:
        """End the workers that have no job, and with them the bots that they keep loaded."""

    def close(self) -> None: ...


class LocalExecutor(Pool):
    def __init__(self, kind: WorkerKind, most_at_once: int | None) -> None:
        super().__init__(kind)
        self._workers = usable_cores(most_at_once)

    def workers(self) -> int:
        return self._workers


class ClusterExecutor:
    """A batch leaves its files on the cluster, and has Dask share out the cores.

    A service does neither: its files are without number, and its jobs may wait for people.
    """

    def __init__(self, kind: WorkerKind, cluster: Cluster, *, is_service: bool = False) -> None:
        self._kind = kind
        self._cluster = cluster
        self._is_service = is_service
        self._sent: dict[str, Any] = {}

    def workers(self) -> int:
        return self._cluster.count()

    def run(self, job: Job, fetch: Fetch) -> Iterator[Any]:
        files = {digest: self._send(digest, fetch) for digest in job.digests}
        return iter(self._cluster.call(_work, self._kind, job, files, self._is_service))

    def close_idle(self) -> None:
        self._cluster.tell_all(partial(_release, self._kind))

    def close(self) -> None:
        self.close_idle()
        self._cluster.close()

    def _send(self, digest: str, fetch: Fetch) -> Any:
        if self._is_service:
            return fetch(digest)
        if digest not in self._sent:
            self._sent[digest] = self._cluster.send(fetch(digest))
        return self._sent[digest]


# These run on Dask's workers.


def _work(kind: WorkerKind, job: Job, files: dict[str, bytes], frees_thread: bool) -> list[Any]:
    if frees_thread:
        import distributed

        distributed.secede()  # type: ignore[no-untyped-call]
    return list(_POOLS.setdefault(kind, Pool(kind)).run(job, files.__getitem__))


def _release(kind: WorkerKind) -> None:
    if pool := _POOLS.get(kind):
        pool.close_idle()
