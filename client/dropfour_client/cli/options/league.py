"""The options of `serve` that are about uploads."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from dropfour_bots.isolation.limits import ConfineOptions
from dropfour_client.cli.options.clock import read_clock
from dropfour_client.cli.options.confining import confine_arguments, confine_options
from dropfour_client.cli.options.course import course_arguments, course_options, given_course
from dropfour_client.cli.options.course_file import (
    CourseCommand,
    Defaults,
    course_secrets,
    given_course_file,
)
from dropfour_protocol.messages import MAX_CLOCK_MS
from dropfour_protocol.uploads import HOSTED_BANK_MS, HOSTED_MOVE_MS

_FOR_HOSTING = ("adapter", "include", "build", "run", "confine", "allow_read", "allow_solver")
_FOR_UPLOADS = ("no_hosting", "hosted_move_ms", "hosted_bank_ms", *_FOR_HOSTING)


class LeagueCommand(CourseCommand):
    def defaults(self, values: Defaults, given: Defaults) -> Defaults:
        """A course's server takes uploads, and gives them the course's clock if it names one."""
        from dropfour_client.lab.match.plan import DEFAULT_MOVE_MS

        taken = super().defaults(values, given) | {"uploads": True}
        move_ms, bank_ms = values.get("move_ms"), values.get("bank_ms")
        like_kaggle = values.get("like_kaggle", False)
        if like_kaggle or move_ms is not None or bank_ms is not None:
            clock = read_clock(move_ms, bank_ms, DEFAULT_MOVE_MS, like_kaggle=like_kaggle)
            taken["hosted_move_ms"], taken["hosted_bank_ms"] = clock
        return taken


def league_options(option: Callable[..., Any]) -> Callable[[Any], Any]:
    clock = {"type": click.IntRange(0, MAX_CLOCK_MS), "metavar": "MS"}
    options = [
        option("--uploads", is_flag=True, help="Accept bots, and run them in another process."),
        option("--no-hosting", is_flag=True, help="Leave running them to `dropfour hosting`."),
        option(
            "--hosted-move-ms", default=HOSTED_MOVE_MS, help="An upload's time a move.", **clock
        ),
        option("--hosted-bank-ms", default=HOSTED_BANK_MS, help="Its reserve for a game.", **clock),
        course_options,
        confine_options("require", solver_variable="DROPFOUR_ALLOW_SOLVER"),
    ]

    def decorate(command: Any) -> Any:
        for one in reversed(options):
            command = one(command)
        return command

    return decorate


def hosting_options(
    database: str, confining: ConfineOptions, *, uploads: bool, no_hosting: bool
) -> list[str] | None:
    """Those of the hosting process, if there is to be one. What would stop it stops us now."""
    if not uploads:
        _refuse_any(_FOR_UPLOADS, "it is for uploads; add --uploads")
        return None
    if no_hosting:
        _refuse_any(_FOR_HOSTING, "with --no-hosting, give it to `dropfour hosting`")
        return None
    from dropfour_client.display.progress import note
    from dropfour_client.hosting.limits import describe_hosting, upload_limits

    given_course()
    private = [] if "://" in database else [Path(database)]
    note(describe_hosting(upload_limits(confining), [*private, *course_secrets()]))
    file = [f"--course={course.path}"] if (course := given_course_file()) else []
    return [*file, *course_arguments(), *confine_arguments(confining)]


def _refuse_any(names: tuple[str, ...], why: str) -> None:
    for name in names:
        if click.get_current_context().get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"--{name.replace('_', '-')} would do nothing: {why}")
