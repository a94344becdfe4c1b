"""The submissions in a path: a class's folder or archive, one student's, or one file."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath

from dropfour_bots.submissions.archives import is_archive, opened
from dropfour_bots.submissions.dependencies import used_by
from dropfour_bots.submissions.inspector import Contents, files_of, loose_file, one_entry
from dropfour_bots.submissions.items import DEEPEST, File, Folder, Item, Unusable, locate, on_disk
from dropfour_bots.submissions.kinds import defines_bot, runs
from dropfour_bots.submissions.platforms.download import Download, Person
from dropfour_bots.submissions.platforms.recognising import recognise
from dropfour_bots.submissions.source import is_python
from dropfour_bots.submissions.starters import Starter, marks, shared_by_several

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

    `open` may raise Unusable. `whole` is the folder or archive, where all of one is the entry's.
    `people` handed it in, on a `platform` or not, and `notes` are for their grader.
    """

    names: tuple[str, ...]
    source: str
    open: Callable[[], Contents]
    path: str = ""
    whole: Item | None = None
    people: tuple[Person, ...] = ()
    platform: str = ""
    notes: tuple[str, ...] = ()
    starter: Starter = frozenset()


def submissions_in(argument: str, *, is_alone: bool, say: Say) -> list[Submission]:
    """`is_alone` says that no other argument is a path."""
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
        found = list(_class_of(opened(item, in_place=True), str(path), say))
    except Unusable:
        if is_alone:
            raise
        return [one_submission(item, argument)]
    # Among several paths, as a shell's `class/*` gives, a folder with one bot is a student's.
    is_download = len(found) > 1 and found[0].platform
    if is_alone or is_download or sum(map(_holds_bot, found)) > 1:
        return found
    return [one_submission(item, argument)]


def download_among(arguments: Sequence[str], say: Say) -> list[Submission] | None:
    """The download that a shell's `download/*` names piece by piece, if it is one."""
    paths = [Path(os.path.abspath(argument)) for argument in arguments]  # noqa: PTH100
    if len(paths) < 2 or len({path.parent for path in paths}) > 1:
        return None
    folder = Folder(paths[0].parent.name, lambda: map(on_disk, paths))
    download = recognise(folder, _is_paperwork)
    return _handed_in(download, str(Path(arguments[0]).parent), say) if download else None


def one_submission(
    item: Item, source: str, open_loose: Callable[[], Contents] | None = None
) -> Submission:
    """A folder or an archive, or else a loose file and the way to open it."""
    return Submission(
        (item.stem, item.name, source),
        source,
        open_loose or partial(one_entry, item),
        path=os.path.realpath(source) if open_loose else "",
        whole=None if open_loose else item,
        people=(Person(item.stem, {"file": item.stem}),),
    )


def choosing_alike(
    submissions: list[Submission], main: str | None, given: Iterable[File]
) -> list[Submission]:
    """The same, but choosing their bots by `main`, and knowing the course's starter files.

    Those are the `given` ones, and whatever several students have in common.
    """
    students = (_files(one.whole).values() for one in submissions if one.whole)
    starter = marks(given) | shared_by_several(students)
    return [
        replace(one, open=partial(one_entry, one.whole, main, starter), starter=starter)
        if one.whole
        else one
        for one in submissions
    ]


def _class_of(folder: Folder, source: str, say: Say) -> Iterator[Submission]:
    for _ in range(DEEPEST):
        if download := recognise(folder, _is_paperwork):
            yield from _handed_in(download, source, say)
            return
        work = [item for item in folder.items if not _is_paperwork(item)]
        if _is_one_project(folder):
            yield one_submission(folder, source)
            return
        if len(work) != 1 or not _is_container(work[0]):
            break
        folder, source = opened(work[0]), f"{source}/{work[0].name}"
    shared, downloads = _helpers(folder), _downloads_in(folder)
    for item in folder.items:
        where = f"{source}/{item.name}"
        if item.name in downloads:
            yield from _handed_in(downloads[item.name], where, say)
        elif downloads:
            say(f"{where} is no entrant, and is left out")
        elif not _is_left_out(item, where, shared, say):
            loose = partial(loose_file, folder, PurePath(item.name))
            yield one_submission(item, where, None if _is_container(item) else loose)


def _downloads_in(folder: Folder) -> dict[str, Download]:
    """One for each section, say. Beside a bot, one would be a student posing as a class."""
    downloads = {}
    for item in folder.items:
        if _is_container(item):
            try:
                download = recognise(opened(item), _is_paperwork)
            except Unusable:
                return {}
            if not download or len(download.hand_ins) < 2:
                return {}
            downloads[item.name] = download
        elif is_python(item):
            return {}
    return downloads


def _handed_in(download: Download, source: str, say: Say) -> list[Submission]:
    count = len(download.hand_ins)
    say(f"{source} is a {download.platform} download of {count:,} submission{'s' * (count != 1)}")
    for reason in download.left_out:
        say(f"{source}/{reason}, and is left out")
    for item in download.strays:
        say(f"{source}/{item.name} is nobody's submission, and is left out")
    return [
        Submission(
            (one.name, f"{one.name} ({one.key})"),
            f"{source}/{one.source}",
            partial(_refuse, one.problem) if one.problem else partial(one_entry, one.files),
            whole=None if one.problem else one.files,
            people=one.people,
            platform=download.platform,
            notes=one.notes,
        )
        for one in download.hand_ins
    ]


def _refuse(problem: str) -> Contents:
    raise Unusable(problem)


def _is_container(item: Item) -> bool:
    return isinstance(item, Folder) or is_archive(item)


def _files(item: Item) -> dict[str, File]:
    """An entry that cannot be read has none. The cause is given when it is opened."""
    with suppress(Unusable):
        return files_of(item)
    return {}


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


def _is_an_entry(item: Item) -> bool:
    """Or a student could put a rival out of the class by naming the rival's zip in quotes."""
    if isinstance(item, File) and not is_archive(item):
        return defines_bot(item)
    # A helper package may have bots deep inside, to test with.
    if isinstance(item, Folder) and item.find(PurePath("__init__.py")):
        return defines_bot(item)
    files = _files(item).values()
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
