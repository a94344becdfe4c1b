"""The submissions in a path: a class's folder or archive, one student's, or one file."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath

from dropfour_bots.submissions.archives import is_archive, opened
from dropfour_bots.submissions.dependencies import used_by
from dropfour_bots.submissions.inspector import Contents, loose_file, one_entry
from dropfour_bots.submissions.items import DEEPEST, File, Folder, Item, Unusable, locate, on_disk
from dropfour_bots.submissions.kinds import defines_bot

_OTHER_ARCHIVE = re.compile(r".*\.(tar(\.\w+)?|tgz|tbz2?|txz|7z|rar)", re.IGNORECASE)
_PAPERWORK = re.compile(
    r"(readme|licen[cs]e|makefile|requirements)(\.(?!py$)\w+)?|index\.html?|__init__\.py"
    r"|.*\.(csv|xlsx?)",
    re.IGNORECASE,
)

Say = Callable[[str], None]


@dataclass(frozen=True)
class Submission:
    """Something handed in. `names` go from short to long, and `path` tells repeats.

    `open` may raise Unusable.
    """

    names: tuple[str, ...]
    source: str
    open: Callable[[], Contents]
    path: str = ""


def submissions_in(
    argument: str, *, main: str | None, is_alone: bool, say: Say
) -> list[Submission]:
    """`main` is the value of `--main`, and `is_alone` says that no other argument is a path."""
    path = Path(argument)
    item = on_disk(path)
    if isinstance(item, File) and not is_archive(item):
        if is_alone and _OTHER_ARCHIVE.fullmatch(item.name):
            raise Unusable(f"{argument} cannot be opened; unpack it, or use a zip")
        # A shell's `class/*` names the helpers and the paperwork too.
        if not (is_alone or defines_bot(item)) and _is_left_out(
            item, argument, _helpers(opened(on_disk(path.parent))), say
        ):
            return []
        return [_submission(item, argument, partial(loose_file, *locate(path)))]
    whole = _submission(item, argument, partial(one_entry, item, main))
    try:
        found = list(_class_of(opened(item, in_place=True), str(path), main, say))
    except Unusable:
        if is_alone:
            raise
        return [whole]
    # Among several paths, as a shell's `class/*` gives, a folder with one bot is a student's.
    return found if is_alone or sum(map(_holds_bot, found)) > 1 else [whole]


def _class_of(folder: Folder, source: str, main: str | None, say: Say) -> Iterator[Submission]:
    for _ in range(DEEPEST):
        work = [item for item in folder.items if not _is_paperwork(item)]
        if _is_one_project(folder):
            yield _submission(folder, source, partial(one_entry, folder, main))
            return
        if len(work) != 1 or not (isinstance(work[0], Folder) or is_archive(work[0])):
            break
        folder, source = opened(work[0]), f"{source}/{work[0].name}"
    shared = _helpers(folder)
    for item in folder.items:
        where = f"{source}/{item.name}"
        if _is_left_out(item, where, shared, say):
            continue
        if isinstance(item, Folder) or is_archive(item):
            yield _submission(item, where, partial(one_entry, item, main))
        else:
            yield _submission(item, where, partial(loose_file, folder, PurePath(item.name)))


def _submission(item: Item, source: str, open: Callable[[], Contents]) -> Submission:
    is_loose = isinstance(item, File) and not is_archive(item)
    path = os.path.realpath(source) if is_loose else ""
    return Submission((item.stem, item.name, source), source, open, path)


def _is_one_project(folder: Folder) -> bool:
    """A package with one bot, or a bot in a folder of its own that imports from around it."""
    start = folder.find(PurePath("__init__.py"))
    if start and defines_bot(start):
        return True
    bots = (item for item in folder.items if defines_bot(item))
    if (bot := next(bots, None)) is None or next(bots, None):
        return False
    with suppress(Unusable):
        return bool(start or (isinstance(bot, Folder) and used_by(bot, folder)[1:]))
    return False


def _is_left_out(item: Item, where: str, helpers: dict[str, str], say: Say) -> bool:
    if item.name in helpers:
        say(f"{where} is no entrant: {helpers[item.name]} uses it")
    elif _is_paperwork(item):
        say(f"{where} is no entrant, and is left out")
    return item.name in helpers or _is_paperwork(item)


def _is_paperwork(item: Item) -> bool:
    return isinstance(item, File) and bool(_PAPERWORK.fullmatch(item.name))


def _holds_bot(submission: Submission) -> bool:
    with suppress(Unusable):
        contents = submission.open()
        return contents.spec.kind != "python" or any(map(defines_bot, contents.files.values()))
    return False


def _helpers(folder: Folder) -> dict[str, str]:
    """What is no bot itself and is used by a loose file, with the name of one such file."""
    users: dict[str, str] = {}
    for item in folder.readable():
        with suppress(Unusable):
            if isinstance(item, File) and item.suffix == ".py":
                for needed in used_by(item, folder)[1:]:
                    if needed.name not in users and not defines_bot(needed):
                        users[needed.name] = item.name
    return users
