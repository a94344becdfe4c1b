"""The options of `dropfour tournament` that make grades of its results."""

import functools
import math
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

import click

from dropfour_client.cli.options.course_file import given_course_file
from dropfour_client.tournament.grading.options import GradingOptions

_FILE = click.Path(path_type=Path, dir_okay=False)
_MOST_POINTS = 1_000_000


class _Deadline(click.ParamType[datetime]):
    """A day with no time lasts until its last minute. A course file gives it ready made."""

    name = "TIME"

    def convert(
        self, value: object, param: click.Parameter | None, ctx: click.Context | None
    ) -> datetime:
        text = str(value).strip()
        with suppress(ValueError):
            return datetime.combine(date.fromisoformat(text), time(23, 59))
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            self.fail(f"{text!r} is not a time such as 2027-03-05T23:59-05:00", param, ctx)


def _read_points(
    context: click.Context, parameter: click.Parameter, points: float | None
) -> float | None:
    if points is not None and math.isnan(points):  # No range excludes it.
        raise click.BadParameter("it must be a number")
    return points


_OPTIONS: dict[str, dict[str, Any]] = {
    "roster": {
        "type": _FILE,
        "help": "A platform's gradebook or worksheet, or a list of students, for grades.csv.",
    },
    "grade_column": {"metavar": "NAME", "help": "The roster's column that takes the grades."},
    "missing": {
        "type": click.Choice(["leave", "zero"], case_sensitive=False),
        "default": "leave",
        "show_default": True,
        "help": "What a student of the roster who has no submission gets.",
    },
    "overwrite": {"is_flag": True, "help": "Replace grades that the roster already holds."},
    "points": {
        "type": click.FloatRange(0, _MOST_POINTS, min_open=True),
        "metavar": "N",
        "callback": _read_points,
        "help": "The top grade, where the roster has none.  [default: 100]",
    },
    "due": {
        "type": _Deadline(),
        "help": "The deadline, such as 2027-03-05T23:59-05:00, for the platform's times.",
    },
    "late_percent_per_day": {
        "type": click.FloatRange(0, 100),
        "metavar": "N",
        "callback": _read_points,
        "help": "What each day begun costs, of the maximum.  [default: 0]",
    },
    "adjust": {
        "type": _FILE,
        "help": "A table of student, with any of extra_days, days_late, grade and comment.",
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
    "aliases": {
        "metavar": "FILE|random|off",
        "help": "The names that the report shows.  [default: random if graded, or else off]",
    },
    "gradescope": {
        "type": _FILE,
        "help": "Take the folder as one submission, and write Gradescope's results.json here.",
    },
}


def export_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that suit a server's event. The command is given them as `grading`."""
    names = "roster", "grade_column", "missing", "overwrite", "points", "aliases"
    return _with_options(command, names)


def grading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add every grading option. The command is given them as `grading`."""
    return _with_options(command, tuple(_OPTIONS))


def _with_options(command: Callable[..., None], names: tuple[str, ...]) -> Callable[..., None]:
    @functools.wraps(command)
    def with_grading(**arguments: Any) -> None:
        grading = GradingOptions(**{name: arguments.pop(name) for name in names})
        for_roster = {
            "--grade-column": grading.grade_column,
            "--missing": grading.missing == "zero",
            "--overwrite": grading.overwrite,
        }
        for flag, is_given in for_roster.items():
            if is_given and not grading.roster:
                raise click.UsageError(f"{flag} is about the roster's cells; add --roster")
        if grading.gradescope and (grading.roster or grading.groups):
            raise click.UsageError(
                "--gradescope grades one submission; leave the class's lists out"
            )
        course = given_course_file()
        has_opponents = arguments.get("gauntlet") or (course and course.parts)
        if grading.gradescope and (len(arguments["entrants"]) > 1 or not has_opponents):
            raise click.UsageError(
                "--gradescope takes one submission, and its opponents as --gauntlet or --course"
            )
        command(grading=grading, **arguments)

    for name in reversed(names):
        with_grading = click.option(f"--{name.replace('_', '-')}", **_OPTIONS[name])(with_grading)
    return with_grading
