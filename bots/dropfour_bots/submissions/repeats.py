"""Files that were handed in again, and so gained a number or a UUID, as `bot-1.py` has."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from dropfour_bots.submissions.dependencies import mentions
from dropfour_bots.submissions.items import File

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_REPEAT = re.compile(rf"(?<=[^/])-(?:([1-9]\d?)|{_UUID})(?=(?:\.\w+)*$)", re.IGNORECASE)
_VERSION = re.compile(r"(?<![^/])(?:version|attempt|v)[ _-]?(\d{1,9})(?=/)", re.IGNORECASE)


def first_name(path: str) -> str:
    """What the file was called the first time, such as `bot.py` for `bot-1.py`."""
    return _REPEAT.sub("", path, count=1)


def latest(paths: Iterable[str]) -> list[str]:
    """These files, less those that a later repeat, or a folder such as `Version 2`, replaces."""
    paths = list(paths)
    versions, repeats = defaultdict(list), defaultdict(list)
    for path in paths:
        around, number = _version(path)
        versions[around].append(number)
        repeats[first_name(path)].append(_turn(path))
    return [
        path
        for path in paths
        if _version(path)[1] == max(versions[_version(path)[0]])
        and _turn(path) == max(repeats[first_name(path)])
    ]


def with_first_names(files: Mapping[str, File], start: str) -> dict[str, File]:
    """The files, and a copy under its first name of each repeat that `start` uses by that name."""
    named = dict(files)
    lost = {first_name(path): path for path in latest(files) if first_name(path) not in files}
    if not lost:
        return named
    unused = defaultdict(list)
    for path in {*files, *lost} - {start, first_name(start)}:
        unused[PurePosixPath(path).name].append(path)
    waiting = [start]
    for user in waiting:
        for name in mentions(named[user]).file_names:
            for path in unused.pop(name, []):
                if path in lost:
                    named[path] = replace(files[lost[path]], name=name)
                waiting.append(path)
    return named


def _version(path: str) -> tuple[str | None, int]:
    """The folder that holds its numbered folder, and that number."""
    match = _VERSION.search(path)
    return (path[: match.start()], int(match[1])) if match else (None, 0)


def _turn(path: str) -> tuple[bool, float]:
    """Canvas counts to 7, and then gives UUIDs.

    A file with no number comes last of all: beside bot.py, bot-1.py is the student's own draft.
    """
    match = _REPEAT.search(path)
    return not match, int(match[1]) if match and match[1] else math.inf
