"""--confine and --allow-read. They set variables, so that they hold for any bot that is loaded."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from dropfour_bots.isolation import confinement
from dropfour_bots.isolation.limits import (
    ALLOW_READ_VARIABLE,
    CONFINE_VARIABLE,
    Confine,
    ConfineOptions,
    Limits,
    confine_from_environment,
)
from dropfour_client.display.progress import note

Command = Callable[..., None]


def _set_confine(context: click.Context, parameter: click.Parameter, level: str | None) -> None:
    if level:
        os.environ[CONFINE_VARIABLE] = level


def _add_readable(
    context: click.Context, parameter: click.Parameter, paths: tuple[Path, ...]
) -> None:
    if any(os.pathsep in str(path) for path in paths):
        raise click.BadParameter(f"a path cannot hold {os.pathsep!r}; give the flag once for each")
    if paths:
        earlier = os.environ.get(ALLOW_READ_VARIABLE, "")
        os.environ[ALLOW_READ_VARIABLE] = os.pathsep.join([earlier, *map(str, paths)])


def confine_options(default: str = "off") -> Callable[[Command], Command]:
    confine = click.option(
        "--confine",
        type=click.Choice(get_args(Confine), case_sensitive=False),
        expose_value=False,
        callback=_set_confine,
        help="Keep each outside bot to its own files: where the system can, or else refuse to "
        f"run.  [default: {CONFINE_VARIABLE}, or {default}]",
    )
    allow_read = click.option(
        "--allow-read",
        type=click.Path(exists=True, resolve_path=True, path_type=Path),
        metavar="PATH",
        multiple=True,
        expose_value=False,
        callback=_add_readable,
        help="A file or folder that confined bots may read too. Repeat it for several.",
    )
    return lambda command: confine(allow_read(command))


def tournament_confine_options(command: Command) -> Command:
    """The command is given them all as `confining`."""

    @wraps(command)
    def with_confining(**options: Any) -> None:
        allowed = Limits.from_environment().allow_read
        command(confining=ConfineOptions(confine_from_environment(), allowed), **options)

    return confine_options(default="require for a class or a grade, or else auto")(with_confining)


def confinable(command: Command) -> Command:
    """For a command whose bots run on this machine: add the options, and say what they come to."""

    @wraps(command)
    def announced(*arguments: Any, **options: Any) -> None:
        if (limits := Limits.from_environment()).confine != "off":
            note(f"Bots are {confinement.promise(limits)}")
        command(*arguments, **options)

    return confine_options()(announced)
