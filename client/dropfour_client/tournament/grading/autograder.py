"""What Gradescope tells its autograder: whose the submission is, when it came and was due."""

from dataclasses import replace
from datetime import datetime

import msgspec
from msgspec import Struct, field

from dropfour_client.tournament.grading.options import GradingOptions
from dropfour_client.tournament.grading.owners import Author
from dropfour_client.tournament.model import TournamentError

_METADATA = "submission_metadata.json"


class _Assignment(Struct):
    due_date: datetime | None = None


class _User(Struct):
    """A student. Their `assignment` has their own deadline, which an extension moves."""

    name: str | None = None
    email: str | None = None
    sid: str | int | None = None
    assignment: _Assignment | None = None


class _Metadata(Struct):
    created_at: datetime
    assignment: _Assignment = field(default_factory=_Assignment)
    users: list[_User] = field(default_factory=list)


def with_metadata(author: Author, options: GradingOptions) -> tuple[Author, GradingOptions]:
    """The author with their ids and their work's time, and the options with their own deadline.

    The file lies beside the folder of results, where no student can put one.
    """
    assert options.gradescope
    assert author.work
    path = options.gradescope.resolve().parent.parent / _METADATA
    if not (path.is_file() and (options.adjust or options.late_percent_per_day)):
        return author, options
    try:
        metadata = msgspec.json.decode(path.read_bytes(), type=_Metadata)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise TournamentError(f"{path} is not as Gradescope writes it: {error}") from None
    usual, users = metadata.assignment.due_date, metadata.users
    due = options.due or usual
    if due and usual and not due.tzinfo:
        raise TournamentError("on Gradescope, give --due its offset, or leave it out")
    own = [user.assignment.due_date for user in users if user.assignment]
    extensions = [date for date in own if date and usual and date > usual]
    ids = tuple(str(one) for user in users for one in (user.name, user.email, user.sid) if one)
    author = replace(author, ids=ids, work=replace(author.work, time=metadata.created_at))
    return author, replace(options, due=due and max([due, *extensions]))
