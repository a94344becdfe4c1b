"""The options of `dropfour tournament` that make grades of its results."""

import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

_FILE = click.Path(path_type=Path, dir_okay=False)
_MOST_POINTS = 1_000_000


def _read_points(
    context: click.Context, parameter: click.Parameter, points: float | None
) -> float | None:
    if points is not None and math.isnan(points):  # No range excludes it.
        raise click.BadParameter("it must be a number")
    return points


_OPTIONS: dict[str, dict[str, Any]] = {
    "roster": {
        "type": _FILE,
        "help": "A platform's gradebook or worksheet, or a list. grades.csv is this, filled in.",
    },
    "grade_column": {"metavar": "NAME", "help": "The roster's column that takes the grades."},
    "points": {
        "type": click.FloatRange(0, _MOST_POINTS, min_open=True),
        "metavar": "N",
        "callback": _read_points,
        "help": "The top grade, where the roster has none.  [default: 100]",
    },
    "groups": {
        "type": _FILE,
        "help": "A list of students' ids and groups, where the download names one member.",
    },
    "starter": {
        "type": click.Path(path_type=Path, exists=True),
        "multiple": True,
        "help": "Files that the course gave out, which never play in place of a student's own.",
    },
    "aliases": {"metavar": "FILE|random", "help": "The names that the report shows."},
    "gradescope": {
        "type": _FILE,
        "help": "Take the folder as one submission, and write Gradescope's results.json here.",
    },
}


def export_options(command: Callable[..., None]) -> Callable[..., None]:
    """Those that make sense for a server's event, each under its own name."""
    for name in ("aliases", "points", "grade_column", "roster"):
        command = click.option(f"--{name.replace('_', '-')}", **_OPTIONS[name])(command)
    return command


def grading_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command is given them all as `grading`."""

    @functools.wraps(command)
    def with_grading(**arguments: Any) -> None:
        from dropfour_client.tournament.grading.grader import GradingOptions

        grading = GradingOptions(**{name: arguments.pop(name) for name in _OPTIONS})
        if grading.grade_column and not grading.roster:
            raise click.UsageError("--grade-column names a column of the roster; add --roster")
        if grading.gradescope and (grading.roster or grading.groups):
            raise click.UsageError(
                "--gradescope grades one submission; leave the class's lists out"
            )
        if grading.gradescope and (len(arguments["entrants"]) > 1 or not arguments["gauntlet"]):
            raise click.UsageError(
                "--gradescope takes one submission, and its opponents as --gauntlet SPEC"
            )
        command(grading=grading, **arguments)

    for name, settings in reversed(_OPTIONS.items()):
        with_grading = click.option(f"--{name.replace('_', '-')}", **settings)(with_grading)
    return with_grading
