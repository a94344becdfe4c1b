"""The submissions in a path: a class's folder or archive, one student's, or one file."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePath

from dropfour_bots.submissions.archives import is_archive, is_container, is_tar, opened
from dropfour_bots.submissions.choosing import is_usual
from dropfour_bots.submissions.dependencies import used_by
from dropfour_bots.submissions.downloads import downloads_in, handed_in
from dropfour_bots.submissions.inspector import loose_file
from dropfour_bots.submissions.items import DEEPEST, File, Folder, Item, Unusable, locate, on_disk
from dropfour_bots.submissions.kinds import defines_bot, is_paperwork, runs
from dropfour_bots.submissions.platforms.recognising import recognise
from dropfour_bots.submissions.source import is_python
from dropfour_bots.submissions.submission import Say, Submission, one_submission, readable_files

_OTHER_ARCHIVE = re.compile(r".*\.(tar(\.\w+)?|tgz|tbz2?|txz|7z|rar)", re.IGNORECASE)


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
        return [one_submission(item, argument, partial(loose_file, *locate(path)))]
    try:
        found = list(_class_of(item, str(path), main, say))
    except Unusable:
        if is_alone:
            raise
        return [one_submission(item, argument)]
    # Among several paths, as a shell's `class/*` gives, a folder with one bot is a student's.
    is_download = len(found) > 1 and found[0].platform
    if is_alone or is_download or sum(map(_holds_bot, found)) > 1:
        return found
    return [one_submission(item, argument)]


def _class_of(given: Item, source: str, main: str | None, say: Say) -> Iterator[Submission]:
    folder, tarball = opened(given, in_place=True), None
    for _ in range(DEEPEST):
        tarball = one_submission(given, source) if is_tar(given) else tarball
        if download := recognise(folder):
            yield from handed_in(download, source, say)
            return
        work = [item for item in folder.items if not is_paperwork(item)]
        if _is_one_project(folder) or _is_one_students(work, main, in_tarball=bool(tarball)):
            yield tarball or one_submission(folder, source)
            return
        if len(work) != 1 or not is_container(work[0]):
            break
        given = work[0]
        folder, source = opened(given), f"{source}/{given.name}"
    shared, downloads = _helpers(folder), downloads_in(folder)
    for item in folder.items:
        where = f"{source}/{item.name}"
        if item.name in downloads:
            yield from handed_in(downloads[item.name], where, say)
        elif downloads:
            say(f"{where} is no entrant, and is left out")
        elif not _is_left_out(item, where, shared, say):
            loose = partial(loose_file, folder, PurePath(item.name))
            yield one_submission(item, where, None if is_container(item) else loose)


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


def _is_one_students(work: list[Item], main: str | None, *, in_tarball: bool) -> bool:
    """Loose files, of which `--main` names one, or which are packed as Kaggle has them."""
    loose = [item.name for item in work if not is_container(item)]
    is_named = (main or "").lower() in map(str.lower, loose)
    bots = [item.name for item in work if in_tarball and defines_bot(item)]
    is_one_bot = len(bots) == 1 and (is_usual(bots[0]) or len(work) == 1)
    is_packed = in_tarball and ("main.py" in loose or is_one_bot)
    return (is_named or is_packed) and not any(map(_is_an_entry, filter(is_container, work)))


def _is_left_out(item: Item, where: str, helpers: dict[str, str], say: Say) -> bool:
    if item.name in helpers:
        say(f"{where} is no entrant: {helpers[item.name]} uses it")
    elif is_paperwork(item):
        say(f"{where} is no entrant, and is left out")
    return item.name in helpers or is_paperwork(item)


def _holds_bot(submission: Submission) -> bool:
    with suppress(Unusable):
        contents = submission.open()
        return contents.spec.kind != "python" or any(map(defines_bot, contents.files.values()))
    return False


def _is_an_entry(item: Item) -> bool:
    """Or a student could put a rival out of the class by naming the rival's zip in quotes."""
    if isinstance(item, File) and not is_archive(item):
        return defines_bot(item)
    # A helper package may have bots deep inside, to test with.
    if isinstance(item, Folder) and item.find(PurePath("__init__.py")):
        return defines_bot(item)
    files = readable_files(item).values()
    return any(defines_bot(file) or (file.name == "run" and runs(file)) for file in files)


def _helpers(folder: Folder) -> dict[str, str]:
    """What is no bot itself and is used by a loose file, with the name of one such file."""
    users: dict[str, str] = {}
    for item in folder.readable():
        with suppress(Unusable):
            if is_python(item):
                for needed in used_by(item, folder)[1:]:
                    if needed.name not in users and not _is_an_entry(needed):
                        users[needed.name] = item.name
    return users
