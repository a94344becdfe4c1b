"""Where a tournament's jobs run."""

from collections.abc import Callable, Iterator
from typing import Any, Protocol

from dropfour_bots.submissions.bundles import BundleStore
from dropfour_client.lab.batch.pool import Pool
from dropfour_client.lab.cluster import Cluster
from dropfour_client.lab.jobs import JobFailed, run_jobs
from dropfour_client.tournament.model import TournamentError
from dropfour_client.tournament.workers.messages import Job, News

RESUMES = "the games so far are kept, and the same command resumes"

_WORKER = f"{__package__}.workers.worker"
# On a Dask worker: ours outlast a task, so that its bots are still loaded for the next.
_POOL = Pool[News](_WORKER, News)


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
        self._pool = Pool[News](_WORKER, News)

    def workers(self) -> int:
        return self._workers

    def run(self, job: Job) -> Iterator[News]:
        return self._pool.run(job, job.settings.rules, self._bundles.read)

    def close(self) -> None:
        self._pool.close()


class ClusterExecutor:
    def __init__(self, bundles: BundleStore, cluster: Cluster) -> None:
        self._bundles = bundles
        self._cluster = cluster
        self._sent: dict[str, Any] = {}

    def workers(self) -> int:
        return self._cluster.count()

    def run(self, job: Job) -> Iterator[News]:
        bundles = {entry.digest: self._send(entry.digest) for entry in job.entries.values()}
        return iter(self._cluster.call(_work, job, bundles))

    def close(self) -> None:
        self._cluster.tell_all(_release)
        self._cluster.close()

    def _send(self, digest: str) -> Any:
        if digest not in self._sent:
            self._sent[digest] = self._cluster.send(self._bundles.read(digest))
        return self._sent[digest]


def execute(
    executor: Executor, jobs: Iterator[Job], rest_of: Callable[[Job], Job | None]
) -> Iterator[News]:
    try:
        yield from run_jobs(executor.run, jobs, executor.workers, rest_of)
    except JobFailed as failure:
        rest: Job = failure.job
        names = " against ".join(rest.fixtures[0].players if rest.fixtures else rest.entries)
        raise TournamentError(f"running {names} {failure.how}; {RESUMES}") from failure


# These run on Dask's workers.


def _work(job: Job, bundles: dict[str, bytes]) -> list[News]:
    return list(_POOL.run(job, job.settings.rules, bundles.__getitem__))


def _release() -> None:
    _POOL.close_idle()
