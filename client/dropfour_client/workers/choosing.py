"""Opening the workers that `--cluster` and `--parallel` ask for."""

from contextlib import closing

from dropfour_bots.isolation.limits import Limits
from dropfour_client.workers.cluster import Cluster
from dropfour_client.workers.jobs import Workers
from dropfour_client.workers.local import LocalWorkers


def open_workers(
    cluster: str | None,
    parallel: int | None,
    *,
    if_lost: str,
    limits: Limits | None = None,
    is_service: bool = False,
) -> closing[Workers]:
    """See `Cluster` for the other arguments."""
    if cluster is None:
        return closing(LocalWorkers(parallel))
    limits = limits or Limits()
    return closing(
        Cluster(
            cluster, limits=limits, most_at_once=parallel, if_lost=if_lost, is_service=is_service
        )
    )
