"""Reads GitHub Classroom's download: `SLUG-submissions/SLUG-LOGIN/`, each a student's clone."""

import re
from contextlib import suppress

from dropfour_bots.submissions.items import Folder, shared_start
from dropfour_bots.submissions.submission import Person
from dropfour_client.tournament.intake.platforms.download import Download, HandIn

_DOWNLOAD = re.compile(r"(.+-)submissions\b.*")


def read(folder: Folder) -> Download | None:
    folders = [item for item in folder.items if isinstance(item, Folder)]
    if not (slug := _slug(folder.name, folders)):
        return None
    clones = {item.name: item for item in folders if item.name.startswith(slug)}
    hand_ins = [_hand_in(clone, slug) for clone in clones.values()]
    strays = [item for item in folder.items if item.name not in clones]
    return Download("GitHub Classroom", hand_ins, strays) if clones else None


def _slug(name: str, folders: list[Folder]) -> str:
    """The assignment's part of each name, with its hyphen."""
    if match := _DOWNLOAD.fullmatch(name):
        return match[1]
    if len(folders) < 2 or not all(map(_is_clone, folders)):
        return ""
    return shared_start((item.name for item in folders), "-")


def _is_clone(folder: Folder) -> bool:
    with suppress(OSError):
        return any(item.name in (".git", ".github") for item in folder.lister())
    return False


def _hand_in(clone: Folder, slug: str) -> HandIn:
    login = clone.name.removeprefix(slug)
    person = Person(login, {"repository": clone.name, "login": login})
    return HandIn(login, clone.name, clone.name, (person,), clone)
