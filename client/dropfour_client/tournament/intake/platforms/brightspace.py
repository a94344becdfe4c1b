"""Reads Brightspace's download: `USERID-FOLDERID - NAME - TIME`, for each attempt.

That is the name of a folder, or else the start of each file's name.
"""

import re
from collections import defaultdict
from dataclasses import replace

from dropfour_bots.submissions.items import Folder, Item
from dropfour_bots.submissions.submission import Person
from dropfour_client.tournament.intake.platforms.attempts import counting_attempt
from dropfour_client.tournament.intake.platforms.download import (
    Download,
    HandIn,
    gathered,
    read_time,
)

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = re.compile(
    r"(?P<attempt>(?P<user>\d+)-\d+ - (?P<name>.+?) ?- "
    rf"(?P<day_first>\d\d? )?(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
    r"(?(day_first)| (?P<day>\d\d?)),? (?P<year>\d{4}) "
    r"(?P<hour>\d\d?)[_:]?(?P<minute>\d\d)(?:\s(?P<half>[AP])M)?)(?: - (?P<original>.+))?",
    re.IGNORECASE | re.DOTALL,
)
_Part = tuple[Item, re.Match[str]]


def read(folder: Folder) -> Download | None:
    owners: dict[str, dict[tuple[int, ...], list[_Part]]] = defaultdict(lambda: defaultdict(list))
    strays = []
    for item in folder.items:
        if match := _NAME.fullmatch(item.name):
            owners[match["user"]][_time(match)].append((item, match))
        else:
            strays.append(item)
    hand_ins = [_hand_in([own[time] for time in sorted(own)]) for own in owners.values()]
    return Download("Brightspace", hand_ins, strays) if hand_ins else None


def _time(match: re.Match[str]) -> tuple[int, ...]:
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"].upper() == "P")
    month, day = _MONTHS.index(match["month"].lower()) + 1, int(match["day"] or match["day_first"])
    return int(match["year"]), month, day, hour, int(match["minute"])


def _hand_in(attempts: list[list[_Part]]) -> HandIn:
    files = [[one for part in parts for one in _under_own_names(*part)] for parts in attempts]
    place, notes = counting_attempt(files)
    _, match = attempts[place][0]
    return HandIn(
        name=match["name"],
        key=match["user"],
        source=match["attempt"],
        # The ids in a download are not those in the gradebook.
        people=(Person(match["name"]),),
        files=gathered(files[place]),
        notes=notes,
        time=read_time("{}-{:02}-{:02} {:02}:{:02}".format(*_time(match))),
    )


def _under_own_names(item: Item, match: re.Match[str]) -> list[Item]:
    if match["original"]:
        return [replace(item, name=match["original"])]
    return item.readable() if isinstance(item, Folder) else [item]
