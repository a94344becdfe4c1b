"""Finds the entries in which only the teacher can tell which file should play."""

from contextlib import suppress
from pathlib import PurePosixPath

from dropfour_bots.submissions.course import Course
from dropfour_bots.submissions.inspector import Contents
from dropfour_bots.submissions.items import Unusable
from dropfour_bots.submissions.repeats import first_name
from dropfour_bots.submissions.starters import Starter
from dropfour_bots.submissions.submission import Submission, choosing_by
from dropfour_client.tournament.intake.likeness import files_in_play, fingerprint


def doubt_about(one: Submission, contents: Contents, course: Course, shared: Starter) -> str:
    """What must be decided, if anything. `shared` are its files that may be starters."""
    if shared and _would_differ(one, contents, course, shared):
        return (
            f"one other student has the same {_plays(contents)}; give it to --starter if it is "
            "the course's, or name it with --main if it is theirs"
        )
    return _unused_repeat(contents) if one.whole else ""


def _plays(contents: Contents) -> str:
    return contents.spec.adapted or PurePosixPath(contents.spec.target).name


def _would_differ(one: Submission, contents: Contents, course: Course, shared: Starter) -> bool:
    """Whether other code would play if the `shared` files were starters."""
    with suppress(Unusable):
        other = course.lay_into(choosing_by(one, one.main, one.starter | shared))
        return fingerprint(files_in_play(other)) != fingerprint(files_in_play(contents))
    return True


def _unused_repeat(contents: Contents) -> str:
    """Beside bot.py, bot-1.py may be an earlier draft or a later upload."""
    files, plays = contents.files, _plays(contents)
    for path, file in files.items():
        first = files.get(first_name(path))
        is_repeat = file.name != plays and first and first.name == plays == first_name(file.name)
        if is_repeat and first and first.read() != file.read():
            return f"{file.name} may be later than {plays}; remove one of them"
    return ""
