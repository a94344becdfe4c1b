import os
from functools import cache

import click

from dropfour_bots.isolation import parent_link
from dropfour_bots.isolation.limits import ConfineOptions
from dropfour_bots.submissions.course import Course
from dropfour_client.cli.options.common import server_option
from dropfour_client.cli.options.confining import confine_options
from dropfour_client.cli.options.course import course_options, given_course
from dropfour_client.cli.options.course_file import (
    CourseCommand,
    course_secrets,
    with_course_limits,
)
from dropfour_client.cli.options.workers import cluster_option, parallel_option
from dropfour_client.display.progress import note
from dropfour_client.hosting.limits import describe_hosting, upload_limits
from dropfour_client.hosting.service import HostingService
from dropfour_client.local.identity import require_operator_token
from dropfour_client.local.running import run_until_stopped
from dropfour_client.workers.choosing import open_workers


@click.command(cls=CourseCommand)
@server_option
@cluster_option
@parallel_option
@course_options
@confine_options("require")
@click.option(
    "--standby",
    is_flag=True,
    help="Be a spare, which hosts only while no other hosting process does.",
)
def command(
    url: str, cluster: str | None, parallel: int | None, standby: bool, confining: ConfineOptions
) -> None:
    """Run a server's uploaded bots, here or on Dask workers, until Ctrl-C.

    It takes over from the process that `serve --uploads` starts, and needs the operator's token,
    in DROPFOUR_OPERATOR_TOKEN. Dask's workers must be able to reach the server at --server too.
    """
    token = require_operator_token(url)
    os.environ.pop("DROPFOUR_OPERATOR_TOKEN", None)  # Workers have no need of it.
    limits, course = with_course_limits(upload_limits(confining)), given_course() or Course()
    secrets = course_secrets()
    if cluster is None:
        note(describe_hosting(limits, secrets))
    if_lost = "no hosted game is lost for that; start this again"
    with open_workers(
        cluster, parallel, if_lost=if_lost, limits=limits, is_service=True
    ) as workers:
        service = HostingService(url, token, workers, limits, course)
        run_until_stopped(service.run(standby=standby, on_welcome=cache(parent_link.report)))
