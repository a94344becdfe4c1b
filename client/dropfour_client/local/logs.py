"""Where logs go."""

from contextlib import suppress
from pathlib import Path

from dropfour_protocol.files import home, make_private

_LARGEST_OLD_LOG = 1 << 20


def log_folder() -> Path:
    """The folder of logs. It is private, since logs hold names and whatever bots print."""
    folder = home() / "logs"
    folder.mkdir(mode=0o700, exist_ok=True)
    make_private(folder)
    return folder


def log_path(name: str) -> Path:
    """A log in the user's data folder. One that has grown large starts afresh."""
    path = log_folder() / f"{name}.log"
    if path.exists() and path.stat().st_size > _LARGEST_OLD_LOG:
        with suppress(PermissionError):  # Windows moves no file that another process has open.
            path.replace(path.with_suffix(".old.log"))
    return path
