"""The options that confine bots: --confine, --allow-read and --allow-solver."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from dropfour_bots.isolation import confinement
from dropfour_bots.isolation.limits import (
    CONFINE_VARIABLE,
    Confine,
    ConfineOptions,
    Limits,
    confine_from_environment,
)
from dropfour_client.display.progress import note

Command = Callable[..., None]


def confine_options(
    default: str, *, solver: bool = True, solver_variable: str | None = None
) -> Callable[[Command], Command]:
    """The command is given them all as `confining`. With `solver`, it has --allow-solver too."""
    options = [
        click.option(
            "--confine",
            type=click.Choice(get_args(Confine), case_sensitive=False),
            help="Keep each outside bot to its own files: where the system can, or else refuse to "
            f"run.  [default: {CONFINE_VARIABLE}, or {default}]",
        ),
        click.option(
            "--allow-read",
            type=click.Path(exists=True, path_type=Path),
            metavar="PATH",
            multiple=True,
            help="A file or folder that confined bots may read too. Repeat it for several.",
        ),
    ]
    if solver:
        text = "Let graded entries and uploads use our solver, its book and our built-in bots."
        options.append(
            click.option(
                "--allow-solver", is_flag=True, envvar=solver_variable, show_envvar=True, help=text
            )
        )

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_confining(
            confine: Confine | None,
            allow_read: tuple[Path, ...],
            allow_solver: bool = False,
            **others: Any,
        ) -> None:
            paths = tuple(map(os.path.realpath, allow_read))
            asked = ConfineOptions(confine or confine_from_environment(), paths, allow_solver)
            command(confining=asked, **others)

        decorated: Command = with_confining
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


tournament_confine_options = confine_options("require for a class or a grade, or else auto")


def confinable(command: Command) -> Command:
    """Add the options to a command that runs one's own bots, and pass it their `limits`."""

    @wraps(command)
    def with_limits(confining: ConfineOptions, **others: Any) -> None:
        limits = confining.applied_to(Limits.from_environment(), default="off")
        if limits.confine != "off":
            note(f"Bots are {confinement.promise(limits)}")
        command(limits=limits, **others)

    return confine_options("off", solver=False)(with_limits)


def confine_arguments(asked: ConfineOptions) -> list[str]:
    """The same options, for a child process."""
    return [
        *[f"--confine={asked.confine}"] * bool(asked.confine),
        *(f"--allow-read={path}" for path in asked.allow_read),
        *["--allow-solver"] * asked.allow_solver,
    ]
