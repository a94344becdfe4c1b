"""The course file's rubric, as far as one run can know it."""

from collections.abc import Sequence

import click
from click.core import ParameterSource
from msgspec.structs import replace

from dropfour_client.cli.options.course_file import given_course_file
from dropfour_client.cli.options.openings import given_openings
from dropfour_client.games.openings import Openings
from dropfour_client.tournament.grading.exams import read_positions
from dropfour_client.tournament.model import Part
from dropfour_protocol import Rules

NEEDS_THE_CLASS = "it needs the rest of the class"


def given_parts(rules: Rules, *, has_class: bool, has_files: bool) -> tuple[Part, ...]:
    """The rubric's parts, if there is a course file.

    Unless the run `has_files`, as the staff do, a part whose file is missing is left out.
    """
    if (course := given_course_file()) is None:
        return ()
    if has_files:
        course.require_files()
    source = click.get_current_context().get_parameter_source("games")
    parts = []
    for number, part in enumerate(course.parts):
        if path := course.lacks(part):
            part = replace(part, left_out=f"you do not have {path}")
        elif part.round_robin and not has_class:
            part = replace(part, left_out=NEEDS_THE_CLASS)
        elif part.positions:
            with course.blaming("positions", number):
                read_positions(part.positions, rules)
        parts.append(replace(part, games=0) if source is ParameterSource.COMMANDLINE else part)
    return tuple(parts)


def without_games(parts: Sequence[Part], why: str) -> tuple[Part, ...]:
    return tuple(replace(p, left_out=p.left_out or why) if p.opponent else p for p in parts)


def course_openings(text: str | None, rules: Rules, *, like_kaggle: bool) -> Openings | None:
    """As `given_openings`, but a mistake in the course file is given its line."""
    course = given_course_file()
    if course is None or text is None or text != course.options.get("openings"):
        return given_openings(text, rules, like_kaggle=like_kaggle)
    with course.blaming("openings"):
        return given_openings(text, rules, like_kaggle=like_kaggle)
