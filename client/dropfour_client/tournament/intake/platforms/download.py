"""A download and its hand-ins, in the one form that every platform's reader returns."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from dropfour_bots.submissions.items import Folder, Item
from dropfour_bots.submissions.submission import Person

LATE = "handed in late"


@dataclass(frozen=True)
class HandIn:
    """One student's or group's work. `key` tells it from a namesake's.

    `files` have the names that their author gave them. A `problem` says why there are none.
    `time` is when the platform took the attempt that counts, with a zone if the platform gives one.
    """

    name: str
    key: str
    source: str
    people: tuple[Person, ...]
    files: Folder
    notes: tuple[str, ...] = ()
    problem: str = ""
    time: datetime | None = None


@dataclass(frozen=True)
class Download:
    """`strays` are in the folder, and are not named as the platform names things.

    `left_out` has a sentence for each thing that the platform holds and no student handed in.
    """

    platform: str
    hand_ins: list[HandIn]
    strays: list[Item]
    left_out: tuple[str, ...] = ()


def read_time(text: str) -> datetime | None:
    """A time in ISO 8601, as Ruby also writes it, with a space before its zone."""
    try:
        return datetime.fromisoformat(re.sub(r" (?=Z|[+-]\d)", "", text))
    except ValueError:
        return None


def gathered(items: Iterable[Item]) -> Folder:
    """These items together. A folder among them is listed only when its entry is opened."""
    return Folder("entry", list(items).copy)
