"""Reads Microsoft Teams' download: `Submitted files/NAME/ASSIGNMENT/Version N/`."""

import re
from dataclasses import replace

from dropfour_bots.submissions.items import Folder, Item, Unusable
from dropfour_bots.submissions.submission import Person
from dropfour_client.tournament.intake.platforms.attempts import counting_attempt, has_work
from dropfour_client.tournament.intake.platforms.download import Download, HandIn, gathered
from dropfour_protocol.errors import listed

_SUBMITTED = "Submitted files"
_VERSION = re.compile(r"Version (\d{1,9})")

_Versions = list[Folder]  # The oldest comes first.


def read(folder: Folder) -> Download | None:
    # `Working files` has drafts that nobody handed in.
    if folder.by_name.keys() == {_SUBMITTED, "Working files"}:
        inner = folder.by_name[_SUBMITTED]
        download = read(inner) if isinstance(inner, Folder) else None
        return replace(download, strays=[]) if download else None
    students = {item.name: own for item in folder.items if (own := _assignments(item))}
    strays = [item for item in folder.items if item.name not in students]
    if len(students) <= len(strays):
        return None
    title = _only_assignment(list(students.values()))
    hand_ins = [_hand_in(name, title, own[title]) for name, own in students.items() if title in own]
    return Download("Teams", hand_ins, strays)


def _assignments(student: Item) -> dict[str, _Versions]:
    return {
        assignment.name: sorted(versions, key=lambda version: int(version.name.split()[1]))
        for assignment in _folders(student)
        if (versions := [one for one in _folders(assignment) if _VERSION.fullmatch(one.name)])
        and len(versions) == len(assignment.items)
    }


def _folders(item: Item) -> list[Folder]:
    inside = item.readable() if isinstance(item, Folder) else []
    return [one for one in inside if isinstance(one, Folder)]


def _only_assignment(students: list[dict[str, _Versions]]) -> str:
    """The folder holds all of a class's assignments, and only those with code could be ours."""
    every = [(title, versions) for own in students for title, versions in own.items()]
    titles = sorted({title for title, versions in every if has_work(versions)})
    if len(titles) > 1:
        raise Unusable(
            f"this Teams download has several assignments ({listed(titles)}); "
            "grade a copy that has only one"
        )
    return titles[0] if titles else every[0][0]


def _hand_in(name: str, title: str, versions: _Versions) -> HandIn:
    place, notes = counting_attempt([version.readable() for version in versions])
    return HandIn(
        name=name,
        key=name,
        source=f"{name}/{title}/{versions[place].name}",
        people=(Person(name),),
        files=gathered(versions[place].readable()),
        notes=notes,
    )
