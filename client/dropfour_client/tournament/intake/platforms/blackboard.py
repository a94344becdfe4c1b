"""Reads Blackboard's download: `ASSIGNMENT_USERNAME_attempt_TIME_ORIGINAL`, with receipts."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import PurePath

from dropfour_bots.submissions.items import File, Folder, Item, Unusable, shared_start
from dropfour_bots.submissions.submission import Person
from dropfour_client.tournament.intake.platforms.attempts import counting_attempt
from dropfour_client.tournament.intake.platforms.download import (
    Download,
    HandIn,
    gathered,
    read_time,
)
from dropfour_protocol.files import decode_text

_NAME = re.compile(
    r"(?P<owner>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<original>.+)|\.txt)", re.DOTALL
)
# A receipt's labels may be translated, so only its shape is relied on.
_VALUE = re.compile(r"^[^:：\n]*[:：](.*)", re.MULTILINE)
_STUDENT = re.compile(r"(?P<name>.*)\((?P<login>[^()]+)\)")
_LONGEST_RECEIPT = 1 << 20


@dataclass
class _Attempt:
    """`receipt` has what follows each label, and `files` are by the end of their names."""

    receipt: list[str] = field(default_factory=list)
    files: dict[str, Item] = field(default_factory=dict)

    def student(self, owner: str) -> tuple[str, str]:
        """The name and the username, if the receipt has them."""
        match = _STUDENT.fullmatch(self.receipt[0]) if self.receipt else None
        if match and owner.endswith(f"_{match['login']}"):
            return match["name"].strip(), match["login"]
        return "", ""

    def under_own_names(self) -> list[Item]:
        """Blackboard mangles unusual names, and lists each original above what it became."""
        originals = {
            stored: original
            for original, stored in pairwise(self.receipt)
            if PurePath(original).suffix == PurePath(stored).suffix and not _NAME.match(original)
        }
        return [
            replace(item, name=re.split(r"[/\\]", originals.get(item.name, ""))[-1] or name)
            for name, item in self.files.items()
        ]


def read(folder: Folder) -> Download | None:
    owners: dict[str, dict[str, _Attempt]] = defaultdict(lambda: defaultdict(_Attempt))
    strays = []
    for item in folder.items:
        if not (match := _NAME.fullmatch(item.name)):
            strays.append(item)
            continue
        attempt = owners[match["owner"]][match["time"]]
        if match["original"]:
            attempt.files[match["original"]] = item
        elif isinstance(item, File):
            with suppress(Unusable):
                text = decode_text(item.read(_LONGEST_RECEIPT))
                attempt.receipt = [value.strip() for value in _VALUE.findall(text)]
    if not owners:
        return None
    assignment = _assignment(owners)
    hand_ins = [_hand_in(owner, assignment, attempts) for owner, attempts in owners.items()]
    return Download("Blackboard", hand_ins, strays)


def _assignment(owners: dict[str, dict[str, _Attempt]]) -> str:
    """What comes before each username. Either may hold underscores."""
    starts = Counter(
        owner.removesuffix(login)
        for owner, attempts in owners.items()
        for attempt in attempts.values()
        if (login := attempt.student(owner)[1])
    )
    return starts.most_common(1)[0][0] if starts else shared_start(owners, "_")


def _hand_in(owner: str, assignment: str, attempts: dict[str, _Attempt]) -> HandIn:
    times = sorted(attempts)
    place, notes = counting_attempt([attempts[time].under_own_names() for time in times])
    time, latest = times[place], attempts[times[place]]
    name, login = max(attempt.student(owner) for attempt in attempts.values())
    login = login or owner.removeprefix(assignment)
    return HandIn(
        name=name or login,
        key=login,
        source=f"{owner}_attempt_{time}",
        people=(Person(name or login, {"login": login}),),
        files=gathered(latest.under_own_names()),
        notes=notes,
        problem="" if latest.files else "the latest attempt has no file",
        time=read_time("{}-{}-{} {}:{}:{}".format(*time.split("-"))),
    )
