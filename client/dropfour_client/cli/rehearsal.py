"""`dropfour check --course`: a student's own run of the course's grading, with one entry."""

import math
import os
import textwrap
from collections.abc import Iterator
from pathlib import Path

from dropfour_bots.isolation.confinement import is_enforced
from dropfour_bots.isolation.limits import Confine, ConfineOptions, Limits
from dropfour_client.cli.options.course import given_course
from dropfour_client.cli.options.course_file import (
    course_secrets,
    course_value,
    given_course_file,
    is_file,
)
from dropfour_client.cli.options.rubric import course_openings, given_parts, without_games
from dropfour_client.local.interrupts import INTERRUPTS
from dropfour_client.tournament.grading.account import figure
from dropfour_client.tournament.grading.grade_column import DEFAULT_POINTS
from dropfour_client.tournament.grading.options import GradingOptions
from dropfour_client.tournament.grading.rubric import beyond_perfect
from dropfour_client.tournament.model import Part
from dropfour_client.tournament.run import TournamentRun
from dropfour_client.tournament.standings import TournamentResults
from dropfour_client.tournament.terms import Terms
from dropfour_protocol import Rules
from dropfour_protocol.temporary import private_folder

_WIDTH = 100
_NO_PARTS = "The course file has no parts and no gauntlet, so your grade rests on the whole class."


def rehearse(
    entrant: str,
    clock: tuple[int, int],
    rules: Rules,
    limits: Limits,
    *,
    is_clock_given: bool,
    like_kaggle: bool,
) -> Iterator[str]:
    """Play what the course file asks for, and yield the lines that give the grade."""
    course = given_course_file()
    assert course
    parts = given_parts(rules, has_class=False, has_files=False)
    gauntlet = () if parts else course_value("gauntlet") or ()
    if lacking := [path for spec in gauntlet if (path := course.lacks(Part("", 0, spec)))]:
        yield f"No grade can be shown, since you do not have {lacking[0]}."
        return
    if not (parts or gauntlet):
        yield _NO_PARTS
        return
    openings = course_value("openings")
    if parts and is_file("openings", openings) and not os.path.exists(openings):  # noqa: PTH110
        parts, openings = without_games(parts, f"you do not have {openings}"), None
    terms = Terms(
        games=course_value("games"),
        move_ms=clock[0],
        bank_ms=clock[1],
        is_clock_given=is_clock_given,
        rules=rules,
        openings=course_openings(openings, rules, like_kaggle=like_kaggle),
        seed=course_value("seed"),
        parts=parts,
    )
    confine: Confine = "require" if is_enforced(limits) else "off"
    points = course_value("points") or DEFAULT_POINTS
    starter = tuple(filter(Path.exists, map(Path, course.options.get("starter", ()))))
    with private_folder() as folder, INTERRUPTS.by_any_signal():
        results = TournamentRun(
            entrants=(entrant,),
            gauntlet=gauntlet,
            main=course_value("main"),
            course=given_course(),
            terms=terms,
            limits=limits,
            confining=ConfineOptions(confine, allow_solver=limits.allow_solver),
            out=folder,
            grading=GradingOptions(points=points, starter=starter),
            secrets=tuple(course_secrets()),
            is_rehearsal=True,
        ).run()
    yield from _describe(results, points)
    yield from beyond_perfect(results)


def _describe(results: TournamentResults, points: float) -> Iterator[str]:
    (name,) = (entry.name for entry in results.plan.entries if not entry.in_gauntlet)
    unknown = 0.0
    for part, mark in zip(results.plan.parts, results.marks.get(name, ()), strict=True):
        worth = points * mark.weight
        unknown += worth * bool(part.left_out)
        earned = "?" if part.left_out else figure(worth * mark.earned)
        yield f"{earned:>6} of {figure(worth):<5} {mark.name}"
        yield textwrap.fill(mark.how, _WIDTH, initial_indent=" " * 16, subsequent_indent=" " * 16)
    (row,) = (row for row in results.rows if row.name == name)
    yield from filter(None, [row.note and f"Note: {row.note}", results.doubts.get(name)])
    grade = points * results.scores[name]
    if math.isclose(unknown, 0):
        yield f"Grade: {figure(grade)} of {figure(points)}, before any lateness"
    else:
        yield (
            f"Grade: from {figure(grade)} to {figure(grade + unknown)} of {figure(points)}, "
            "by the parts that are not counted here, and before any lateness"
        )
