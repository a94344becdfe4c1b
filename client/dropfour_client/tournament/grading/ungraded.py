"""The students whose grades are not written, listed by what the teacher must decide."""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from dropfour_client.display.words import one_line


class Decision(Enum):
    """Why a cell is left as it is, and what settles it. The list has them in this order."""

    UNMATCHED = (
        "The submission matches nobody on the roster",
        "Export the roster again, rename the submission after its student, or remove it.",
    )
    NOT_RUN = (
        "No bot could be chosen or run",
        "Name the file with --main or mend the submission, and add --update; or grade it by hand.",
    )
    NO_PACKAGE = (
        "The bot needs a module or a program that this machine does not have",
        "If the course allows it, install it and add --update; or grade it by hand.",
    )
    UNFAIR_TERMS = (
        "The games may not show what the bot can do",
        "Do as its line says, or grade it by hand.",
    )
    LATE = (
        "The work is late, and the platform does not say by how much",
        "Give the student's days_late in --adjust.",
    )
    NO_ZONE = (
        "The days late depend on a time zone that is not known",
        "Do as its line says, with the deadline as the platform shows it; or give the student's "
        "days_late in --adjust.",
    )
    DRAFT = (
        "The work is a draft, and was never submitted",
        "To accept it, submit it in Moodle and export the worksheet again; or grade it by hand.",
    )
    EXTENSION = (
        "The student has an extension, and would get 0",
        "When it has ended, download again and add --update; or grade it by hand.",
    )
    PARTNER = (
        "No submission, but the student may have a part in another",
        "Say who is in each group with --groups, or settle the submissions that match nobody.",
    )
    OTHER_SECTION = (
        "No submission from anyone in the student's section",
        "Add that section's download and --update, or leave it to its own teacher.",
    )
    MISSING = (
        "No submission",
        "--missing zero gives 0. If one member handed in for a group, give --groups first.",
    )
    HAS_GRADE = ("The roster already holds another grade", "--overwrite replaces it.")
    EXCUSED = ("The student is excused", "No flag changes that.")


class Doubt(NamedTuple):
    """Why one grade is not written. `detail` is what the teacher needs to know of this case."""

    decision: Decision
    detail: str = ""


def listing(left: Sequence[tuple[str, Doubt]]) -> Iterator[str]:
    """The lines for the teacher. `left` has each doubt after the name of whom it is about."""
    for decision in Decision:
        if cases := [(who, doubt.detail) for who, doubt in left if doubt.decision is decision]:
            cause, cure = decision.value
            yield from ("", f"{cause} ({len(cases):,}).", cure)
            yield from (f"  {one_line(': '.join(filter(None, case)))}" for case in cases)
