"""Reads Moodle's download: folders or files whose names start `NAME_ID_assignsubmission_`."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import partial

from dropfour_bots.submissions.items import Folder, Item
from dropfour_bots.submissions.submission import Person
from dropfour_client.tournament.intake.platforms.download import Download, HandIn, gathered

# Students who are in no group hand in together, with no number.
_NAME = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z]+)_?(?P<original>.*)",
    re.DOTALL,
)
_Part = tuple[Item, re.Match[str]]


def read(folder: Folder) -> Download | None:
    owners: dict[tuple[str, str], list[_Part]] = defaultdict(list)
    strays = []
    for item in folder.items:
        if match := _NAME.fullmatch(item.name):
            owners[match["name"], match["id"] or ""].append((item, match))
        else:
            strays.append(item)
    # Blind marking calls everyone "Participant", in the teacher's language.
    names = {name for name, _ in owners}
    is_blind = names == {"Participant"} or (len(names) == 1 < len(owners) and " " not in min(names))
    hand_ins = [_hand_in(*owner, parts, is_blind) for owner, parts in owners.items()]
    return Download("Moodle", hand_ins, strays) if hand_ins else None


def _hand_in(name: str, number: str, parts: list[_Part], is_blind: bool) -> HandIn:
    files = [(item, match) for item, match in parts if match["plugin"] == "file"]
    return HandIn(
        name=f"{name} {number}" if is_blind else name,
        key=number,
        source=f"{name}_{number}".rstrip("_"),
        people=(Person("" if is_blind else name, {"moodle": number} if number else {}),),
        files=replace(gathered([]), lister=partial(_under_own_names, files)),
        problem="" if files else "only online text was handed in, and no file",
    )


def _under_own_names(parts: list[_Part]) -> list[Item]:
    items: list[Item] = []
    for item, match in parts:
        if isinstance(item, Folder) and not match["original"]:
            items += item.items
        else:
            is_zipped_folder = match["original"] == ".zip"
            items.append(item if is_zipped_folder else replace(item, name=match["original"]))
    return items
