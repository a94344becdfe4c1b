"""The options that describe a course's own interface."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from dropfour_bots.submissions.course import Course


def course_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """They are read before any SPEC, which they change, and `given_course` has them."""

    def keep(context: click.Context, parameter: click.Parameter, value: object) -> None:
        context.meta[f"{__name__}.{parameter.name}"] = value

    settings: dict[str, Any] = {"is_eager": True, "expose_value": False, "callback": keep}
    adapter = click.option(
        "--adapter",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        metavar="FILE",
        help="A bot that imports a student's modules, and plays for them.",
        **settings,
    )
    include = click.option(
        "--include",
        type=click.Path(exists=True, path_type=Path),
        multiple=True,
        help="A course's files, which supply what an entry lacks. May be repeated.",
        **settings,
    )
    return adapter(include(command))


def course_arguments() -> list[str]:
    """The same options, for a child process."""
    given = click.get_current_context().meta
    adapter, include = given.get(f"{__name__}.adapter"), given.get(f"{__name__}.include", ())
    return [f"--adapter={adapter}"] * bool(adapter) + [f"--include={path}" for path in include]


def given_course() -> "Course | None":
    given = click.get_current_context().meta
    adapter, include = given.get(f"{__name__}.adapter"), given.get(f"{__name__}.include", ())
    if not (adapter or include):
        return None
    from dropfour_bots.submissions.course import Course

    return Course.read(adapter, include)
