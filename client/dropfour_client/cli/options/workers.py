"""Where a command's work runs: on this machine's cores, or on a Dask cluster."""

from contextlib import closing
from typing import TYPE_CHECKING

import click

from dropfour_bots.isolation.limits import Limits

if TYPE_CHECKING:
    from dropfour_client.workers.jobs import Workers

cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Run on this Dask scheduler's workers."
)
parallel_option = click.option(
    "--parallel",
    type=click.IntRange(min=1),
    metavar="N",
    help="The most cores to use.  [default: all]",
)


def open_workers(
    cluster: str | None, parallel: int | None, *, if_lost: str, limits: Limits | None = None
) -> "closing[Workers]":
    from dropfour_client.workers.cluster import Cluster
    from dropfour_client.workers.jobs import Threads

    if cluster is None:
        return closing(Threads(parallel))
    limits = limits or Limits()
    return closing(Cluster(cluster, limits=limits, most_at_once=parallel, if_lost=if_lost))
