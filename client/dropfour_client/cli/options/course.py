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
    build = click.option(
        "--build",
        metavar="COMMAND",
        help="A shell command that builds each entry.  [default: by its language]",
        **settings,
    )
    run = click.option(
        "--run",
        metavar="COMMAND",
        help="The command that starts each entry's program.  [default: by its language]",
        **settings,
    )
    return adapter(include(build(run(command))))


def course_arguments() -> list[str]:
    """The same options, for a child process."""
    single = [f"--{name}={_given(name)}" for name in ("adapter", "build", "run") if _given(name)]
    return single + [f"--include={path}" for path in _given("include") or ()]


def given_course() -> "Course | None":
    adapter, include, build, run = map(_given, ("adapter", "include", "build", "run"))
    if not (adapter or include or build or run):
        return None
    from dropfour_bots.submissions.course import Course

    return Course.read(adapter, include or (), build or "", run or "")


def included_paths() -> tuple[Path, ...]:
    return tuple(_given("include") or ())


def _given(name: str) -> Any:
    return click.get_current_context().meta.get(f"{__name__}.{name}")
