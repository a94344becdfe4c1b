"""Finds the submissions in a path, which may be a whole class's, one student's or one file."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path, PurePath

from dropfour_bots.submissions.archives import is_container, is_loose, is_tar, opened
from dropfour_bots.submissions.choosing import is_usual
from dropfour_bots.submissions.course import Course
from dropfour_bots.submissions.dependencies import used_by
from dropfour_bots.submissions.inspector import loose_file
from dropfour_bots.submissions.items import (
    DEEPEST,
    File,
    Folder,
    Item,
    Unusable,
    enclosed,
    locate,
    on_disk,
)
from dropfour_bots.submissions.kinds import defines_bot, is_paperwork
from dropfour_bots.submissions.languages import (
    HEADERS,
    SOURCES,
    is_project_file,
    is_test,
    starts_program,
)
from dropfour_bots.submissions.source import is_python
from dropfour_bots.submissions.submission import Say, Submission, one_submission
from dropfour_client.tournament.intake.downloads import downloads_in, handed_in
from dropfour_client.tournament.intake.loose_files import LooseFiles, is_an_entry
from dropfour_client.tournament.intake.platforms.recognising import recognise

_OTHER_ARCHIVE = re.compile(r".*\.(tar(\.\w+)?|tgz|tbz2?|txz|7z|rar)", re.IGNORECASE)


@dataclass
class Finder:
    """Finds the submissions in one command's paths. `main` is the value of `--main`.

    Files named one by one are an author's, and may use each other, unless they `are_rivals`.
    """

    main: str | None
    course: Course
    are_rivals: bool
    say: Say
    # Kept so that a shell's `class/*` has the folder read once, and not once for each file.
    _disks: dict[str, Folder] = field(default_factory=dict)
    _beside: dict[Path, LooseFiles] = field(default_factory=dict)

    def submissions_in(self, argument: str, *, is_alone: bool) -> list[Submission]:
        """`is_alone` says that no other argument is a path."""
        item = on_disk(Path(argument))
        if is_loose(item):
            return self._named_file(item, argument, is_alone=is_alone)
        whole = one_submission(enclosed(item) if self.are_rivals else item, argument)
        try:
            found = list(self._class_of(item, str(Path(argument))))
        except Unusable:
            if is_alone:
                raise
            return [whole]
        # Among several paths, as a shell's `class/*` gives, a folder with one bot is a student's.
        is_download = len(found) > 1 and found[0].platform
        return found if is_alone or is_download or sum(map(_holds_bot, found)) > 1 else [whole]

    def _named_file(self, item: File, argument: str, *, is_alone: bool) -> list[Submission]:
        if is_alone and _OTHER_ARCHIVE.fullmatch(item.name):
            raise Unusable(f"{argument} cannot be opened; unpack it, or use a zip")
        disk, path = locate(Path(argument))
        disk = self._disks.setdefault(str(disk.location), disk)
        # A shell's `class/*` names the helpers and the paperwork too.
        if not (is_alone or defines_bot(item)) and self._is_left_out(
            item, argument, self._files_beside(argument)
        ):
            return []
        if self.are_rivals:
            return [
                one_submission(item, argument, partial(self._files_beside(argument).open, item))
            ]
        return [one_submission(item, argument, partial(loose_file, disk, path))]

    def _files_beside(self, argument: str) -> LooseFiles:
        if (folder := Path(argument).parent) not in self._beside:
            self._beside[folder] = LooseFiles(opened(on_disk(folder)), self.course)
        return self._beside[folder]

    def _class_of(self, given: Item, source: str) -> Iterator[Submission]:
        folder, tarball = opened(given, in_place=True), None
        for _ in range(DEEPEST):
            tarball = one_submission(given, source) if is_tar(given) else tarball
            if download := recognise(folder):
                yield from handed_in(download, source, self.say)
                return
            work = [item for item in folder.items if not is_paperwork(item)]
            if (
                _is_one_project(folder)
                or _is_one_program(folder)
                or _is_one_students(work, self.main, bool(tarball))
            ):
                yield tarball or one_submission(folder, source)
                return
            if len(work) != 1 or not is_container(work[0]):
                break
            given = work[0]
            folder, source = opened(given), f"{source}/{given.name}"
        yield from self._students_in(folder, source)

    def _students_in(self, folder: Folder, source: str) -> Iterator[Submission]:
        downloads, folder = downloads_in(folder), folder.enclosing()
        loose = LooseFiles(folder, self.course)
        for item in folder.items:
            where = f"{source}/{item.name}"
            if item.name in downloads:
                yield from handed_in(downloads[item.name], where, self.say)
            elif downloads:
                self.say(f"{where} is no entrant, and is left out")
            elif not self._is_left_out(item, where, loose):
                opening = None if is_container(item) else partial(loose.open, item)
                yield one_submission(item, where, opening)

    def _is_left_out(self, item: Item, where: str, loose: LooseFiles) -> bool:
        if item.name in loose.helpers:
            self.say(f"{where} is no entrant: {loose.helpers[item.name]} uses it")
        elif is_paperwork(item):
            self.say(f"{where} is no entrant, and is left out")
        return item.name in loose.helpers or is_paperwork(item)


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


def _is_one_program(folder: Folder) -> bool:
    """A Makefile, a Cargo.toml or source with no main, and just one bot that they can serve."""
    files = [item for item in folder.items if isinstance(item, File)]
    # Beside anything else that a classmate may have handed in, a stray source file proves nothing.
    is_flat = not any(is_container(item) or is_python(item) for item in folder.items)
    parts = (file for file in files if file.suffix in (*SOURCES, *HEADERS) and is_flat)
    has_parts = any(map(is_project_file, files)) or not all(map(starts_program, parts))
    entries = (item for item in folder.items if not is_test(f"{item.name}/") and is_an_entry(item))
    found = list(islice(entries, 2)) if has_parts else []
    return len(found) == 1 and not defines_bot(found[0])


def _is_one_students(work: list[Item], main: str | None, in_tarball: bool) -> bool:
    """Loose files, of which `--main` names one, or which are packed as Kaggle has them."""
    loose = [item.name for item in work if not is_container(item)]
    is_named = (main or "").lower() in map(str.lower, loose)
    bots = [item.name for item in work if in_tarball and defines_bot(item)]
    is_one_bot = len(bots) == 1 and (is_usual(bots[0]) or len(work) == 1)
    is_packed = in_tarball and ("main.py" in loose or is_one_bot)
    return (is_named or is_packed) and not any(map(is_an_entry, filter(is_container, work)))


def _holds_bot(submission: Submission) -> bool:
    with suppress(Unusable):
        contents = submission.open()
        return contents.spec.kind != "python" or any(map(defines_bot, contents.files.values()))
    return False
