"""A folder of the user's own among the temporary ones."""

import os
import stat
import sys
import tempfile
from contextlib import suppress
from pathlib import Path


def users_own_folder(name: str) -> str:
    """A lasting one that no other user can fill or swap, fit to hold code; or else none."""
    if sys.platform == "win32":
        return str(Path(tempfile.gettempdir(), name))  # Each user has their own.
    with suppress(OSError):
        folder = Path(tempfile.gettempdir(), f"{name}-{os.getuid()}")
        outer = folder.parent.stat()
        others_may_rename = outer.st_mode & 0o022 and not outer.st_mode & stat.S_ISVTX
        if outer.st_uid in (0, os.getuid()) and not others_may_rename:
            folder.mkdir(mode=0o700, exist_ok=True)
            inner = folder.lstat()
            is_closed = stat.S_ISDIR(inner.st_mode) and inner.st_mode & 0o777 == 0o700
            if inner.st_uid == os.getuid() and is_closed:
                return str(folder)
    return ""
