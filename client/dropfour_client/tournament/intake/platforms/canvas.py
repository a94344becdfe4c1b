"""Reads Canvas's download: one flat folder of `NAME[_LATE]_USERID_FILEID_ORIGINAL`."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from statistics import median

from dropfour_bots.submissions.archives import is_archive
from dropfour_bots.submissions.items import File, Folder, Item, Unusable
from dropfour_bots.submissions.kinds import defines_bot
from dropfour_bots.submissions.repeats import first_name
from dropfour_bots.submissions.source import is_python, text_of
from dropfour_bots.submissions.submission import Person
from dropfour_client.tournament.intake.platforms.download import LATE, Download, HandIn, gathered

_TEST_STUDENT = "studenttest"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<user>[A-Za-z0-9]+)_(?P<rest>.+)", re.DOTALL)
_NUMBER = re.compile(r"(?P<late>(?:^|_)(?i:LATE))?_(?P<user>\d{1,20})(?=_(?P<rest>.+))", re.DOTALL)
_REST = re.compile(r"(?P<file>\d{1,20})_(?P<original>.+)|(?P<entry>text|link)\.html", re.DOTALL)
_ENTRIES = {"text": "a text entry", "link": "a link"}
# Files are numbered as they are uploaded, so those of one assignment are of a size.
_FILE_ID_SPREAD = 3


@dataclass(frozen=True)
class _Upload:
    """One way to read a name. A text or link `entry` has no `number`."""

    item: Item
    name: str
    user: str
    is_late: bool
    number: int
    original: str
    entry: str


def read(folder: Folder) -> Download | None:
    readings = [found for item in folder.items if (found := list(_readings(item)))]
    numbers = [found[0].number for found in readings if len(found) == 1 and found[0].number]
    uploads = [_likeliest(found, median(numbers) if numbers else 0) for found in readings]
    if not _are_from_canvas(uploads):
        return None
    by_user = defaultdict(list)
    for upload in sorted(uploads, key=lambda upload: upload.number):
        by_user[upload.user].append(upload)
    hand_ins = [_hand_in(own) for own in by_user.values()]
    taken = {upload.item.name for upload in uploads}
    return Download(
        "Canvas",
        [one for one in hand_ins if one.name != _TEST_STUDENT],
        [item for item in folder.items if item.name not in taken],
        tuple(f"{one.source} is the test student" for one in hand_ins if one.name == _TEST_STUDENT),
    )


def _readings(item: Item) -> Iterator[_Upload]:
    """There are several where the student's name ends in a number, or the file's starts so."""
    anonymous = _ANONYMOUS.fullmatch(item.name)
    for match in [anonymous] if anonymous else _NUMBER.finditer(item.name):
        if rest := _REST.fullmatch(match["rest"]):
            name = unicodedata.normalize("NFC", item.name[: match.start()])
            number, original, entry = (rest[part] or "" for part in ("file", "original", "entry"))
            yield _Upload(
                item, name, match["user"], bool(match["late"]), int(number or 0), original, entry
            )


def _likeliest(readings: list[_Upload], usual: float) -> _Upload:
    """The first that fits, so that what a student calls a file cannot make it another's."""

    def fits(upload: _Upload) -> bool:
        if upload.entry or upload.is_late:
            return True
        if usual:
            return usual / _FILE_ID_SPREAD <= upload.number <= usual * _FILE_ID_SPREAD
        return len(upload.user) > 2

    return next(filter(fits, readings), readings[0])


def _are_from_canvas(uploads: list[_Upload]) -> bool:
    """Names such as ann_2030_01_bot.py repeat their numbers, and logs hold no bots."""
    numbers = [upload.number for upload in uploads if not upload.entry]
    originals = [replace(upload.item, name=upload.original) for upload in uploads]
    names, users = {upload.name for upload in uploads}, {upload.user for upload in uploads}
    if len(names) == 1 and names != {""}:
        # In hw_4_1001_ann.py and hw_4_1002_bob.py, the start is not a student's name.
        pairs = zip(uploads, originals, strict=True)
        bots = {(one.user, first_name(item.name)) for one, item in pairs if defines_bot(item)}
        if len(bots) > len(users):
            return False
    return (
        2 * len(set(numbers)) > len(numbers)
        and 2 * len(users) > len(names)
        and any(
            isinstance(item, Folder) or is_python(item) or is_archive(item) or not item.suffix
            for item in originals
        )
    )


def _hand_in(uploads: list[_Upload]) -> HandIn:
    last = uploads[-1]
    if other := next((upload for upload in uploads if upload.name != last.name), None):
        raise Unusable(
            f"{other.item.name} and {last.item.name} have the same Canvas id and different "
            "students' names; rename or remove one"
        )
    files = [upload for upload in uploads if not upload.entry]
    return HandIn(
        name=last.name or f"anon_{last.user}",
        key=last.user,
        source=f"{last.name or 'anon'}_{last.user}",
        people=(Person(last.name, {"canvas": last.user}),),
        files=replace(gathered([]), lister=partial(_under_own_names, files)),
        notes=(LATE,) if last.is_late else (),
        problem="" if files else f"only {_ENTRIES[last.entry]} was handed in, and no file",
    )


def _under_own_names(uploads: list[_Upload]) -> list[Item]:
    """Canvas adds a number or a UUID to a name that was used before. The latest upload wins."""
    items = [replace(upload.item, name=upload.original) for upload in uploads]
    code = "\n".join(text_of(item) for item in items if isinstance(item, File) and _is_code(item))
    plain = [first_name(item.name) for item in items]
    counts = Counter(plain)
    named: dict[str, Item] = {}
    for item, name in zip(items, plain, strict=True):
        # The number is the student's own in "book-8.txt", or in a series of data files.
        is_series = counts[name] > 1 and name not in code and not is_archive(item)
        if not _is_code(item) and (item.name in code or is_series):
            name = item.name
        named[name] = replace(item, name=name)
    return list(named.values())


def _is_code(item: Item) -> bool:
    return is_python(item) or (isinstance(item, File) and item.suffix in ("", ".js", ".sh"))
