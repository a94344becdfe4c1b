"""Tells which platform a folder was downloaded from, by trying each reader in turn."""

from dropfour_bots.submissions.items import Folder
from dropfour_bots.submissions.kinds import is_paperwork
from dropfour_client.tournament.intake.platforms import (
    autolab,
    blackboard,
    brightspace,
    canvas,
    github,
    gradescope,
    moodle,
    teams,
)
from dropfour_client.tournament.intake.platforms.download import Download

# Canvas's names are the least distinctive, and could be found inside the others'.
_PLATFORMS = (gradescope, moodle, blackboard, brightspace, autolab, github, teams, canvas)


def recognise(folder: Folder) -> Download | None:
    """Most of the folder must be in the platform's form, so that one odd name changes nothing."""
    folder = folder.enclosing()
    for platform in _PLATFORMS:
        download: Download | None = platform.read(folder)
        if download:
            strays = sum(not is_paperwork(item) for item in download.strays)
            if len(folder.items) - len(download.strays) > strays:
                return download
    return None
