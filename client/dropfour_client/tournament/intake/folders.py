"""The submissions in an argument: a class's folder or zip, one student's, or one file."""

import os
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath

from dropfour_bots.spec import Spec
from dropfour_bots.submissions import inspector
from dropfour_bots.submissions.bundles import portable
from dropfour_bots.submissions.items import (
    DEEPEST,
    File,
    Folder,
    Item,
    Unusable,
    beside,
    files_in,
    is_zip,
    on_disk,
    opened,
)
from dropfour_client.tournament.intake.specs import from_spec
from dropfour_client.tournament.intake.submission import Contents, Submission
from dropfour_client.tournament.model import TournamentError

DEEPEST_ZIP = 3

_OTHER_ARCHIVE = re.compile(r".*\.(tar(\.\w+)?|tgz|tbz2?|txz|7z|rar)", re.IGNORECASE)
_PAPERWORK = re.compile(
    r"(readme|licen[cs]e|makefile|requirements)(\.(?!py$)\w+)?|index\.html?|__init__\.py"
    r"|.*\.(csv|xlsx?)",
    re.IGNORECASE,
)


def find_submissions(
    argument: str, *, main: str | None, is_alone: bool, say: Callable[[str], None]
) -> list[Submission]:
    """`main` is the value of `--main`, and `is_alone` says that no other argument is a path."""
    if not os.path.exists(argument):  # noqa: PTH110
        return [from_spec(argument)]
    path = Path(argument)
    item = on_disk(path)
    whole = _submission(item, argument, partial(_one_student, item, main))
    if isinstance(item, File) and not is_zip(item):
        if is_alone and _OTHER_ARCHIVE.fullmatch(item.name):
            raise TournamentError(f"{argument} cannot be opened; unpack it, or use a zip")
        neighbours = beside(path)
        # A shell's `class/*` names the helpers and the paperwork too.
        if (
            not is_alone
            and not _may_be_bot(item)
            and _is_left_out(item, argument, _helpers(neighbours), say)
        ):
            return []
        whole = replace(whole, open=partial(_loose_file, item, neighbours))
        return [replace(whole, path=os.path.realpath(path))]
    try:
        found = list(_class_of(opened(item, in_place=True), str(path), main, say))
    except Unusable:
        if is_alone:
            raise
        return [whole]
    # Among several paths, as a shell's `class/*` gives, a folder with one bot is a student's.
    return found if is_alone or sum(map(_holds_bot, found)) > 1 else [whole]


def _class_of(
    folder: Folder, source: str, main: str | None, say: Callable[[str], None]
) -> Iterator[Submission]:
    for _ in range(DEEPEST):
        work = [item for item in folder.items if not _is_paperwork(item)]
        if len(work) != 1 or not (isinstance(work[0], Folder) or is_zip(work[0])):
            break
        folder, source = opened(work[0]), f"{source}/{work[0].name}"
    shared = _helpers(folder.items)
    for item in folder.items:
        where = f"{source}/{item.name}"
        if _is_left_out(item, where, shared, say):
            continue
        if isinstance(item, Folder) or is_zip(item):
            yield _submission(item, where, partial(_one_student, item, main))
        else:
            found = _submission(item, where, partial(_loose_file, item, folder.items))
            yield replace(found, path=os.path.realpath(where))


def _submission(item: Item, source: str, open: Callable[[], Contents]) -> Submission:
    short = item.name if isinstance(item, Folder) else PurePath(item.name).stem
    return Submission((short, item.name, source), source, open)


def _is_left_out(
    item: Item, where: str, helpers: dict[str, str], say: Callable[[str], None]
) -> bool:
    if item.name in helpers:
        say(f"{where} is no entrant: {helpers[item.name]} uses it")
    elif _is_paperwork(item):
        say(f"{where} is no entrant, and is left out")
    return item.name in helpers or _is_paperwork(item)


def _may_be_bot(file: File) -> bool:
    with suppress(Unusable):
        return inspector.defines_bot(file)
    return True


def _is_paperwork(item: Item) -> bool:
    return isinstance(item, File) and bool(_PAPERWORK.fullmatch(item.name))


def _holds_bot(submission: Submission) -> bool:
    with suppress(Unusable):
        contents = submission.open()
        files = contents.files.values()
        return contents.spec.kind != "python" or any(map(inspector.defines_bot, files))
    return False


def _helpers(items: list[Item]) -> dict[str, str]:
    """What is no bot itself and is used by a loose file, with the name of one such file."""
    users: dict[str, str] = {}
    for item in items:
        with suppress(Unusable):
            if isinstance(item, File) and item.suffix == ".py":
                for needed in inspector.with_needs(item, items)[1:]:
                    if needed.name not in users and not inspector.defines_bot(needed):
                        users[needed.name] = item.name
    return users


def _loose_file(file: File, neighbours: list[Item]) -> Contents:
    return Contents(_spec_for(file.name, file), files_in(inspector.with_needs(file, neighbours)))


def _one_student(item: Item, main: str | None) -> Contents:
    files = files_in(opened(item).items)
    for depth in range(1, DEEPEST_ZIP + 1):
        zips = [file for file in files.values() if is_zip(file)]
        if not zips or any(file.suffix == ".py" for file in files.values()):
            break
        if depth == DEEPEST_ZIP:
            raise Unusable(f"its zips are nested deeper than the limit of {DEEPEST_ZIP}")
        files = files_in(Folder(file.name, partial(_unzipped, file)) for file in zips)
    path, remark = inspector.choose_main(files, main)
    # The bot works where its author ran it: in the innermost folder that holds everything.
    wrapping = os.path.commonpath([str(PurePath(name).parent) for name in files]) + "/"
    inner = {name.removeprefix(wrapping): file for name, file in files.items()}
    return Contents(_spec_for(path.removeprefix(wrapping), files[path]), inner, remark)


def _unzipped(file: File) -> list[Item]:
    return opened(file).items


def _spec_for(path: str, file: File) -> Spec:
    kind, target = inspector.kind_of(file), portable(path)
    return Spec(kind, shlex.quote(f"./{target}") if kind == "exec" else target)
