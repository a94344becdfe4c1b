"""Reads Autolab's download: one flat folder of `EMAIL_VERSION_handin.EXT`."""

import re
from collections import defaultdict
from dataclasses import replace

from dropfour_bots.submissions.items import Folder, Item
from dropfour_bots.submissions.submission import Person
from dropfour_client.tournament.intake.platforms.attempts import counting_attempt
from dropfour_client.tournament.intake.platforms.download import Download, HandIn, gathered

_NAME = re.compile(r"(?P<email>[^@\s]+@[^@\s_]+)_(?P<version>\d{1,9})_(?P<original>.+)")


def read(folder: Folder) -> Download | None:
    owners: dict[str, dict[int, list[Item]]] = defaultdict(lambda: defaultdict(list))
    strays = []
    for item in folder.items:
        if match := _NAME.fullmatch(item.name):
            original = replace(item, name=match["original"])
            owners[match["email"]][int(match["version"])].append(original)
        else:
            strays.append(item)
    hand_ins = [_hand_in(email, versions) for email, versions in owners.items()]
    return Download("Autolab", hand_ins, strays) if hand_ins else None


def _hand_in(email: str, versions: dict[int, list[Item]]) -> HandIn:
    numbers = sorted(versions)
    place, notes = counting_attempt([versions[number] for number in numbers])
    return HandIn(
        name=email,
        key=email,
        source=f"{email}_{numbers[place]}",
        people=(Person(email, {"email": email}),),
        files=gathered(versions[numbers[place]]),
        notes=notes,
    )
