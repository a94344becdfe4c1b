"""How many days late a student's work is, by the platform's word or the teacher's."""

import math
import re
from datetime import UTC, datetime, timedelta, timezone
from typing import NamedTuple

from dropfour_client.tournament.grading.adjustments import Adjustment
from dropfour_client.tournament.grading.owners import Author
from dropfour_client.tournament.grading.ungraded import Decision, Doubt
from dropfour_client.tournament.intake.platforms.download import LATE

_DAY = timedelta(days=1)
_FARTHEST_ZONES = (timezone(timedelta(hours=-12)), timezone(timedelta(hours=14)))
# Moodle gives the two largest units, as in "2 days 3 hours late" or "5 mins 1 sec late".
_MOODLE_LATE = re.compile(r"(?:^| - )(?=\d)(?:(\d+) days? )?(?:\d+ (?:hour|min|sec)s? )*late\b")


class Lateness(NamedTuple):
    """The days begun, less any extension. With a `doubt`, they are the fewest that it may be."""

    days: int = 0
    doubt: Doubt | None = None


def lateness(author: Author, adjustment: Adjustment, due: datetime | None) -> Lateness:
    def begun(days: float) -> int:
        return max(0, math.ceil(round(days - adjustment.extra_days, 6)))

    work, student = author.work, author.student
    if work is None:
        return Lateness()
    if adjustment.days_late is not None:
        return Lateness(begun(adjustment.days_late))
    # Moodle counts from the end of an extension that it has granted, which `due` does not know.
    time = work.time or (student.handed_in if student and not student.has_extension else None)
    stated = _MOODLE_LATE.search(student.status) if student else None
    by_moodle = begun(int(stated[1] or 0) + 1) if stated else 0
    if time and due:
        readings = {begun(late / _DAY) for late in _readings(time, due)}
        if len(readings) == 1:
            return Lateness(readings.pop())
        if stated and by_moodle in readings:
            return Lateness(by_moodle)
        cure = "leave --due's offset out" if due.tzinfo else "give --due its offset"
        return Lateness(min(readings), Doubt(Decision.NO_ZONE, f"{time.isoformat(' ')}; {cure}"))
    if stated:
        return Lateness(by_moodle)
    if LATE in work.notes or (student and student.is_late):
        return Lateness(doubt=Doubt(Decision.LATE))
    return Lateness()


def _readings(time: datetime, due: datetime) -> list[timedelta]:
    """How long after the deadline it may be. All of the deadline's minute is on time.

    Two times with no zone are on one clock. A platform that names no zone uses the course's or UTC.
    """
    time, due = (one.replace(second=0, microsecond=0) for one in (time, due))
    if due.tzinfo and not time.tzinfo:
        return [time.replace(tzinfo=zone) - due for zone in (due.tzinfo, UTC)]
    if time.tzinfo and not due.tzinfo:
        return [time - due.replace(tzinfo=zone) for zone in _FARTHEST_ZONES]
    return [time - due]
