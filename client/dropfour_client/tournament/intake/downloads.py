"""Turns a course platform's download into submissions, and says what it leaves out."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from dropfour_bots.submissions.archives import is_container, opened
from dropfour_bots.submissions.inspector import Contents, one_entry
from dropfour_bots.submissions.items import Folder, Unusable, on_disk
from dropfour_bots.submissions.source import is_python
from dropfour_bots.submissions.submission import Say, Submission
from dropfour_client.tournament.intake.platforms.download import Download
from dropfour_client.tournament.intake.platforms.recognising import recognise


def download_among(arguments: Sequence[str], say: Say) -> list[Submission] | None:
    """The download that a shell's `download/*` names piece by piece, if it is one."""
    paths = [Path(os.path.abspath(argument)) for argument in arguments]  # noqa: PTH100
    if len(paths) < 2 or len({path.parent for path in paths}) > 1:
        return None
    folder = Folder(paths[0].parent.name, lambda: map(on_disk, paths))
    download = recognise(folder)
    return handed_in(download, str(Path(arguments[0]).parent), say) if download else None


def downloads_in(folder: Folder) -> dict[str, Download]:
    """One for each section, say. Beside a bot, one would be a student posing as a class."""
    downloads = {}
    for item in folder.items:
        if is_container(item):
            try:
                download = recognise(opened(item))
            except Unusable:
                return {}
            if not download or len(download.hand_ins) < 2:
                return {}
            downloads[item.name] = download
        elif is_python(item):
            return {}
    return downloads


def handed_in(download: Download, source: str, say: Say) -> list[Submission]:
    count = len(download.hand_ins)
    platform = f"{'an' if download.platform[0] in 'AEIOU' else 'a'} {download.platform}"
    say(f"{source} is {platform} download of {count:,} submission{'s' * (count != 1)}")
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
            time=one.time,
        )
        for one in download.hand_ins
    ]


def _refuse(problem: str) -> Contents:
    raise Unusable(problem)
