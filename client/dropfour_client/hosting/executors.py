"""Where hosting's jobs run."""

from collections.abc import Callable, Iterator
from typing import Protocol

from dropfour_client.hosting.jobs import COURSE, Job
from dropfour_client.lab.batch.pool import Pool
from dropfour_client.lab.cluster import Cluster
from dropfour_protocol.uploads import Report

Fetch = Callable[[str], bytes]

# On a Dask worker too, ours outlast a job, so that its bots may still be loaded for the next.
_POOL = Pool[Report](f"{__package__}.worker", Report)


class Executor(Protocol):
    def cores(self) -> int: ...

    def run(self, job: Job, fetch: Fetch) -> Iterator[Report]:
        """Called on a thread for each job. It may raise WorkerLost."""

    def close(self) -> None: ...


class LocalExecutor:
    def __init__(self, cores: int) -> None:
        self._cores = cores

    def cores(self) -> int:
        return self._cores

    def run(self, job: Job, fetch: Fetch) -> Iterator[Report]:
        return _POOL.run(job, job.rules, fetch)

    def close(self) -> None:
        _POOL.close()


class ClusterExecutor:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster

    def cores(self) -> int:
        return self._cluster.count()

    def run(self, job: Job, fetch: Fetch) -> Iterator[Report]:
        keys = [COURSE, *(upload.key for upload in job.load.bots)]
        return iter(self._cluster.call(_work, job, {key: fetch(key) for key in keys}))

    def close(self) -> None:
        self._cluster.tell_all(_release)
        self._cluster.close()


# These run on Dask's workers.


def _work(job: Job, files: dict[str, bytes]) -> list[Report]:
    import distributed

    # The server shares out the cores, and a game with a person must not hold one of Dask's threads.
    distributed.secede()  # type: ignore[no-untyped-call]
    return list(_POOL.run(job, job.rules, files.__getitem__))


def _release() -> None:
    _POOL.close_idle()
